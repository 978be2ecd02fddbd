#include "compile/definition.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "compile/builtins.h"
#include "compile/merge.h"
#include "emberbox/internal/color.h"

#include "emberbox/internal/files.h"
#include "emberbox/internal/molang.h"
#include "emberbox/internal/text.h"
#include "slots.h"

namespace emberbox::fx {
namespace {

constexpr int kFormatVersion = 1;

bool CheckName(const JsonMember& member, const SystemDefinition& system, Diagnostics& diagnostics) {
  const std::string name = ToLower(member.key);
  const char* problem = nullptr;
  if (!molang::IsName(name)) {
    problem = "expressions can only name letters, digits, dots and underscores";
  } else if (IsBuiltin(name)) {
    problem = "that is a built-in variable";
  } else if (system.params.contains(name) || system.curves.contains(name)) {
    problem = "a param or curve has it already, and letter case does not count";
  }
  if (problem != nullptr) {
    diagnostics.Error(member.key_span,
                      fmt::format("cannot use the name {}: {}", Quote(member.key), problem));
  }
  return problem == nullptr;
}

void DeclareParam(const JsonMember& member, SystemDefinition& system, Diagnostics& diagnostics) {
  const Json& value = member.value.is_object() ? member.value["default"] : member.value;
  stored::ParamT param;
  param.name = member.key;
  param.help = member.value["help"].string();
  param.initial = value.is_bool() ? static_cast<float>(value.boolean()) : value.real();
  param.min = member.value["min"].real(std::numeric_limits<float>::lowest());
  param.max = member.value["max"].real(std::numeric_limits<float>::max());
  param.declared = true;
  if (param.initial < param.min || param.initial > param.max) {
    diagnostics.Error(member.value.span(),
                      fmt::format("the default of {} is outside its range", Quote(member.key)));
  }
  system.AddParam(std::move(param));
}

void DeclareColors(const JsonMember& member, SystemDefinition& system, Diagnostics& diagnostics) {
  const bool is_list = member.value.is_array();
  const std::span<const Json> colors = is_list ? member.value.items() : std::span(&member.value, 1);
  system.colors[member.key] = {static_cast<std::uint32_t>(system.out.colors.size()),
                               static_cast<std::uint32_t>(colors.size())};
  for (std::size_t i = 0; i < colors.size(); ++i) {
    const std::optional<Vec4> color = ParseHexColor(colors[i].string());
    if (!color) {
      diagnostics.Error(colors[i].span(),
                        Quote(colors[i].string()) + " is not #rrggbb or #rrggbbaa");
    }
    system.AddColor(is_list ? fmt::format("{}.{}", member.key, i) : member.key,
                    color.value_or(Vec4{}));
  }
}

void DeclareNames(SystemDefinition& system, Diagnostics& diagnostics) {
  const Json& json = system.json;
  for (const JsonMember& member : json["params"].members()) {
    if (CheckName(member, system, diagnostics)) DeclareParam(member, system, diagnostics);
  }
  for (const JsonMember& member : json["curves"].members()) {
    if (CheckName(member, system, diagnostics)) system.curves[ToLower(member.key)] = &member.value;
  }
  for (const JsonMember& member : json["colors"].members()) {
    DeclareColors(member, system, diagnostics);
  }
  for (const JsonMember& member : json["events"].members()) {
    system.events[member.key] = &member.value;
  }
  for (const Json& emitter : json["emitters"].items()) {
    system.emitters.emplace(emitter["name"].string(), system.emitters.size());
  }
  system.arguments.resize(json["emitters"].items().size());
}

std::filesystem::path Identity(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(path, ignored);
}

}  // namespace

format::Record SystemDefinition::record() const { return {json, EffectFormat()}; }

std::uint32_t SystemDefinition::AddParam(stored::ParamT param) {
  const auto index = static_cast<std::uint32_t>(out.params.size());
  params[ToLower(param.name)] = index;
  out.params.push_back(std::make_unique<stored::ParamT>(std::move(param)));
  return index;
}

void SystemDefinition::AddColor(std::string name, const Vec4& color) {
  stored::ColorT& entry = *out.colors.emplace_back(std::make_unique<stored::ColorT>());
  entry.name = std::move(name);
  entry.rgba.assign(color.begin(), color.end());
}

void VisitActions(const Json& action, const SystemDefinition& system,
                  const std::function<void(const Json&)>& visit) {
  std::set<const Json*> followed;
  std::vector<const Json*> pending{&action};
  while (!pending.empty()) {
    const Json& next = *pending.back();
    pending.pop_back();
    if (next.is_string()) {
      const auto named = system.events.find(next.string());
      if (named != system.events.end() && followed.insert(named->second).second) {
        pending.push_back(named->second);
      }
      continue;
    }
    visit(next);
    for (const char* list : {"choose", "sequence"}) {
      for (const Json& inner : next[list].items()) pending.push_back(&inner);
    }
  }
}

bool EffectDefinition::Load(Json root) {
  if (const Source* source = root.span().source) files_[Identity(source->path())] = 0;
  if (!AddSystem(std::move(root), "")) return false;
  // Linking appends the children that it finds, so iterators would not last.
  for (std::size_t linked = 0; linked != systems_.size();) LinkActions(systems_[linked++]);
  return true;
}

bool EffectDefinition::AddSystem(Json root, std::string name) {
  Json merged = FlattenEffect(std::move(root), *context_);
  if (merged.is_null()) return false;
  emitter_count_ += std::max<std::size_t>(merged["emitters"].items().size(), 1);
  if (emitter_count_ > kMaxEmitters) {
    diagnostics().Error(
        merged.span(),
        fmt::format("an effect and its children have at most {} emitters", kMaxEmitters));
    return false;
  }
  SystemDefinition& system = systems_.emplace_back();
  system.json = std::move(merged);
  system.out.name = std::move(name);
  system.out.tick_rate = system.record()["tickRate"].real();
  DeclareNames(system, diagnostics());
  return true;
}

void EffectDefinition::LinkActions(SystemDefinition& system) {
  const auto link = [&](const Json& action) {
    if (action.Has("effect")) return LoadChild(action["effect"]);
    const auto target = system.emitters.find(action["emit"].string());
    if (target == system.emitters.end()) return;
    for (const JsonMember& argument : action["params"].members()) {
      system.arguments[target->second].insert(ToLower(argument.key));
    }
  };
  for (const Json& emitter : system.json["emitters"].items()) {
    for (const Json& event : emitter["events"].items()) VisitActions(event["do"], system, link);
  }
}

void EffectDefinition::LoadChild(const Json& reference) {
  const std::optional<std::filesystem::path> path = context_->Find(reference, kShippedEffect);
  if (!path) {
    diagnostics().Error(reference.span(),
                        "child effect " + Quote(reference.string()) + " cannot be found");
    return;
  }
  const auto [file, is_new] = files_.try_emplace(Identity(*path));
  if (is_new) {
    const auto index = static_cast<std::uint32_t>(systems_.size());
    const std::string name = PathToUtf8(path->filename());
    std::optional<Json> child = context_->ReadDefinition(*path);
    if (child && AddSystem(std::move(*child), name.substr(0, name.find('.', 1)))) {
      file->second = index;
    }
  }
  if (file->second) {
    children_[&reference] = *file->second;
  } else {
    diagnostics().Error(reference.span(),
                        "child effect " + Quote(reference.string()) + " has errors");
  }
}

std::optional<std::uint32_t> EffectDefinition::FindChild(const Json& reference) const {
  const auto found = children_.find(&reference);
  return found != children_.end() ? std::optional(found->second) : std::nullopt;
}

void EffectDefinition::AddModel(const Json& reference, stored::LookT& look) {
  if (!linker_) return diagnostics().Error(reference.span(), "models cannot be loaded here");
  const LinkedModel linked = linker_(reference);
  look.model =
      static_cast<std::uint32_t>(std::ranges::find(models_, linked.model) - models_.begin());
  look.model_reach = linked.reach;
  if (look.model == models_.size()) models_.push_back(linked.model);
}

std::uint32_t EffectDefinition::AddTexture(const Json& reference) {
  TexturePtr texture = context_->LoadTexture(reference);
  const auto index =
      static_cast<std::uint32_t>(std::ranges::find(textures_, texture) - textures_.begin());
  if (index == textures_.size()) textures_.push_back(std::move(texture));
  return index;
}

}  // namespace emberbox::fx

namespace emberbox {

Json FlattenEffect(Json definition, LoadContext& context) {
  std::vector<Json> chain =
      context.ReadChain(std::move(definition), EffectFormat(), kShippedEffect, fx::kFormatVersion);
  return chain.empty() ? Json() : fx::MergeChain(std::move(chain), context.diagnostics());
}

std::vector<std::string> EffectBuiltinNames() { return fx::BuiltinNames(); }

bool IsEffectBuiltin(std::string_view name) { return fx::IsBuiltin(name); }

}  // namespace emberbox
