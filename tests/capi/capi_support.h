#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/emberbox.h"
#include "support/support.h"

namespace emberbox::test {

/// One particle that stands still for an hour. `more` adds fields to its emitter.
inline std::string OneParticle(std::string_view more = "", std::string_view params = "{}") {
  return R"({"params": )" + std::string(params) +
         R"(, "emitters": [{"name": "one", "spawn": {"bursts": [{"count": 1}]},
         "init": {"lifetime": 3600})" +
         (more.empty() ? "" : ", ") + std::string(more) + "}]}";
}

/// A cube of one metre that stands on the ground, with an arm that a clip turns once in 4 s.
inline constexpr const char* kRobot = R"({
  "params": {"lift": {"default": 0, "min": 0, "max": 32, "help": "How high it hovers."}},
  "mapTex": {"plate": [8, 4]},
  "skins": {"tall": {"params": {"lift": 16}}},
  "parts": [
    {"name": "body", "pos": [0, 24, 0], "boxes": [{"origin": [-8, -16, -8], "size": [16, 16, 16]}],
     "children": [{"name": "arm", "pos": [0, -16, 0], "locators": [{"name": "hand", "pos": [0, 0, -32]}]}]}],
  "animations": {
    "hover": {"auto": true, "parts": {"body": {"pos": [0, "-v.lift", 0]}}},
    "spin": {"length": 4, "loop": true, "parts": {"arm": {"rot": [0, "q.anim_time * 90", 0]}},
             "events": [{"time": 0.5, "type": "sound", "name": "whirr", "locator": "hand"}]}}})";

/// A context that keeps what it logs, and a world in it.
class CApi : public ::testing::Test {
 protected:
  CApi() { Start(ebx_default_context_def()); }
  ~CApi() override { ebx_context_destroy(context_); }

  /// Begins again. Callbacks get the fixture as `user`.
  void Start(ebx_context_def def) {
    ebx_context_destroy(context_);
    def.user = this;
    def.log = [](void* self, ebx_severity, const char* message) {
      static_cast<CApi*>(self)->log_.append(message).push_back('\n');
    };
    context_ = ebx_context_create(&def);
    world_ = ebx_world_create(context_, nullptr);
  }

  ebx_asset Make(const std::string& json) {
    const ebx_asset asset = ebx_asset_create_from_json(context_, json.c_str());
    EXPECT_FALSE(EBX_IS_NULL(asset)) << ebx_last_error();
    return asset;
  }

  /// Their names do not outlast the call.
  [[nodiscard]] std::vector<ebx_particle_state> Particles() const {
    std::vector<ebx_particle_state> all;
    const auto keep = [](void* list, const ebx_particle_state* particle) {
      static_cast<decltype(all)*>(list)->push_back(*particle);
    };
    EXPECT_TRUE(ebx_world_each_particle(world_, keep, &all));
    return all;
  }

  [[nodiscard]] std::size_t ParticleCount() const { return ebx_world_stats(world_)->particles; }

  /// From (0, 0, 10), along -Z.
  static ebx_view Front() {
    ebx_view view = ebx_default_view();
    view.eye.z = 10;
    return view;
  }

  ebx_context* context_ = nullptr;
  ebx_world world_{};
  std::string log_;
};

/// Whether a call failed with this in its message.
inline ::testing::AssertionResult Refused(bool succeeded, std::string_view message) {
  if (succeeded) return ::testing::AssertionFailure() << "it succeeded";
  return Contains(ebx_last_error(), message);
}

inline ::testing::AssertionResult IsAt(const ebx_position& p, double x, double y, double z) {
  if (std::abs(p.x - x) + std::abs(p.y - y) + std::abs(p.z - z) < 1e-3)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "it is at " << p.x << ", " << p.y << ", " << p.z;
}

}  // namespace emberbox::test
