// Files of tables and packets. The runtime's Translation makes the effect from either.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "emberbox/internal/files.h"
#include "emberbox/internal/luanti_translation.h"
#include "emberbox/internal/spelling.h"
#include "emberbox/internal/text.h"
#include "luanti/luanti.h"
#include "luanti/script.h"
#include "luanti/table_reader.h"

namespace emberbox::luanti {
namespace {

namespace fs = std::filesystem;
using Use = ScriptTable::Use;

/// Looks beside the file, where a mod keeps its textures, and in the search folders.
std::optional<Media> FindMedia(const Json& name, LoadContext& context) {
  const fs::path folder = name.span().source->path().parent_path();
  std::string file = name.string();
  if (file.find('.') == std::string::npos) file += ".png";
  constexpr std::array kPlaces{"", "textures/", "../textures/", "../../textures/"};
  auto place = std::ranges::find_if(kPlaces, [&](const char* prefix) {
    std::error_code error;
    return fs::is_regular_file(folder / PathFromUtf8(prefix + file), error);
  });
  if (place == kPlaces.end()) {
    place = std::ranges::find_if(kPlaces, [&](const char* prefix) {
      return FindIgnoringCase(folder, PathFromUtf8(prefix + file)).has_value();
    });
  }
  std::string reference = place != kPlaces.end() ? *place + file : file;
  const std::optional<fs::path> path = context.Find(Json(reference).At(name.span()), {});
  std::optional<Bytes> bytes = path ? context.ReadBytes(*path) : std::nullopt;
  if (!bytes) return std::nullopt;
  return Media{std::move(reference), std::move(*bytes)};
}

Translation StartTranslation(LoadContext& context) {
  return {context, [&context](const Json& name) { return FindMedia(name, context); },
          Translation::Use::kFile};
}

/// A list of tables stands for its items. `assumed` is for those that no call says the use of.
std::optional<Json> TranslateTables(std::span<const ScriptTable> tables, Use assumed,
                                    const Span& place, LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics();
  Translation translation = StartTranslation(context);
  std::vector<Particle> particles;
  const Json* first_particle = nullptr;
  const auto add = [&](const Json& table, Use use) {
    const std::size_t errors = diagnostics.error_count();
    if (use == Use::kParticle || (use == Use::kReturned && IsParticleTable(table))) {
      Particle particle = ReadParticleTable(table, diagnostics);
      if (diagnostics.error_count() != errors) return;
      particles.push_back(std::move(particle));
      if (first_particle == nullptr) first_particle = &table;
    } else {
      const Spawner spawner = ReadSpawnerTable(table, diagnostics);
      if (diagnostics.error_count() == errors) translation.AddSpawner(spawner, table);
    }
  };
  const std::size_t errors = diagnostics.error_count();
  for (const auto& [use, table] : tables) {
    const bool is_list = use == Use::kReturned && !table.items().empty();
    for (const Json& one : is_list ? table.items() : std::span(&table, 1)) {
      add(one, use == Use::kReturned ? assumed : use);
    }
  }
  if (first_particle != nullptr) translation.AddParticles(particles, *first_particle);
  if (diagnostics.error_count() != errors) return std::nullopt;
  return std::move(translation).Finish(place);
}

std::optional<Json> ReadScript(const fs::path& path, Use assumed, LoadContext& context) {
  const std::optional<Bytes> bytes = context.ReadBytes(path);
  if (!bytes) return std::nullopt;
  const Source& source = context.AddSource(path, AsText(*bytes));
  const std::optional<std::vector<ScriptTable>> tables = RunScript(source, context.diagnostics());
  if (!tables) return std::nullopt;
  if (!tables->empty()) return TranslateTables(*tables, assumed, {&source}, context);
  context.diagnostics().Add(FileError(path,
                                      "the script returns no table, and does not call "
                                      "add_particlespawner or add_particle as it runs"));
  return std::nullopt;
}

std::optional<Json> ReadJson(const fs::path& path, Use assumed, LoadContext& context) {
  std::optional<Json> json = context.ReadJson(path, DuplicateKeys::kAllow);
  if (!json) return std::nullopt;
  const ScriptTable table{Use::kReturned, std::move(*json)};
  return TranslateTables({&table, 1}, assumed, table.table.span(), context);
}

bool IsBatch(ByteView bytes) {
  return bytes.size() >= 8 && AsText(bytes).substr(4, 4) == "\x28\xb5\x2f\xfd";
}

/// False after an error. The runtime's readers know nothing of files, so `problems` name none.
bool TranslatePacket(ByteView bytes, Use use, const Json& packet, Translation& translation,
                     Diagnostics& problems) {
  if (bytes.empty()) {
    problems.Error({}, "the packet is empty");
  } else if (IsBatch(bytes)) {
    if (const auto batch = ReadParticleBatch(bytes, problems))
      translation.AddParticles(*batch, packet);
  } else if (use == Use::kParticle) {
    if (const auto one = ReadParticle(bytes, problems))
      translation.AddParticles({&*one, 1}, packet);
  } else if (bytes.size() == sizeof(Spawner::id)) {
    problems.Warning({}, fmt::format("four bytes are a packet that deletes spawner {}, which "
                                     "leaves nothing to play",
                                     ReadDelete(bytes, problems).value_or(0)));
  } else if (const auto spawner = ReadSpawner(bytes, 0, problems)) {
    translation.AddSpawner(*spawner, packet);
  }
  return problems.error_count() == 0;
}

std::optional<Json> ReadAs(const fs::path& path, Use use, LoadContext& context) {
  const std::string extension = ToLower(PathToUtf8(path.extension()));
  if (extension == ".lua") return ReadScript(path, use, context);
  if (extension == ".json") return ReadJson(path, use, context);
  const std::optional<Bytes> bytes = context.ReadBytes(path);
  if (!bytes) return std::nullopt;
  const Json packet = Json().At({&context.AddSource(path, "")});
  Translation translation = StartTranslation(context);
  Diagnostics problems;
  const bool read = TranslatePacket(*bytes, use, packet, translation, problems);
  for (Diagnostic problem : problems.all()) {
    problem.file = PathToUtf8(path);
    context.diagnostics().Add(std::move(problem));
  }
  return read ? std::optional(std::move(translation).Finish(packet.span())) : std::nullopt;
}

}  // namespace

bool IsParticleScript(const fs::path& path) {
  const Result<Bytes> bytes = ReadFile(path);
  if (!bytes) return true;  // Reading it says why not.
  Diagnostics ignored;
  const Source source(path, AsText(*bytes), ignored);
  const std::string_view text = source.text();
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (has(".register_")) return false;  // A mod, whose calls wait for something to happen.
  const bool only_a_table = has("return") && has("texture") && !has("function");
  return has("add_particle") || has("exptime") || has("expirationtime") || only_a_table;
}

std::optional<Json> ReadScriptFile(const fs::path& path, LoadContext& context) {
  const bool is_json = ToLower(PathToUtf8(path.extension())) == ".json";
  return (is_json ? ReadJson : ReadScript)(path, Use::kReturned, context);
}

std::optional<Json> ReadJsonFile(const fs::path& path, LoadContext& context) {
  return ReadJson(path, Use::kReturned, context);
}

std::optional<Json> ReadSpawnerFile(const fs::path& path, LoadContext& context) {
  return ReadAs(path, Use::kSpawner, context);
}

std::optional<Json> ReadParticleFile(const fs::path& path, LoadContext& context) {
  return ReadAs(path, Use::kParticle, context);
}

}  // namespace emberbox::luanti
