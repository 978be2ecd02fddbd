#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "emberbox/effect_world.h"
#include "support/support.h"

namespace emberbox::test {

/// Compiles a whole effect file, which must have no errors and no warnings.
EffectPtr MakeEffect(std::string_view text, const std::filesystem::path& name = "test.fx.json");

/// An effect of one emitter named "a". `modules` and `file_fields` are members without braces.
std::string OneEmitter(std::string_view modules, std::string_view file_fields = "");
EffectPtr MakeEmitter(std::string_view modules, std::string_view file_fields = "");

/// What compiling reports.
std::string ProblemsOf(std::string_view text, const std::filesystem::path& name = "test.fx.json");

/// A world with one effect that has begun.
struct Playing {
  explicit Playing(const EffectPtr& asset, const Host* host = nullptr,
                   const SpawnOptions& options = {});

  /// The particles at `time`, which is not before the last.
  std::vector<ParticleState> At(double time);
  /// The first of them; fails the test if there is none.
  ParticleState First(double time);

  EffectWorld world;
  EffectHandle handle;
};

/// `count` particles just born of an emitter with these modules.
std::vector<ParticleState> Sample(std::string_view modules, int count = 4000,
                                  std::string_view file_fields = "");

/// Solid boxes and nothing else.
struct BoxHost : Host {
  void FindSolids(const WorldBounds& region, bool with_objects,
                  std::vector<WorldBounds>& boxes) const override;

  std::vector<WorldBounds> solids{{{-1000, -1, -1000}, {1000, 0, 1000}}};
  std::vector<WorldBounds> objects;
};

/// Kolmogorov-Smirnov: whether `shares`, each a sample put through its expected cumulative
/// distribution, are uniform from 0 to 1. A true distribution fails once in a thousand seeds.
::testing::AssertionResult AreUniform(std::vector<double> shares);

template <typename Share>
::testing::AssertionResult AreUniform(const std::vector<ParticleState>& particles,
                                      const Share& share) {
  std::vector<double> shares;
  shares.reserve(particles.size());
  for (const ParticleState& particle : particles) shares.push_back(share(particle));
  return AreUniform(std::move(shares));
}

template <typename Vector>
::testing::AssertionResult IsNear(const Vector& actual, const std::vector<double>& expected,
                                  double tolerance = 1e-4) {
  bool near = actual.size() == expected.size();
  for (std::size_t i = 0; near && i < expected.size(); ++i) {
    near = actual[i] >= expected[i] - tolerance && actual[i] <= expected[i] + tolerance;
  }
  return ::testing::AssertionResult(near)
         << ::testing::PrintToString(actual) << " against " << ::testing::PrintToString(expected);
}

}  // namespace emberbox::test
