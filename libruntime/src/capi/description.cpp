#include "capi/description.h"

#include "emberbox/animator.h"

namespace emberbox::capi {
namespace {

template <typename Param>
void SetRange(const Param& param, ebx_item& item) {
  item.value = param.initial;
  item.min = param.min;
  item.max = param.max;
}

}  // namespace

Description::Description(const Content& content) {
  info = {.name = text.Copy(content.asset.name), .description = "", .kind = EBX_ASSET_TEXTURE};
  if (content.asset.model) Describe(content.asset.model);
  if (content.asset.effect) Describe(*content.asset.effect);
}

ebx_item& Description::Add(ebx_item_kind kind, std::string_view name, std::string_view words,
                           std::string_view parent) {
  return items[kind].emplace_back(ebx_item{text.Copy(name), text.Copy(words), text.Copy(parent)});
}

void Description::SetBounds(const Bounds& bounds) {
  info.has_bounds = !bounds.empty();
  info.bounds = {{bounds.min[0], bounds.min[1], bounds.min[2]},
                 {bounds.max[0], bounds.max[1], bounds.max[2]}};
}

void Description::Describe(const ModelPtr& model) {
  info.kind = EBX_ASSET_MODEL;
  info.description = text.Copy(model->description());
  info.version_tag = model->version_tag();
  ModelPose pose;
  Animator().Pose(ModelInstance(model), pose);
  SetBounds(PosedBounds(*model, pose.bones));

  const auto part_name = [&](std::uint32_t part) {
    return part != kNoIndex ? model->parts()[part].name : std::string_view();
  };
  for (const Part& part : model->parts()) Add(EBX_PART, part.name, {}, part_name(part.parent));
  for (const Locator& locator : model->locators())
    Add(EBX_LOCATOR, locator.name, {}, part_name(locator.part));
  for (const Clip& clip : model->clips()) {
    ebx_item& item = Add(EBX_CLIP, clip.name);
    item.value = clip.length;
    item.loops = clip.loop == LoopMode::kLoop;
    item.automatic = clip.automatic;
  }
  for (const Setting& setting : model->settings())
    SetRange(setting, Add(EBX_SETTING, setting.name, setting.help));
  for (const Skin& skin : model->skins()) Add(EBX_SKIN, skin.name);
  for (const Layer& layer : model->layers()) Add(EBX_LAYER, layer.name);
  for (const Material& material : model->materials())
    Add(EBX_MATERIAL, material.name, material.tag);
  for (const Attachment& attachment : model->attachments())
    Add(EBX_ATTACHMENT, attachment.name, {}, part_name(attachment.part));
  for (const NamedOffset& entry : model->map_tex())
    std::ranges::copy(entry.offset, Add(EBX_MAP_TEX, entry.name).uv);
}

void Description::Describe(const Effect& effect) {
  info.kind = EBX_ASSET_EFFECT;
  info.description = text.Copy(effect.description());
  info.tick_rate = effect.tick_rate();
  info.is_2d = effect.is_2d();
  SetBounds(effect.predicted_bounds().value_or(Bounds()));
  for (const EffectParam& param : effect.params())
    SetRange(param, Add(EBX_SETTING, param.name, param.help));
  for (const EmitterInfo& emitter : effect.emitters())
    Add(EBX_EMITTER, emitter.name, emitter.layer).value =
        static_cast<float>(emitter.expected_particles);
}

}  // namespace emberbox::capi
