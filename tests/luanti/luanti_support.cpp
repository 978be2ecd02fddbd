#include "luanti_support.h"

#include <cmath>
#include <stdexcept>

#include "emberbox/internal/image.h"

namespace emberbox::test {
namespace {

std::vector<double> NumbersOf(const ParticleState& p) {
  std::vector<double> numbers{p.age, p.lifetime, p.size[0], p.size[1]};
  for (std::size_t i = 0; i < 3; ++i) numbers.insert(numbers.end(), {p.position[i], p.velocity[i]});
  for (std::size_t i = 0; i < 4; ++i) numbers.insert(numbers.end(), {p.color[i], p.uv[i]});
  return numbers;
}

}  // namespace

Imported Import(const std::filesystem::path& path, std::string_view format) {
  Diagnostics diagnostics;
  const converters::AssetSource source{
      path, "test",
      format.empty() ? converters::FormatOfPath(path) : converters::FindFormat(format)};
  converters::OpenedAsset opened = converters::OpenAsset(source, {}, diagnostics);
  return {std::move(opened), diagnostics.ToString(), diagnostics.all().size()};
}

std::string ChartPng(std::uint32_t width, std::uint32_t height) {
  Bytes rgba;
  for (std::uint32_t i = 0; i < width * height; ++i) {
    rgba.insert(rgba.end(), {static_cast<std::uint8_t>(i % width * 16),
                             static_cast<std::uint8_t>(i / width * 16), 200, 255});
  }
  return std::string(AsText(EncodePng(MakeTexture("chart", width, height, std::move(rgba)))));
}

Mod::Mod() { Write("a.png", ChartPng(8, 16)); }

Imported Mod::Run(std::string_view script) const { return Import(Write("effect.lua", script)); }

EffectPtr Mod::Table(const std::string& entries) const {
  const Imported imported =
      Run("local t = {" + entries + "} t.texture = t.texture or 'a.png' return t");
  if (!imported.effect()) throw std::runtime_error(imported.problems);
  return imported.effect();
}

::testing::AssertionResult PlayAlike(const EffectPtr& a, const EffectPtr& b, double tolerance) {
  if (!a || !b) return ::testing::AssertionFailure() << "one has errors";
  Playing first(a);
  Playing second(b);
  std::size_t seen = 0;
  for (const double time : {0.1, 0.35, 0.9, 1.7}) {
    const std::vector<ParticleState> these = first.At(time);
    const std::vector<ParticleState> those = second.At(time);
    if (these.size() != those.size()) {
      return ::testing::AssertionFailure()
             << these.size() << " against " << those.size() << " particles at " << time;
    }
    for (std::size_t i = 0; i < these.size(); ++i, ++seen) {
      ::testing::AssertionResult near = IsNear(NumbersOf(these[i]), NumbersOf(those[i]), tolerance);
      if (!near) return near << " at " << time;
    }
  }
  return ::testing::AssertionResult(seen > 0) << "neither has particles";
}

}  // namespace emberbox::test
