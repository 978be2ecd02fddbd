// Decides which files an effect becomes, and puts each together.

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <tuple>
#include <utility>

#include "bedrock_particle/bedrock_particle.h"
#include "bedrock_particle/copy.h"
#include "bedrock_particle/import.h"
#include "bedrock_particle/part.h"
#include "bedrock_particle/particle_format.h"
#include "bedrock_particle/variables.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/text.h"
#include "export_job.h"
#include "origin.h"
#include "weather_export.h"

namespace emberbox::converters::bedrock_particle {
namespace {

namespace fs = std::filesystem;
using Object = Json::Object;
using Role = PartKey::Role;

constexpr std::size_t kMostFiles = 1024;
/// How each file that we write begins.
constexpr std::string_view kSignature = R"({
  "format_version": "1.10.0",
  "particle_effect": {
    "description": {
      "identifier": "emberbox:)";

std::string IdentifierOfFile(const std::string& name) {
  return "emberbox:" + ToLower(SafeWord(NameOfFile(PathFromUtf8(name))));
}

std::string Join(std::string first, const std::string& second, std::string_view between) {
  return first.empty() || second.empty() ? first + second : first.append(between).append(second);
}

Json Flatten(Json definition, LoadContext& context, ExportJob& job) {
  return WithoutWeather(FlattenEffect(std::move(definition), context), "Bedrock",
                        job.diagnostics());
}

/// Bedrock has no field for a particle's birth, but works out its lifetime just then.
void WriteLifetime(Part& part, const std::string& birth) {
  const Worksheet& sheet = part.values.sheet();
  const Json lifetime = sheet.Write(part.lifetime);
  const std::string before = Join(
      birth, std::string(Trim(sheet.KeptIn(Json::Array{part.components, part.events, lifetime}))),
      " ");
  part["particle_lifetime_expression"].Set(
      "max_lifetime", before.empty() ? lifetime
                                     : sheet.WriteScript(fmt::format("{} return {};", before,
                                                                     part.lifetime.text())));
}

void WriteVariables(Part& part) {
  const Fields vars = part.emitter.Child("vars");
  const auto set = [&](const char* component, const char* field, const std::string& script) {
    if (!script.empty()) part[component].Set(field, part.values.sheet().WriteScript(script));
  };
  const std::string start = part.values.Script(vars["emitterStart"], When::kEmitter);
  const std::string step = part.values.Script(vars["emitterStep"], When::kEmitter);
  set("emitter_initialization", "creation_expression", start);
  set("emitter_initialization", "per_update_expression", step);
  set("particle_initialization", "per_update_expression",
      part.values.Script(vars["step"], When::kStep));
  set("particle_initialization", "per_render_expression",
      part.values.Script(vars["draw"], When::kStep));
  WriteLifetime(part, part.values.Script(vars["birth"], When::kOnce));

  // A param is a variable that keeps the value that the game or an event has given it.
  std::string defaults;
  for (const std::string& name : VariablesIn(Json::Array{part.components, part.events})) {
    const auto param = part.key.system->params.find(name);
    if (param == part.key.system->params.end()) continue;
    defaults = Join(std::move(defaults),
                    fmt::format("v.{0} = v.{0} ?? {1};", name, Term(param->second).text()), " ");
  }
  set("emitter_initialization", "creation_expression", Join(defaults, start, " "));
}

class Writer final : public Conversion {
 public:
  Writer(ExportJob& job, LoadContext& context)
      : job_(job), context_(context), ledger_(job.diagnostics()) {}

  void Write(const Json& root) {
    files_[FileIdentity(job_.opened().path)] = &root;
    const System& system = AddSystem(root, {}, "");
    const PartKey entry = EntryOf(system);
    names_[Order(entry)] = job_.file_name();
    waiting_.push_back(entry);
    WriteWaiting();
    // An emitter that no event feeds is there for the game.
    for (std::size_t i = 0; i < root["emitters"].items().size(); ++i) {
      if (written_.contains(&root["emitters"][i])) continue;
      Identifier({&system, Role::kManual, i});
      WriteWaiting();
    }
    if (names_.size() > 1 && !system.params.empty()) {
      ledger_.Lose(root["params"], "params that several emitters share",
                   "what the game sets reaches only the first file");
    }
    ledger_.ReportUntaken();
  }

  std::string Identifier(const PartKey& key) override {
    std::string& name = names_[Order(key)];
    if (name.empty()) {
      name = job_.Reserve(Label(key), ".particle.json", kSignature);
      waiting_.push_back(key);
    }
    return IdentifierOfFile(name);
  }

  const System* Child(const Json& reference, const std::map<std::string, double>& params) override {
    const std::optional<fs::path> path = context_.Find(reference, kShippedEffect);
    if (!path) return Changed();
    const Json*& file = files_[FileIdentity(*path)];
    if (file == nullptr) {
      std::optional<Json> definition = context_.ReadDefinition(*path);
      if (!definition) return Changed();
      file = &children_.emplace_back(Flatten(std::move(*definition), context_, job_));
    }
    return &AddSystem(*file, params, NameOfFile(*path));
  }

  std::string TexturePath(const Texture& texture) override {
    Bytes png = EncodePng(texture);
    std::string& name = textures_[png];
    if (name.empty()) {
      name = job_.Attach(textures_.size() == 1 ? "" : texture.name, ".png", std::move(png));
    }
    return PathOfTexture(name);
  }

  LoadContext& context() override { return context_; }

 private:
  static std::tuple<const System*, Role, std::size_t, std::size_t> Order(const PartKey& key) {
    return {key.system, key.role, key.emitter, key.burst};
  }

  const System* Changed() {
    job_.Error("it changed while it was being converted");
    return nullptr;
  }

  const System& AddSystem(const Json& file, std::map<std::string, double> params,
                          std::string label) {
    for (const JsonMember& param : file["params"].members()) {
      const Json& value = param.value.is_object() ? param.value["default"] : param.value;
      params.try_emplace(ToLower(param.key),
                         value.is_bool() ? static_cast<double>(value.boolean()) : value.number());
    }
    ledger_.Open(file, "Effect")
        .Skip({"version", "extends", "description", "tickRate", "dimensions", "params", "curves",
               "colors", "events", "emitters", "preview"});
    return systems_.try_emplace({&file, params}, System{&file, params, std::move(label)})
        .first->second;
  }

  static std::string Label(const PartKey& key) {
    const System& system = *key.system;
    if (!system.label.empty() && Order(key) == Order(EntryOf(system))) return system.label;
    std::string emitter =
        Join(system.label, (*system.json)["emitters"][key.emitter]["name"].string(), ".");
    if (key.role == Role::kBurst || key.role == Role::kRepeater) {
      return fmt::format("{}.burst{}", emitter, key.burst + 1);
    }
    return emitter;
  }

  void WriteWaiting() {
    for (; !waiting_.empty(); waiting_.pop_front()) {
      if (names_.size() > kMostFiles) {
        waiting_.clear();
        return job_.Error(fmt::format("it would become more than {} particle files", kMostFiles));
      }
      const std::string name = names_[Order(waiting_.front())];
      Bytes bytes = ToBytes(WriteJson(MakeFile(waiting_.front(), IdentifierOfFile(name))));
      if (name == job_.file_name()) {
        job_.SetContent(std::move(bytes));
      } else {
        job_.Fill(name, std::move(bytes));
      }
    }
  }

  Json MakeFile(PartKey key, const std::string& identifier) {
    const Json none;
    const Json& emitter =
        key.role == Role::kLauncher ? none : (*key.system->json)["emitters"][key.emitter];
    written_.insert(&emitter);
    Part part{*this, key, ledger_.Open(emitter, "Emitter"), {*key.system, emitter, ledger_}};
    part.emitter.Skip({"name", "remove"});
    part.render =
        Object{{"material", "particles_alpha"}, {"texture", "textures/particle/particles"}};
    if (key.role == Role::kLauncher) {
      WriteLauncher(part);
    } else {
      WriteBirth(part);
      WriteSchedule(part);
      WriteMotion(part);
      WriteLook(part);
      WriteEvents(part);
    }
    WriteVariables(part);
    std::ranges::sort(part.components.MutableMembers(), {}, &JsonMember::key);

    Json effect;
    effect.Set("description",
               Object{{"identifier", identifier}, {"basic_render_parameters", part.render}});
    SetUnlessEmpty(effect, "curves", part.values.sheet().Finish(part.components, part.events));
    SetUnlessEmpty(effect, "events", std::move(part.events));
    effect.Set("components", std::move(part.components));
    return Object{{"format_version", "1.10.0"}, {"particle_effect", std::move(effect)}};
  }

  ExportJob& job_;
  LoadContext& context_;
  Ledger ledger_;
  std::deque<Json> children_;
  std::map<fs::path, const Json*> files_;
  std::map<std::pair<const Json*, std::map<std::string, double>>, System> systems_;
  std::map<decltype(Order({})), std::string> names_;
  std::deque<PartKey> waiting_;
  std::set<const Json*> written_;  // Emitters.
  std::map<Bytes, std::string> textures_;
};

}  // namespace

Json& Part::operator[](std::string_view name) {
  const std::string full = std::string(kNamespace).append(name);
  if (!components.Has(full)) components.Set(full, Object());
  return *components.Find(full);
}

void Part::Set(std::string_view component, std::string_view field, const Term& value) {
  if (!value.Is(0)) (*this)[component].Set(field, values.sheet().Write(value));
}

void Write(ExportJob& job) {
  const Origin* origin = job.opened().origin.get();
  if (origin == nullptr) {
    return job.Error("a pack holds compiled assets, which cannot be made editable again");
  }
  Diagnostics ignored;  // Opening the asset has reported all of these.
  LoadContext context(origin->options, ignored, ImportDefinition);
  if (origin->source.format->write == Write && !origin->text) return CopyParticles(job, context);
  std::optional<Json> definition = origin->Read(context);
  const Json root = definition ? Flatten(std::move(*definition), context, job) : Json();
  if (root.is_null()) return job.Error("it changed while it was being converted");
  Writer(job, context).Write(root);
}

}  // namespace emberbox::converters::bedrock_particle
