#include "fx/fx_support.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "emberbox/internal/effect_io.h"

namespace emberbox::test {

EffectPtr MakeEffect(std::string_view text, const std::filesystem::path& name) {
  Diagnostics diagnostics;
  LoadContext context({}, diagnostics);
  EffectPtr effect = CompileEffect(ParseText(context, text, name), context);
  if (effect == nullptr) throw std::runtime_error(diagnostics.ToString());
  EXPECT_EQ(diagnostics.ToString(), "");
  return effect;
}

std::string OneEmitter(std::string_view modules, std::string_view file_fields) {
  return fmt::format(R"({{"emitters": [{{"name": "a", {}}}], {}}})", modules, file_fields);
}

EffectPtr MakeEmitter(std::string_view modules, std::string_view file_fields) {
  return MakeEffect(OneEmitter(modules, file_fields));
}

std::string ProblemsOf(std::string_view text, const std::filesystem::path& name) {
  Diagnostics diagnostics;
  LoadContext context({}, diagnostics);
  const EffectPtr effect = CompileEffect(ParseText(context, text, name), context);
  EXPECT_EQ(effect == nullptr, diagnostics.error_count() > 0);
  return diagnostics.ToString();
}

Playing::Playing(const EffectPtr& asset, const Host* host, const SpawnOptions& options) {
  world.SetHost(host);
  handle = world.Spawn(asset, options);
  world.Advance(0);
}

std::vector<ParticleState> Playing::At(double time) {
  world.AdvanceTo(time);
  return world.Particles();
}

ParticleState Playing::First(double time) { return At(time).at(0); }

std::vector<ParticleState> Sample(std::string_view modules, int count,
                                  std::string_view file_fields) {
  const std::string all =
      fmt::format(R"("spawn": {{"bursts": [{{"count": {0}}}], "max": {0}}}, {1})", count, modules);
  std::vector<ParticleState> particles = Playing(MakeEmitter(all, file_fields)).At(0);
  EXPECT_EQ(particles.size(), count);
  for (ParticleState& particle : particles) particle.emitter = {};  // The effect is gone.
  return particles;
}

void BoxHost::FindSolids(const WorldBounds& /*region*/, bool with_objects,
                         std::vector<WorldBounds>& boxes) const {
  boxes.insert(boxes.end(), solids.begin(), solids.end());
  if (with_objects) boxes.insert(boxes.end(), objects.begin(), objects.end());
}

::testing::AssertionResult AreUniform(std::vector<double> shares) {
  std::ranges::sort(shares);
  const auto n = static_cast<double>(shares.size());
  double gap = shares.empty() ? 1 : 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const double off = std::abs(shares[i] - (static_cast<double>(i) + 0.5) / n);
    if (!(off <= gap)) gap = off;
  }
  return ::testing::AssertionResult(n > 0 && gap < 1.95 / std::sqrt(n))
         << "the largest gap is " << gap << " over " << n;
}

}  // namespace emberbox::test
