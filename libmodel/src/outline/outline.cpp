#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/model_io.h"
#include "emberbox/internal/model_outline.h"
#include "emberbox/internal/text.h"
#include "mesh_builder.h"
#include "outline/inliner.h"
#include "state.h"
#include "storage.h"
#include "vector_math.h"

namespace emberbox::model {
namespace {

ModelInstance WithSettingsOf(const ModelInstance& like, ModelPtr model) {
  ModelInstance instance(std::move(model));
  const State& from = like.state();
  instance.SetSkin(from.skin);
  for (std::uint32_t i = 0; i < from.values.size(); ++i) instance.Set(i, from.values[i]);
  instance.SetAnimOverrides(like.anim_overrides());
  State& state = instance.state();
  state.key = from.key;
  state.layers_shown = from.layers_shown;
  state.layers_hidden = from.layers_hidden;
  return instance;
}

void OutlineFaces(const BoxRecord& record, const Model& model, outline::Box& box) {
  const auto at = [&](std::size_t index) { return record.numbers[index].value; };
  const auto mask = static_cast<unsigned>(std::clamp(at(BoxRecord::kFaceMask), 0.0F, 63.0F));
  bool unwrapped = at(BoxRecord::kFloorUv) != 0 ||
                   std::ranges::all_of(box.size, [](float s) { return s == std::floor(s); });
  for (std::size_t side = 0; side < 6; ++side) {
    const BoxFace& given = record.faces[side];
    if ((mask >> side & 1) == 0 || given.mapping == BoxFace::kAbsent) continue;
    outline::Face face{FaceRectangle(record, static_cast<Side>(side)), given.turns, given.material};
    for (std::size_t i = 0; i < 4; ++i) {
      const float units = model.materials()[given.material].tex_size[i % 2] /
                          at(BoxRecord::kTexSizes + 2 * side + i % 2);
      face.rectangle[i] *= units;
      unwrapped &= units == 1;
    }
    const bool flipped = static_cast<Side>(side) == Side::kPlusY && at(BoxRecord::kHumanoid) != 0;
    unwrapped &= given.mapping == BoxFace::kUnwrapped && given.turns == 0 && !flipped;
    if (box.mirror) {
      std::swap(face.rectangle[0], face.rectangle[2]);
      face.turns = (4 - face.turns) % 4;
    }
    box.faces[box.mirror && side < 2 ? 1 - side : side] = face;
  }
  if (unwrapped) box.tex_offs = {at(BoxRecord::kTexOffs), at(BoxRecord::kTexOffs + 1)};
}

outline::Box OutlineBox(const BoxRecord& record, const Model& model) {
  const auto at = [&](std::size_t index) { return record.numbers[index].value; };
  const auto triple = [&](std::size_t i) { return Vec3{at(i), at(i + 1), at(i + 2)}; };
  const float layer_grow = at(BoxRecord::kLayerGrow);
  outline::Box box{.shape = record.shape,
                   .bone = record.bone,
                   .visible = at(BoxRecord::kVisible) != 0,
                   .origin = Add(triple(BoxRecord::kOrigin), triple(BoxRecord::kOffset)),
                   .size = triple(BoxRecord::kSize),
                   .grow = Add(triple(BoxRecord::kGrow), {layer_grow, layer_grow, layer_grow}),
                   .rot = triple(BoxRecord::kRot),
                   .mirror = at(BoxRecord::kMirror) != 0};
  box.pivot = record.centred != 0 ? Add(box.origin, Scale(box.size, 0.5F))
                                  : Add(triple(BoxRecord::kPivot), triple(BoxRecord::kOffset));
  OutlineFaces(record, model, box);
  return box;
}

Json Three(const Json& value) { return value.is_array() ? value : Json(Json::Array(3, value)); }

class Outliner {
 public:
  Outliner(Build& build, const ModelInstance& instance)
      : build_(build), out_{instance}, model_(*instance.model()), inliner_(build, instance) {}

  outline::Outline Run() {
    for (const BoxRecord& box : ShapedBoxes(*model_.data().rig, out_.instance.state().values)) {
      out_.boxes.push_back(OutlineBox(box, model_));
    }
    for (const Shape& shape : model_.shapes()) {
      const Json& part = *build_.parts[shape.part].fields;
      const bool own = shape.kind == ShapeKind::kBox || shape.kind == ShapeKind::kMesh;
      const Json& list = part[shape.kind == ShapeKind::kMesh ? "meshes" : "boxes"];
      out_.shape_names.push_back(own ? list[shape.index]["name"].string() : "");
    }
    for (const Record& material : build_.materials) {
      out_.frame_times.push_back(material["frameTime"].real());
    }
    for (std::uint32_t part = 0; part < build_.parts.size(); ++part) {
      if (IsRestless(build_.parts[part])) out_.restless_parts.push_back(part);
    }
    std::map<std::string_view, std::size_t> places;
    for (const Clip& clip : model_.clips()) places.emplace(clip.name, places.size());
    out_.clips.resize(model_.clips().size());
    for (Unit& unit : build_.units) {
      for (const JsonMember& clip : unit.file()["animations"].members()) {
        const std::size_t index = places.at(unit.prefix + clip.key);
        length_ = model_.clips()[index].length;
        out_.clips[index] = OutlineClip({clip.value, FileFieldType("animations")}, unit);
      }
      for (const JsonMember& effect : unit.file()["effects"].members()) {
        if (effect.value["remove"].boolean()) continue;
        out_.effects[unit.prefix + effect.key] =
            OutlineEffect({effect.value, FileFieldType("effects")}, unit.site());
      }
    }
    return std::move(out_);
  }

 private:
  outline::Effect OutlineEffect(const Record& record, const Site& site) {
    outline::Effect effect{
        .reference = record["effect"].string(),
        .file = build_.context.Find(record["effect"], kShippedEffect).value_or(""),
        .when = inliner_.Inline(record["when"], site)};
    if (record.Has("clip")) {
      effect.from = build_.FixedNumber(record["from"], site);
      if (record.Has("to")) effect.to = build_.FixedNumber(record["to"], site);
    }
    for (const JsonMember& param : record["params"].members()) {
      effect.params[param.key] = inliner_.Inline(param.value, site);
    }
    return effect;
  }

  bool IsRestless(const PartSource& part) {
    for (const char* field : {"pos", "rot", "scale"}) {
      const outline::Portable rest = inliner_.Inline(Three((*part.fields)[field]), part.site());
      for (const Json& value : rest.value.items()) {
        if (!molang::FindNames(value.string()).empty()) return true;
      }
    }
    return false;
  }

  std::vector<std::pair<float, const Json*>> ByTime(const Json& list, const Site& site) {
    std::vector<std::pair<float, const Json*>> sorted;
    for (const Json& item : list.items()) {
      sorted.emplace_back(std::max(build_.FixedNumber(item["time"], site), 0.0F), &item);
    }
    std::ranges::stable_sort(sorted, {}, [](const auto& entry) { return entry.first; });
    return sorted;
  }

  [[nodiscard]] Json OutlineKey(float time, const Json& fields, const Record& clip) const {
    const Record key(fields, key_type_);
    const auto side = [&](const char* own, const char* other) {
      return Three(key[key.Has(own) ? own : key.Has("value") ? "value" : other]);
    };
    Json out;
    out.Set("time", time);
    out.Set("pre", side("pre", "post"));
    out.Set("post", side("post", "pre"));
    out.Set("interpolation",
            ToLower((key.Has("interpolation") ? key : clip)["interpolation"].string()));
    if (key.Has("easing")) out.Set("easing", key["easing"]);
    for (const char* handle : {"leftTime", "leftValue", "rightTime", "rightValue"}) {
      out.Set(handle, Three(key[handle]));
    }
    return out;
  }

  Json OutlineKeys(const Json& value, const Record& clip, const Site& site) {
    Json::Array keys;
    if (!value.is_array() || !value[0].is_object()) {
      keys.push_back(OutlineKey(0, Json::Object{{"value", value, {}}}, clip));
      return keys;
    }
    for (const auto& [time, fields] : ByTime(value, site)) {
      Json key = OutlineKey(time, *fields, clip);
      if (!keys.empty() && keys.back()["time"] == key["time"]) {
        key.Set("pre", keys.back()["pre"]);
        keys.pop_back();
      }
      keys.push_back(std::move(key));
    }
    return keys;
  }

  outline::Clip OutlineClip(const Record& record, Unit& unit) {
    constexpr std::array<const char*, 5> kChannels{"pos", "rot", "scale", "visible", "hideBoxes"};
    outline::Clip clip{.signs = {{{1, 1, 1}, {1, 1, 1}}},
                       .replaces = record["blend"].string() == "replace",
                       .weight = inliner_.Inline(record["weight"], unit.site(), length_),
                       .clock = inliner_.Inline(record["clock"], unit.site(), length_)};
    if (record["axes"].string() == "bedrock") clip.signs[0][1] = -1;
    if (record["axes"].string() == "blockbench") clip.signs.fill({-1, -1, 1});
    for (const JsonMember& member : record["parts"].members()) {
      for (const std::uint32_t part : build_.FindParts(unit, member.key)) {
        const Site site{&unit, build_.parts[part].locals};
        for (std::size_t channel = 0; channel < kChannels.size(); ++channel) {
          const Json& value = member.value[kChannels[channel]];
          if (value.is_null() || (value.is_array() && value.items().empty())) continue;
          clip.tracks.push_back({inliner_.Inline(OutlineKeys(value, record, site), site, length_),
                                 part, static_cast<Channel>(channel)});
        }
      }
    }
    for (const auto& [time, event] : ByTime(record["events"], unit.site())) {
      clip.scripts.push_back(inliner_.Inline((*event)["script"], unit.site(), length_));
    }
    return clip;
  }

  Build& build_;
  outline::Outline out_;
  const Model& model_;
  Inliner inliner_;
  const format::Type& key_type_ =
      ObjectTypeOf(ObjectTypeOf(FileFieldType("animations"), "parts"), "pos");
  float length_ = 0;  // Of the clip at hand.
};

}  // namespace
}  // namespace emberbox::model

namespace emberbox::outline {

std::optional<Outline> MakeOutline(Json definition, const ModelInstance& like,
                                   LoadContext& context) {
  using namespace model;
  const StandardFloatMode float_mode;
  Build build(context);
  build.keeps_all_boxes = true;
  // Attachments are compiled only for the inputs that they read, so any effect will do.
  build.linker = [&](const Json& /*reference*/) {
    const auto effects = like.model()->effects();
    LinkedEffect linked{effects.empty() ? nullptr : effects[0]};
    for (const Unit& unit : build.units) {
      for (const JsonMember& effect : unit.file()["effects"].members()) {
        for (const JsonMember& param : effect.value["params"].members())
          linked.params.push_back(param.key);
      }
    }
    return linked;
  };
  if (!RunBuild(build, std::move(definition))) return std::nullopt;
  build.tables.attachments.clear();
  build.tables.signals.clear();
  for (ClipRecord& clip : build.tables.clips) {
    clip.flags = 0;
    clip.clock = clip.weight = kNoProgram;
    clip.timing[1] = clip.timing[2] = {};
  }
  Result<ModelPtr> plain = OpenModel(WriteTables(build.tables, build.programs), build.textures);
  const auto counts = [](const Model& model) {
    return std::array{model.settings().size(), model.clips().size(), model.materials().size()};
  };
  if (!plain || counts(**plain) != counts(*like.model())) return std::nullopt;
  return Outliner(build, WithSettingsOf(like, std::move(*plain))).Run();
}

}  // namespace emberbox::outline
