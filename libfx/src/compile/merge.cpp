#include "compile/merge.h"

#include <fmt/core.h>

#include <map>
#include <set>
#include <string>
#include <utility>

#include "emberbox/internal/text.h"

namespace emberbox::fx {
namespace {

/// Lays the members of `changes` over `base`. `merge` gets those that both have.
template <typename Merge>
void Overlay(Json& base, Json changes, const Merge& merge) {
  base.set_span(changes.span());
  Json::Object& members = base.MutableMembers();
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < members.size(); ++i) places[members[i].key] = i;
  for (JsonMember& change : changes.MutableMembers()) {
    if (const auto place = places.find(change.key); place != places.end()) {
      merge(change.key, members[place->second].value, std::move(change.value));
    } else {
      members.push_back(std::move(change));
    }
  }
}

void Replace(const std::string& /*key*/, Json& base, Json change) { base = std::move(change); }

void MergeParam(const std::string& /*name*/, Json& base, Json change) {
  if (!base.is_object()) base = Json::Object{{"default", base}};
  if (!change.is_object()) change = Json(Json::Object{{"default", change}}).At(change.span());
  Overlay(base, std::move(change), Replace);
}

void MergeModule(const std::string& key, Json& base, Json change) {
  // Another type of shape has other fields, so the old ones go.
  const bool new_shape = key == "shape" && change.Has("type") && change["type"] != base["type"];
  if (change.is_object() && !new_shape) return Overlay(base, std::move(change), Replace);
  base = std::move(change);
}

void MergeEmitters(Json::Array& merged, Json::Array changes, Diagnostics& diagnostics) {
  std::map<std::string, std::size_t> places;
  std::vector<std::string> inherited;
  for (const Json& emitter : merged) {
    places[emitter["name"].string()] = inherited.size();
    inherited.push_back(emitter["name"].string());
  }
  std::set<std::string> seen;
  for (Json& change : changes) {
    if (!change.Has("name")) {
      change.Set("name", Json(fmt::format("emitter{}", merged.size())).At(change.span()));
    }
    const Json& name = change["name"];
    if (!seen.insert(name.string()).second) {
      diagnostics.Error(name.span(), "there is already an emitter named " + Quote(name.string()));
    } else if (const auto place = places.find(name.string()); place != places.end()) {
      Overlay(merged[place->second], std::move(change), MergeModule);
    } else if (change["remove"].boolean()) {
      diagnostics.Warning(name.span(), "no base has an emitter " + Quote(name.string()) +
                                           " to remove" + DidYouMean(name.string(), inherited));
    } else {
      merged.push_back(std::move(change));
    }
  }
  std::erase_if(merged, [](const Json& emitter) { return emitter["remove"].boolean(); });
}

}  // namespace

Json MergeChain(std::vector<Json> chain, Diagnostics& diagnostics) {
  Json merged;
  Json::Array emitters;
  for (Json& file : chain) {
    if (Json* own = file.Find("emitters")) {
      MergeEmitters(emitters, std::move(own->MutableItems()), diagnostics);
    }
    Overlay(merged, std::move(file), [](const std::string& key, Json& base, Json change) {
      if (!change.is_object()) return Replace(key, base, std::move(change));
      Overlay(base, std::move(change), key == "params" ? MergeParam : Replace);
    });
  }
  merged.Set("emitters", std::move(emitters));
  for (Json& emitter : merged.Find("emitters")->MutableItems()) {
    const Json& enabled = emitter["collide"]["enabled"];
    if (enabled.is_number() && enabled.number() == 0)
      emitter.Erase("collide");  // So it costs nothing.
  }
  return merged;
}

}  // namespace emberbox::fx
