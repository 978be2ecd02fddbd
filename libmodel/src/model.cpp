#include "emberbox/model.h"

#include <algorithm>
#include <utility>

#include "model_data.h"

namespace emberbox {
namespace {

template <typename Item, typename Test>
std::optional<std::uint32_t> IndexWhere(std::span<const Item> items, Test test) {
  const auto found = std::ranges::find_if(items, test);
  if (found == items.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - items.begin());
}

template <typename Item>
std::optional<std::uint32_t> IndexOf(std::span<const Item> items, std::string_view name) {
  return IndexWhere(items, [&](const Item& item) { return item.name == name; });
}

// Without allocating, since games set inputs by name on every frame.
bool SameLetters(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

}  // namespace

Model::Model(std::unique_ptr<model::Data> data) : data_(std::move(data)) {}
Model::~Model() = default;

std::int32_t Model::version_tag() const { return data_->rig->header.version_tag; }
std::string_view Model::description() const {
  return data_->rig->Text(data_->rig->header.description);
}

std::span<const Part> Model::parts() const { return data_->rig->shown.parts; }
std::span<const Locator> Model::locators() const { return data_->locators; }
std::span<const Attachment> Model::attachments() const { return data_->rig->shown.attachments; }
std::span<const std::shared_ptr<const Effect>> Model::effects() const {
  return data_->rig->effects;
}
std::size_t Model::signal_count() const { return data_->rig->signals.size(); }
std::span<const Clip> Model::clips() const { return data_->clips; }
std::span<const Setting> Model::settings() const { return data_->rig->shown.settings; }
std::span<const Skin> Model::skins() const { return data_->rig->shown.skins; }
std::span<const Layer> Model::layers() const { return data_->rig->shown.layers; }
std::span<const NamedOffset> Model::map_tex() const { return data_->rig->shown.map_tex; }
std::span<const Material> Model::materials() const { return data_->materials; }
std::span<const TexturePtr> Model::textures() const { return data_->rig->textures; }
std::span<const Bone> Model::bones() const { return data_->geometry.bones; }
std::span<const ModelVertex> Model::vertices() const { return data_->geometry.vertices; }
std::span<const std::uint32_t> Model::indices() const { return data_->geometry.indices; }
std::span<const MeshRange> Model::ranges() const { return data_->geometry.ranges; }
std::span<const Face> Model::faces() const { return data_->geometry.faces; }
std::span<const Shape> Model::shapes() const { return data_->geometry.shapes; }

std::optional<std::uint32_t> Model::FindPart(std::string_view name) const {
  return IndexOf(parts(), name);
}
std::optional<std::uint32_t> Model::FindLocator(std::string_view name) const {
  return IndexOf(locators(), name);
}
std::optional<std::uint32_t> Model::FindClip(std::string_view name) const {
  return IndexOf(clips(), name);
}
std::optional<std::uint32_t> Model::FindSkin(std::string_view name) const {
  return IndexOf(skins(), name);
}
std::optional<std::uint32_t> Model::FindLayer(std::string_view name) const {
  return IndexOf(layers(), name);
}
std::optional<std::uint32_t> Model::FindMaterial(std::string_view name) const {
  return IndexOf(materials(), name);
}

std::optional<Vec2> Model::FindMapTex(std::string_view name) const {
  const auto index = IndexOf(map_tex(), name);
  if (!index) return std::nullopt;
  return map_tex()[*index].offset;
}

std::optional<std::uint32_t> Model::FindSetting(std::string_view name) const {
  static constexpr std::pair<std::string_view, SettingKind> kPrefixes[] = {
      {"v.", SettingKind::kParam},
      {"variable.", SettingKind::kParam},
      {"q.", SettingKind::kInput},
      {"query.", SettingKind::kInput}};
  std::optional<SettingKind> kind;
  for (const auto& [prefix, meaning] : kPrefixes) {
    if (!kind && SameLetters(name.substr(0, prefix.size()), prefix)) {
      name.remove_prefix(prefix.size());
      kind = meaning;
    }
  }
  return IndexWhere(settings(), [&](const Setting& setting) {
    return kind.value_or(setting.kind) == setting.kind && SameLetters(setting.name, name);
  });
}

}  // namespace emberbox
