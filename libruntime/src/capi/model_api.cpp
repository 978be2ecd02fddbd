// Models in a world.

#include "capi/world.h"
#include "frame/lens.h"

using namespace emberbox;
using namespace emberbox::capi;

namespace {

static_assert(EBX_NO_BOBBING == MaskOf(AnimOverride::kNoBobbing) &&
              EBX_DISABLE_RENDER_HAIR == 1U << (kAnimOverrideCount - 1));

/// A live model, for the length of one call.
struct Subject {
  [[nodiscard]] const Model& asset() const { return *instance.model(); }
  [[nodiscard]] const Placement& placement() const {
    return *world.scene().placement(figure.actor);
  }
  [[nodiscard]] const ModelPose& pose() const { return world.PoseOf(figure); }

  [[nodiscard]] std::uint32_t Part(const char* name) const {
    return Known(asset().FindPart(Text(name)), "part", name, asset().parts());
  }
  [[nodiscard]] std::uint32_t Clip(const char* name) const {
    return Known(asset().FindClip(Text(name)), "clip", name, asset().clips());
  }
  [[nodiscard]] std::uint32_t Setting(const char* name) const {
    return Known(asset().FindSetting(Text(name)), "param or input", name, asset().settings());
  }

  [[nodiscard]] Position InWorld(const Vec3& point) const {
    Affine offset;
    for (std::size_t r = 0; r < 3; ++r) offset.rows[r][3] = point[r];
    return Compose(placement(), offset).position;
  }

  World& world;
  Figure& figure;
  ModelInstance& instance;
};

template <typename Call>
auto Ask(ebx_model model, const char* function, const Call& call) {
  return WithWorld(model, function, [&](World& world) {
    if (Figure* figure = world.Find(model))
      return call(Subject{world, *figure, *world.scene().model(figure->actor)});
    Note(function, "the handle is stale: its model has been destroyed");
    return std::invoke_result_t<Call, Subject>{};
  });
}

/// `call` returns nothing, or false for a number that will not do.
template <typename Call>
bool WithModel(ebx_model model, const char* function, const Call& call) {
  return Ask(model, function, [&](const Subject& subject) {
    if constexpr (std::is_void_v<decltype(call(subject))>) {
      call(subject);
    } else {
      Require(call(subject), kNotFinite);
    }
    return true;
  });
}

}  // namespace

ebx_model ebx_model_create(ebx_world world, ebx_asset asset, const ebx_model_def* def) {
  const char* function = __func__;
  return WithWorld(world, function, [&](World& own) {
    const Content* content = Playable(own, asset, function);
    if (content == nullptr) return ebx_model{};
    Require(content->asset.model != nullptr, "the asset is not a model");
    return own.AddModel(asset, content->asset.model, Complete(def, ebx_default_model_def()));
  });
}

bool ebx_model_destroy(ebx_model model) {
  return WithModel(model, __func__, [](const Subject& m) {
    m.world.scene().Remove(m.figure.actor);
    m.figure = {};
  });
}

bool ebx_model_is_valid(ebx_model model) {
  return IsValid(model, __func__, [&](World& world) { return world.Find(model) != nullptr; });
}

bool ebx_model_move(ebx_model model, ebx_transform transform) {
  return WithModel(model, __func__, [&](const Subject& m) {
    return m.world.scene().Move(m.figure.actor, FromC(transform));
  });
}

bool ebx_model_teleport(ebx_model model, ebx_transform transform) {
  return WithModel(model, __func__, [&](const Subject& m) {
    return m.world.scene().Teleport(m.figure.actor, FromC(transform));
  });
}

bool ebx_model_set_visible(ebx_model model, bool visible) {
  return WithModel(model, __func__, [&](const Subject& m) {
    m.figure.visible = visible;
    m.world.scene().SetVisible(m.figure.actor, visible);
  });
}

bool ebx_model_set_tint(ebx_model model, ebx_color tint) {
  return WithModel(model, __func__, [&](const Subject& m) {
    Require(AllFinite(FromC(tint)), kNotFinite);
    m.figure.tint = FromC(tint);
  });
}

bool ebx_model_set_light(ebx_model model, float red, float green, float blue) {
  return WithModel(model, __func__, [&](const Subject& m) {
    const Vec3 light{red, green, blue};
    Require(AllFinite(light), kNotFinite);
    m.figure.light = light;
  });
}

bool ebx_model_set(ebx_model model, const char* name, float value) {
  return WithModel(model, __func__,
                   [&](const Subject& m) { return m.instance.Set(m.Setting(name), value); });
}

bool ebx_model_get(ebx_model model, const char* name, float* value) {
  return WithModel(model, __func__,
                   [&](const Subject& m) { Needed(value) = m.instance.Get(m.Setting(name)); });
}

bool ebx_model_play(ebx_model model, const char* clip, const ebx_play_def* def) {
  return WithModel(model, __func__, [&](const Subject& m) {
    constexpr std::array<std::optional<LoopMode>, 4> kLoops{std::nullopt, LoopMode::kOnce,
                                                            LoopMode::kHold, LoopMode::kLoop};
    const ebx_play_def own = Complete(def, ebx_default_play_def());
    Require(static_cast<std::size_t>(own.loop) < kLoops.size(), "there is no such loop mode");
    return m.instance.Play(m.Clip(clip),
                           {own.weight, own.speed, own.fade, own.cross_fade, kLoops[own.loop]});
  });
}

bool ebx_model_stop(ebx_model model, const char* clip, float fade) {
  return WithModel(model, __func__,
                   [&](const Subject& m) { return m.instance.Stop(m.Clip(clip), fade); });
}

bool ebx_model_set_weight(ebx_model model, const char* clip, float weight, float fade) {
  return WithModel(model, __func__, [&](const Subject& m) {
    return m.instance.SetWeight(m.Clip(clip), weight, fade);
  });
}

bool ebx_model_scrub(ebx_model model, const char* clip, float seconds) {
  return WithModel(model, __func__,
                   [&](const Subject& m) { return m.instance.Scrub(m.Clip(clip), seconds); });
}

bool ebx_model_is_playing(ebx_model model, const char* clip) {
  return Ask(model, __func__, [&](const Subject& m) { return m.instance.IsPlaying(m.Clip(clip)); });
}

bool ebx_model_set_skin(ebx_model model, const char* skin) {
  return WithModel(model, __func__, [&](const Subject& m) {
    m.instance.SetSkin(skin != nullptr
                           ? Known(m.asset().FindSkin(skin), "skin", skin, m.asset().skins())
                           : kNoIndex);
  });
}

bool ebx_model_set_texture(ebx_model model, const char* material, ebx_asset texture) {
  const char* function = __func__;
  return Ask(model, function, [&](const Subject& m) {
    const Content* content = EBX_IS_NULL(texture) ? nullptr : Playable(m.world, texture, function);
    if (content == nullptr && !EBX_IS_NULL(texture)) return false;
    Require(content == nullptr || (content->texture && !content->texture->rgba.empty()),
            "the asset is not a texture with pixels");
    const std::uint32_t index =
        material != nullptr
            ? Known(m.asset().FindMaterial(material), "material", material, m.asset().materials())
            : 0;
    return m.instance.SetTexture(index, content != nullptr ? content->texture : nullptr);
  });
}

bool ebx_model_show_layer(ebx_model model, const char* layer, ebx_show show) {
  return WithModel(model, __func__, [&](const Subject& m) {
    m.instance.ShowLayer(
        Known(m.asset().FindLayer(Text(layer)), "layer", layer, m.asset().layers()),
        show == EBX_SHOW_AS_FILE ? std::nullopt : std::optional(show == EBX_SHOW));
  });
}

bool ebx_model_set_skin_boxes(ebx_model model, const ebx_skin_box* boxes, size_t count) {
  return WithModel(model, __func__, [&](const Subject& m) {
    std::vector<SkinBox> own;
    for (std::size_t i = 0; i < count; ++i) {
      const ebx_skin_box& box = (&Needed(boxes))[i];
      own.push_back({m.Part(box.part), FromC(box.origin), FromC(box.size),
                     Vec2{box.tex_offs[0], box.tex_offs[1]}, box.grow, box.mirror, box.humanoid,
                     box.hidden_by});
    }
    return m.instance.SetSkinBoxes(own);
  });
}

bool ebx_model_set_overrides(ebx_model model, uint32_t mask) {
  return WithModel(model, __func__, [&](const Subject& m) { m.instance.SetAnimOverrides(mask); });
}

bool ebx_model_set_custom_animations(ebx_model model, bool on) {
  return WithModel(model, __func__, [&](const Subject& m) { m.instance.SetCustomAnimations(on); });
}

uint32_t ebx_model_overrides(ebx_model model) {
  return Ask(model, __func__, [](const Subject& m) { return m.instance.anim_overrides(); });
}

bool ebx_model_pose(ebx_model model) {
  return WithModel(model, __func__, [](const Subject& m) { m.world.scene().Pose(m.figure.actor); });
}

bool ebx_model_transform(ebx_model model, ebx_transform* transform) {
  return WithModel(model, __func__,
                   [&](const Subject& m) { Needed(transform) = ToC(m.placement()); });
}

bool ebx_model_part_pose(ebx_model model, const char* part, ebx_part_pose* pose) {
  return WithModel(model, __func__, [&](const Subject& m) {
    const PartPose& own = m.pose().parts[m.Part(part)];
    Needed(pose) = {ToC(own.pos), ToC(own.rot), ToC(own.scale), own.visible};
  });
}

bool ebx_model_part(ebx_model model, const char* part, ebx_transform* transform) {
  return WithModel(model, __func__, [&](const Subject& m) {
    Needed(transform) = ToC(Compose(m.placement(), PartFrame(m.pose().matrices[m.Part(part)])));
  });
}

bool ebx_model_locator(ebx_model model, const char* locator, ebx_transform* transform) {
  return WithModel(model, __func__, [&](const Subject& m) {
    const std::span<const Locator> all = m.asset().locators();
    const Locator& own = all[Known(m.asset().FindLocator(Text(locator)), "locator", locator, all)];
    Needed(transform) = ToC(Compose(m.placement(), LocatorMatrix(own, m.pose().matrices)));
  });
}

bool ebx_model_bounds(ebx_model model, bool with_particles, ebx_box* bounds) {
  return WithModel(model, __func__, [&](const Subject& m) {
    const ModelPose& pose = m.pose();
    WorldBounds box = with_particles ? m.world.scene().LiveBounds(m.figure.actor) : WorldBounds();
    const Placement& place = m.placement();
    Affine turn;
    for (std::size_t r = 0; r < 3; ++r) std::ranges::copy(place.rotation[r], turn.rows[r].begin());
    for (const ModelVertex& vertex : m.asset().vertices()) {
      if (pose.bones[vertex.bone] == kHiddenBone) continue;
      const Vec3 p = turn.Direction(pose.bones[vertex.bone].Point(vertex.position));
      box.Include({place.position[0] + p[0], place.position[1] + p[1], place.position[2] + p[2]});
    }
    Needed(bounds) = ToC(box);
  });
}

bool ebx_model_surface_point(ebx_model model, const char* part, uint32_t key, ebx_position* point,
                             ebx_vec3* normal) {
  return WithModel(model, __func__, [&](const Subject& m) {
    const std::optional<ModelPoint> found = RandomSurfacePoint(
        m.asset(), m.pose().bones, key, part != nullptr ? m.Part(part) : kNoIndex);
    Require(found.has_value(), "nothing of it is drawn");
    Needed(point) = ToC(m.InWorld(found->position));
    if (normal != nullptr) *normal = ToC(frame::TurnNormal(m.placement().rotation, found->normal));
  });
}

bool ebx_model_box_point(ebx_model model, uint32_t key, ebx_position* point) {
  return WithModel(model, __func__, [&](const Subject& m) {
    const std::optional<ModelPoint> found = RandomBoxPoint(m.asset(), m.pose().bones, key);
    Require(found.has_value(), "no box of it is drawn");
    Needed(point) = ToC(m.InWorld(found->position));
  });
}
