#include "bedrock_particle/particle_format.h"

#include <algorithm>
#include <utility>

#include "emberbox/internal/format.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters::bedrock_particle {
namespace {

using format::Bool;
using format::Choice;
using format::Field;
using format::List;
using format::Map;
using format::Number;
using format::OneOf;
using format::Script;
using format::Text;
using format::TypePtr;

TypePtr Members(std::vector<Field> fields) { return format::Object("", "", std::move(fields)); }
TypePtr Molang() { return format::Expression(); }
TypePtr Molangs(std::size_t size) { return format::Vector(Molang(), size); }
TypePtr Names() { return OneOf({Text(), List(Text())}); }
Field Required(const char* name, TypePtr type) {
  return {name, std::move(type), "", format::kRequired};
}

TypePtr Shape(std::vector<Field> fields) {
  fields.push_back({"offset", Molangs(3)});
  fields.push_back({"direction", OneOf({Choice({"outwards", "inwards"}), Molangs(3)})});
  return Members(std::move(fields));
}

std::vector<Field> EmitterComponents() {
  const Field surface{"surface_only", Bool()};
  const TypePtr repeated = Members({Required("distance", Number()), {"effects", Names()}});
  return {
      {"emitter_initialization",
       Members({{"creation_expression", Script()}, {"per_update_expression", Script()}})},
      {"emitter_local_space",
       Members({{"position", Bool()}, {"rotation", Bool()}, {"velocity", Bool()}})},
      {"emitter_lifetime_once", Members({{"active_time", Molang()}})},
      {"emitter_lifetime_looping", Members({{"active_time", Molang()}, {"sleep_time", Molang()}})},
      {"emitter_lifetime_expression",
       Members({{"activation_expression", Molang()}, {"expiration_expression", Molang()}})},
      {"emitter_lifetime_events", Members({{"creation_event", Names()},
                                           {"expiration_event", Names()},
                                           {"timeline", Map(Names())},
                                           {"travel_distance_events", Map(Names())},
                                           {"looping_travel_distance_events", List(repeated)}})},
      {"emitter_rate_instant", Members({{"num_particles", Molang()}})},
      {"emitter_rate_steady", Members({{"spawn_rate", Molang()}, {"max_particles", Molang()}})},
      {"emitter_rate_manual", Members({{"max_particles", Molang()}})},
      {"emitter_shape_point", Shape({})},
      {"emitter_shape_custom", Shape({})},
      {"emitter_shape_sphere", Shape({{"radius", Molang()}, surface})},
      {"emitter_shape_box", Shape({{"half_dimensions", Molangs(3)}, surface})},
      {"emitter_shape_disc", Shape({{"radius", Molang()},
                                    {"plane_normal", OneOf({Choice({"x", "y", "z"}), Molangs(3)})},
                                    surface})},
      {"emitter_shape_entity_aabb", Shape({surface})}};
}

TypePtr Billboard() {
  std::vector<std::string> facings;
  facings.reserve(kFacings.size());
  for (const Synonym& facing : kFacings) facings.emplace_back(facing.theirs);
  const TypePtr direction =
      Members({{"mode", Choice({"derive_from_velocity", "custom", "custom_direction"})},
               {"min_speed_threshold", Number()},
               {"custom_direction", Molangs(3)}});
  const TypePtr flipbook = Members({{"base_UV", Molangs(2)},
                                    {"size_UV", Molangs(2)},
                                    {"step_UV", Molangs(2)},
                                    {"frames_per_second", Molang()},
                                    {"max_frame", Molang()},
                                    {"stretch_to_lifetime", Bool()},
                                    {"loop", Bool()}});
  const TypePtr uv = Members({{"texture_width", Number(0)},
                              {"texture_height", Number(0)},
                              {"uv", Molangs(2)},
                              {"uv_size", Molangs(2)},
                              {"flipbook", flipbook}});
  return Members({{"size", Molangs(2)},
                  {"facing_camera_mode", Choice(std::move(facings))},
                  {"direction", direction},
                  {"uv", uv}});
}

TypePtr Tinting() {
  const TypePtr channels = List(Molang(), 3, 4);
  const TypePtr color = OneOf({Text(), channels});
  const TypePtr gradient =
      Members({{"gradient", OneOf({List(color), Map(color)})}, {"interpolant", Molang()}});
  return Members({{"color", OneOf({Text(), channels, gradient})}});
}

TypePtr Collision() {
  const TypePtr event = Members({{"event", Text()}, {"min_speed", Number()}});
  return Members({{"enabled", Molang()},
                  {"collision_radius", Molang()},
                  {"coefficient_of_restitution", Molang()},
                  {"collision_drag", Molang()},
                  {"expire_on_contact", Bool()},
                  {"events", OneOf({event, List(event)})}});
}

TypePtr Components() {
  const std::vector<Field> of_particles{
      {"particle_initial_speed", OneOf({Molang(), Molangs(3)})},
      {"particle_initial_spin", Members({{"rotation", Molang()}, {"rotation_rate", Molang()}})},
      {"particle_initialization",
       Members({{"per_update_expression", Script()}, {"per_render_expression", Script()}})},
      {"particle_lifetime_expression",
       Members({{"max_lifetime", Molang()}, {"expiration_expression", Molang()}})},
      {"particle_lifetime_events", Members({{"creation_event", Names()},
                                            {"expiration_event", Names()},
                                            {"timeline", Map(Names())}})},
      {"particle_kill_plane", Molangs(4)},
      {"particle_expire_if_in_blocks", List(Text())},
      {"particle_expire_if_not_in_blocks", List(Text())},
      {"particle_motion_dynamic", Members({{"linear_acceleration", Molangs(3)},
                                           {"linear_drag_coefficient", Molang()},
                                           {"rotation_acceleration", Molang()},
                                           {"rotation_drag_coefficient", Molang()}})},
      {"particle_motion_parametric",
       Members(
           {{"relative_position", Molangs(3)}, {"direction", Molangs(3)}, {"rotation", Molang()}})},
      {"particle_motion_collision", Collision()},
      {"particle_appearance_billboard", Billboard()},
      {"particle_appearance_tinting", Tinting()},
      {"particle_appearance_lighting", Members({})}};
  std::vector<Field> all = EmitterComponents();
  all.insert(all.end(), of_particles.begin(), of_particles.end());
  return Members(std::move(all));
}

TypePtr Curve() {
  const TypePtr knot = Members({{"value", Molang()},
                                {"left_value", Molang()},
                                {"right_value", Molang()},
                                {"slope", Molang()},
                                {"left_slope", Molang()},
                                {"right_slope", Molang()}});
  return Members({{"type", Choice({"linear", "bezier", "catmull_rom", "bezier_chain"})},
                  {"input", Molang()},
                  {"horizontal_range", Molang()},
                  {"nodes", OneOf({List(Molang()), Map(knot)})}});
}

TypePtr EventNode() {
  static const TypePtr kNode = format::Object(
      "Event", "",
      {{"sequence", List(format::Later(EventNode))},
       {"randomize", List(format::Later(EventNode))},
       {"weight", Molang()},
       {"expression", Script()},
       {"log", Text()},
       {"sound_effect", Members({{"event_name", Text()}})},
       {"particle_effect", Members({{"effect", Text()},
                                    {"type", Choice({"emitter", "emitter_bound", "particle",
                                                     "particle_with_velocity"})},
                                    {"pre_effect_expression", Script()}})}});
  return kNode;
}

const format::Type& FileType() {
  static const TypePtr kFile = [] {
    const TypePtr render = Members({{"material", Text()}, {"texture", Text()}});
    const TypePtr effect = Members(
        {{"description", Members({{"identifier", Text()}, {"basic_render_parameters", render}})},
         {"curves", Map(Curve())},
         {"events", Map(EventNode())},
         {"components", Components()}});
    return Members({{"format_version", Text()}, Required("particle_effect", effect)});
  }();
  return *kFile;
}

bool IsBlank(const Json& value) { return value.is_string() && Trim(value.string()).empty(); }

/// Editors write "" or [] for a field that was left alone.
void DropEmptyFields(Json& value) {
  if (value.is_array()) {
    for (Json& item : value.MutableItems()) {
      if (IsBlank(item)) item = Json(0).At(item.span());
      DropEmptyFields(item);
    }
  } else if (value.is_object()) {
    std::erase_if(value.MutableMembers(), [](const JsonMember& member) {
      return IsBlank(member.value) || (member.value.is_array() && member.value.items().empty());
    });
    for (JsonMember& member : value.MutableMembers()) DropEmptyFields(member.value);
  }
}

}  // namespace

bool IsBedrockBuiltin(std::string_view name) {
  if (name == "entity_scale") return true;
  if (!name.starts_with("particle_") && !name.starts_with("emitter_")) return false;
  constexpr std::array<std::string_view, 6> kEndings{"age",      "lifetime", "random_1",
                                                     "random_2", "random_3", "random_4"};
  return std::ranges::count(kEndings, name.substr(name.find('_') + 1)) > 0;
}

bool FacesByDirection(std::string_view facing) {
  return facing.starts_with("direction") || facing == "lookAtDirection";
}

std::optional<Json> CheckParticleFile(Json file, Diagnostics& diagnostics) {
  DropEmptyFields(file);
  Json* effect = file.Find("particle_effect");
  Json* components = effect != nullptr ? effect->Find("components") : nullptr;
  if (components != nullptr && components->is_object()) {
    for (JsonMember& component : components->MutableMembers()) {
      if (component.key.starts_with(kNamespace)) component.key.erase(0, kNamespace.size());
    }
  }
  if (!format::Conform(file, FileType(), diagnostics)) return std::nullopt;
  return std::move(*file.Find("particle_effect"));
}

}  // namespace emberbox::converters::bedrock_particle
