#include "compile/build.h"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

#include "emberbox/internal/model_io.h"

namespace emberbox::model {
namespace {

/// Past this a float cannot tell one pixel from the next by a long way.
constexpr float kLargestShapeNumber = 1e9F;
/// In values and bytes of expressions.
constexpr std::size_t kMaxRepeated = std::size_t{1} << 24;

std::size_t Weight(const Json& value) {
  std::size_t weight = 1 + value.string().size();
  for (const Json& item : value.items()) weight += Weight(item);
  for (const JsonMember& member : value.members()) weight += Weight(member.value);
  return weight;
}

const format::Type* FindObjectType(const format::Type& unresolved) {
  const format::Type& type = format::Resolve(unresolved);
  if (type.kind == format::Kind::kObject) return &type;
  for (const format::TypePtr& part : type.parts) {
    if (const format::Type* found = FindObjectType(*part)) return found;
  }
  return nullptr;
}

}  // namespace

const format::Type& ObjectTypeOf(const format::Type& parent, std::string_view field) {
  const format::Field* described = parent.FindField(field);
  const format::Type* type = described != nullptr ? FindObjectType(*described->type) : nullptr;
  if (type == nullptr) throw std::logic_error("no objects in " + std::string(field));
  return *type;
}

const format::Type& FileFieldType(std::string_view field) {
  return ObjectTypeOf(ModelFormat(), field);
}

Record Unit::file() const { return {definition.fields, ModelFormat()}; }
Record PartSource::record() const { return {*fields, FileFieldType("parts")}; }

Range Build::AddText(std::string_view text) {
  const Range range{static_cast<std::uint32_t>(tables.text.size()),
                    static_cast<std::uint32_t>(text.size())};
  tables.text.insert(tables.text.end(), text.begin(), text.end());
  return range;
}

std::uint32_t Build::AddTexture(const Json& reference) {
  TexturePtr texture = context.LoadTexture(reference);
  const auto [place, added] =
      texture_indices_.try_emplace(texture.get(), static_cast<std::uint32_t>(textures.size()));
  if (added) textures.push_back(std::move(texture));
  return place->second;
}

Number Build::ShapeNumber(const Json& value, const Site& site, std::size_t axis) {
  const Json& item = value.is_array() ? value[axis] : value;
  Number number{item.is_bool() ? (item.boolean() ? 1.0F : 0.0F) : item.real()};
  if (item.is_string()) {
    const vm::Node node = shape.Compile(value, site, axis);
    if (shape.read_time()) {
      diagnostics.Warning(item.span(),
                          "this can follow params and inputs, but not time, override bits or "
                          "scripts; to animate it, use a clip");
    }
    number.value = *(node.constant() ? node : fixed.Compile(value, site, axis)).constant();
    if (!node.constant()) {
      const auto [place, added] =
          result_of_node_.try_emplace(node.id, static_cast<std::uint32_t>(shape_results.size()));
      if (added) shape_results.push_back(node);
      number.row = place->second;
    }
  }
  if (std::abs(number.value) > kLargestShapeNumber) {
    diagnostics.Error(item.span(), fmt::format("{} is too large: the limit is 1e9", number.value));
  }
  return number;
}

void Build::ShapeNumbers(const Record& record, std::string_view name, const Site& site,
                         std::span<Number> numbers) {
  const Json& value = record[name];
  const Site field = site.Within(name);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = ShapeNumber(value, field, i);
}

float Build::FixedNumber(const Json& value, const Site& site, std::size_t axis) {
  if (value.is_number()) return value.real();
  if (!shape.Compile(value, site, axis).constant() || shape.read_time()) {
    diagnostics.Warning(
        value.span(),
        "this is fixed when the file is loaded, so it will not follow a param or an "
        "input; put its value in \"variables\"");
  }
  return *fixed.Compile(value, site, axis).constant();
}

std::vector<std::uint32_t> Build::FindParts(const Unit& unit, const std::string& name) const {
  if (const auto part = part_names.Find(unit.prefix + name)) return {*part};
  const auto found = unit.copies.find(name);
  return found != unit.copies.end() ? found->second : std::vector<std::uint32_t>();
}

std::vector<std::uint32_t> Build::RequireParts(const Unit& unit, const Json& name) {
  std::vector<std::uint32_t> found = FindParts(unit, name.string());
  if (found.empty()) found = FindParts(unit, ToLower(name.string()));
  if (found.empty() && !unit.definition.removed_parts.contains(name.string()) &&
      !unit.copies.contains(name.string())) {
    diagnostics.Error(name.span(), "there is no part " + Quote(name.string()) +
                                       part_names.Hint(name.string(), diagnostics));
  }
  return found;
}

bool Build::Repeat(const Json& value) {
  if (refused) return false;
  repeated_ += Weight(value);
  if (repeated_ > kMaxRepeated) {
    Refuse(value.span(), "repeated parts and carried models make this model too large");
  }
  return !refused;
}

void Build::Refuse(const Span& place, std::string message) {
  if (!refused) diagnostics.Error(place, std::move(message));
  refused = true;
}

}  // namespace emberbox::model
