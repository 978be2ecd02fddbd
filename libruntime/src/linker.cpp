#include "linker.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "emberbox/animator.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/model_io.h"
#include "emberbox/internal/text.h"

namespace emberbox {
namespace {

float ReachOf(const ModelPtr& model) {
  ModelPose pose;
  Animator().Pose(ModelInstance(model), pose);
  const Bounds bounds = PosedBounds(*model, pose.bones);
  float squared = 0;
  for (std::size_t axis = 0; axis < 3 && !bounds.empty(); ++axis) {
    const float furthest = std::max(-bounds.min[axis], bounds.max[axis]);
    squared += furthest * furthest;
  }
  return std::sqrt(squared);
}

}  // namespace

Asset Linker::Compile(Json definition, AssetKind kind) {
  if (kind == AssetKind::kEffect) {
    return {.effect = CompileEffect(std::move(definition), context_, [&](const Json& reference) {
              const ModelPtr model = Link(reference, AssetKind::kModel).model;
              if (model == nullptr) return LinkedModel();
              if (!model->attachments().empty()) {
                context_.diagnostics().Warning(
                    reference.span(), "as a particle, a model does not play its own effects");
              }
              return LinkedModel{model, ReachOf(model)};
            })};
  }
  return {.model = CompileModel(std::move(definition), context_, [&](const Json& reference) {
            LinkedEffect linked{Link(reference, AssetKind::kEffect).effect};
            if (linked.effect == nullptr) return linked;
            for (const EffectParam& param : linked.effect->params())
              linked.params.push_back(param.name);
            return linked;
          })};
}

Asset Linker::Link(const Json& reference, AssetKind kind) {
  const bool is_model = kind == AssetKind::kModel;
  const auto fail = [&](std::string_view why) {
    context_.diagnostics().Error(
        reference.span(), fmt::format("cannot use the {} {}: {}", is_model ? "model" : "effect",
                                      Quote(reference.string()), why));
    return Asset();
  };
  const std::optional<std::filesystem::path> path =
      context_.Find(reference, is_model ? kShippedModel : kShippedEffect);
  if (!path) return fail("it cannot be found");
  std::error_code ignored;
  const auto [file, is_new] =
      files_.try_emplace({std::filesystem::weakly_canonical(*path, ignored), kind});
  if (!is_new && !file->second) return fail("that would be circular");
  if (is_new) {
    file->second.emplace();
    if (depth_ == kMaxDepth)
      return fail(fmt::format("models and effects nest at most {} deep", kMaxDepth));
    std::optional<Json> definition = context_.ReadDefinition(*path);
    if (!definition) return fail("it has errors");
    if (KindOfDefinition(*definition).value_or(kind) != kind)
      return fail(is_model ? "it is an effect" : "it is a model");
    file->second.reset();
    ++depth_;
    file->second = Compile(std::move(*definition), kind);
    --depth_;
  }
  return file->second->model || file->second->effect ? *file->second : fail("it has errors");
}

}  // namespace emberbox
