#pragma once

#include <optional>
#include <vector>

#include "capi/boundary.h"
#include "capi/context.h"
#include "emberbox/frame_builder.h"
#include "emberbox/luanti.h"
#include "emberbox/scene.h"

namespace emberbox::capi {

/// Puts the runtime's questions to the game's callbacks.
class CallbackHost final : public Host {
 public:
  explicit CallbackHost(World& world) : world_(world) {}

  void FindSolids(const WorldBounds& region, bool objects,
                  std::vector<WorldBounds>& boxes) const override;
  void FindLight(std::span<const Position> points, std::span<LightLevel> levels) const override;
  void FindMedium(std::string_view medium, std::span<const Position> points,
                  std::span<std::uint8_t> inside) const override;
  [[nodiscard]] std::optional<Placement> FindObject(std::uint32_t id) const override;
  [[nodiscard]] std::optional<Tile> FindTile(const TileId& tile) const override;

  ebx_host calls = ebx_default_host();

 private:
  World& world_;
};

/// What the C API keeps of a model, beside the scene's actor.
struct Figure {
  ActorHandle actor;  ///< Null while its slot is free.
  ebx_asset asset{};
  Vec4 tint{1, 1, 1, 1};
  Vec3 light{1, 1, 1};
  bool visible = true;
};

/// What an ebx_world names.
class World {
 public:
  World(WorldCell& cell, const ebx_world_def& def);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  [[nodiscard]] ebx_context& context() const { return *cell_.context; }
  [[nodiscard]] Scene& scene() { return play_.scene; }
  [[nodiscard]] EffectWorld& effects() { return play_.scene.effects(); }

  /// Between the runtime's handles and the C API's.
  template <typename Outer, typename Inner>
  Outer Wrap(Inner handle) {
    if (!handle) return {};
    generations_ = std::max(generations_, handle.generation);
    return {&cell_, handle.slot, cell_.base + handle.generation};
  }
  template <typename Inner, typename Outer>
  [[nodiscard]] Inner Unwrap(Outer handle) const {
    if (handle.owner != &cell_) return {};
    return {handle.slot, handle.generation - cell_.base};
  }
  /// The highest that it has handed out.
  [[nodiscard]] std::uint32_t generations() const { return generations_; }

  void SetHost(const ebx_host* host);
  void SetLimits(const ebx_limits* limits);
  void SetColor(std::string_view name, const ebx_color* color);
  void CopyFrom(const World& other);
  std::uint64_t Seed(std::uint64_t wanted);

  /// Catches up with the library. Assets that have gone are forgotten, and with `swap` those that
  /// have been reloaded replace the old ones in all that is playing.
  void Sync(bool swap);
  /// Null if the handle is stale, as of the last Sync. It lasts until the next call.
  const Content* Resolve(ebx_asset asset);

  ebx_model AddModel(ebx_asset asset, const ModelPtr& model, const ebx_model_def& def);
  /// Null for a stale handle.
  Figure* Find(ebx_model model);
  /// That of the last step, unless the model is new or has been reshaped since.
  const ModelPose& PoseOf(const Figure& figure);

  /// Goes on by `time`, or if `absolute` up to it.
  void Step(double time, bool absolute);
  const ebx_frame& Draw(const ebx_view& view);
  [[nodiscard]] std::span<const ebx_event> events() const { return events_; }
  const ebx_stats& Stats();

  bool broken = false;  ///< A step was cut short, so its state cannot be trusted.
  std::optional<luanti::Client> luanti;
  std::vector<ParamValue> params;  ///< Scratch.

 private:
  struct Used {
    std::uint32_t generation = 0;
    Content content;
  };

  /// All that a copy of the world takes.
  struct Play {
    Scene scene;
    std::vector<Figure> figures;  ///< By the actor's slot.
    std::vector<Used> used;       ///< By the asset's slot.
    ColorTable colors;
    std::uint64_t next_seed = 0;
  };

  void Connect();
  void GatherEvents();

  WorldCell& cell_;
  CallbackHost host_{*this};
  Play play_;
  std::uint32_t generations_ = 0;
  std::uint64_t checked_revision_ = 0;
  std::uint64_t swapped_revision_ = 0;
  std::vector<ebx_event> events_;
  TextArena event_text_;
  FrameBuilder builder_;
  std::vector<ModelDraw> draws_;
  ebx_stats stats_{};
};

/// Has a world to itself for the length of one call.
class Entry {
 public:
  /// `generation` is of a handle of the world, or if not `itself` of a model or an effect in it.
  /// Throws if the world is in use.
  Entry(void* owner, std::uint32_t generation, bool itself);
  ~Entry();
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;

  /// Null if it has been destroyed.
  [[nodiscard]] World* world() const { return world_; }

 private:
  WorldCell* cell_ = nullptr;
  World* world_ = nullptr;
};

inline const ebx_context* ContextOf(void* cell) {
  return cell != nullptr ? static_cast<WorldCell*>(cell)->context : nullptr;
}

/// Makes one call of the C API: `call` gets the world of `handle`, which may be of any type.
template <typename Handle, typename Call>
auto WithWorld(Handle handle, const char* function, const Call& call) {
  return Guard(ContextOf(handle.owner), function, [&] {
    const Entry entry(handle.owner, handle.generation, std::is_same_v<Handle, ebx_world>);
    using Result = decltype(call(*entry.world()));
    if (entry.world() == nullptr) {
      Note(function, handle.owner == nullptr ? "the handle is null"
                                             : "the handle is stale: its world has been destroyed");
      return Result{};
    }
    Require(!entry.world()->broken, "the world failed during a step, and can only be destroyed");
    return call(*entry.world());
  });
}

/// For the ebx_*_is_valid functions, which leave no error for a handle that is not.
template <typename Handle, typename Test>
bool IsValid(Handle handle, const char* function, const Test& test) {
  return Guard(ContextOf(handle.owner), function, [&] {
    const Entry entry(handle.owner, handle.generation, std::is_same_v<Handle, ebx_world>);
    return entry.world() != nullptr && test(*entry.world());
  });
}

/// What `asset` names, for a call that starts to play it. Null, with an error, if it is stale.
const Content* Playable(World& world, ebx_asset asset, const char* function);

}  // namespace emberbox::capi
