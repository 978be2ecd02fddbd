#include "asset_facts.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "emberbox/animator.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/effect_sprites.h"
#include "emberbox/internal/model_io.h"

namespace emberbox::cli {
namespace {

template <typename T, typename Describe>
Json ListOf(std::span<const T> items, const Describe& describe) {
  Json::Array list;
  list.reserve(items.size());
  for (const T& item : items) list.emplace_back(describe(item));
  return list;
}

template <typename T>
Json NamesOf(std::span<const T> items) {
  return ListOf(items, [](const T& item) { return Json(item.name); });
}

template <typename Enum, std::size_t N>
Json NameOf(Enum value, const std::array<const char*, N>& names) {
  return names.at(static_cast<std::size_t>(value));
}

Json BoundsFacts(const Bounds& bounds) {
  if (bounds.empty()) return {};
  return Json::Object{{"min", bounds.min}, {"max", bounds.max}};
}

/// For a model's Setting and an effect's param.
template <typename T>
Json SettingFacts(const T& setting) {
  Json out = Json::Object{{"name", setting.name}, {"default", setting.initial}};
  if (setting.min > std::numeric_limits<float>::lowest()) out.Set("min", setting.min);
  if (setting.max < std::numeric_limits<float>::max()) out.Set("max", setting.max);
  if (!setting.help.empty()) out.Set("help", setting.help);
  return out;
}

void AddSizes(std::span<const TexturePtr> textures, ByteView compiled, Json& facts) {
  std::size_t pixel_bytes = 0;
  facts.Set("textures", ListOf(textures, [&](const TexturePtr& texture) {
              pixel_bytes += texture->rgba.size();
              Json out = Json::Object{
                  {"name", texture->name}, {"width", texture->width}, {"height", texture->height}};
              if (texture->placeholder) out.Set("missing", true);
              return out;
            }));
  facts.Set("bytes", compiled.size());
  facts.Set("textureBytes", pixel_bytes);
}

Json MaterialFacts(const Material& material, const Model& model) {
  Json out = Json::Object{
      {"name", material.name},
      {"blend", NameOf(material.blend, std::array{"opaque", "cutout", "translucent", "additive"})}};
  if (material.texture != kNoIndex) out.Set("texture", model.textures()[material.texture]->name);
  if (material.emissive) out.Set("emissive", true);
  return out;
}

Json ClipFacts(const Clip& clip) {
  return Json::Object{{"name", clip.name},
                      {"length", clip.length},
                      {"loop", NameOf(clip.loop, std::array{"once", "hold", "loop"})},
                      {"auto", clip.automatic},
                      {"tracks", clip.tracks.size()},
                      {"events", clip.events.size()}};
}

void AddModel(const ModelPtr& pointer, Json& facts) {
  const Model& model = *pointer;
  ModelPose pose;
  Animator().Pose(ModelInstance(pointer), pose);
  const auto meshes = std::ranges::count(model.shapes(), ShapeKind::kMesh, &Shape::kind);
  facts.Set("kind", "model");
  facts.Set("description", model.description());
  facts.Set("parts", NamesOf(model.parts()));
  facts.Set("locators", NamesOf(model.locators()));
  facts.Set("boxes", std::ssize(model.shapes()) - meshes);
  facts.Set("meshes", meshes);
  facts.Set("vertices", model.vertices().size());
  facts.Set("triangles", model.indices().size() / 3);
  facts.Set("drawCalls", model.ranges().size());
  facts.Set("bounds", BoundsFacts(PosedBounds(*pose.model, pose.bones)));
  facts.Set("clips", ListOf(model.clips(), ClipFacts));
  facts.Set("params", Json::Array());
  facts.Set("inputs", Json::Array());
  for (const Setting& setting : model.settings()) {
    Json& out = facts.Find(setting.kind == SettingKind::kParam ? "params" : "inputs")
                    ->Push(SettingFacts(setting));
    if (setting.structural) out.Set("structural", true);
  }
  facts.Set("skins", NamesOf(model.skins()));
  facts.Set("layers", NamesOf(model.layers()));
  facts.Set("materials", ListOf(model.materials(), [&](const Material& material) {
              return MaterialFacts(material, model);
            }));
  AddSizes(model.textures(), ModelBytes(model), facts);
}

Json EmitterFacts(const EmitterInfo& emitter) {
  Json out = Json::Object{{"name", emitter.name},
                          {"modules", Json::Array(emitter.modules.begin(), emitter.modules.end())},
                          {"expectedParticles", emitter.expected_particles},
                          {"bytesPerParticle", emitter.bytes_per_particle},
                          {"stepInstructions", emitter.step_instructions},
                          {"drawInstructions", emitter.draw_instructions}};
  if (!emitter.layer.empty()) out.Set("layer", emitter.layer);
  return out;
}

void AddEffect(const Effect& effect, Json& facts) {
  std::size_t particles = 0;
  std::size_t bytes = 0;
  for (const EmitterInfo& emitter : effect.emitters()) {
    particles += emitter.expected_particles;
    bytes += emitter.expected_particles * emitter.bytes_per_particle;
  }
  facts.Set("kind", "effect");
  facts.Set("description", effect.description());
  facts.Set("tickRate", effect.tick_rate());
  facts.Set("emitters", ListOf(effect.emitters(), EmitterFacts));
  facts.Set("expectedParticles", particles);
  facts.Set("particleBytes", bytes);
  facts.Set("bounds", BoundsFacts(effect.predicted_bounds().value_or(Bounds())));
  facts.Set("params", ListOf(effect.params(), SettingFacts<EffectParam>));
  AddSizes(SourceImages(effect), EffectBytes(effect), facts);
}

}  // namespace

Json FactsOf(const Asset& asset) {
  Json facts;
  facts.Set("name", asset.name);
  if (asset.model) {
    AddModel(asset.model, facts);
  } else {
    AddEffect(*asset.effect, facts);
  }
  return facts;
}

}  // namespace emberbox::cli
