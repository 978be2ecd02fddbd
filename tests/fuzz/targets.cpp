#include "targets.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include "emberbox/converters/export.h"

#include "emberbox/internal/random.h"
#include "emberbox/luanti.h"
#include "exercise.h"
#include "pack_generated.h"

namespace emberbox::fuzz {

struct Recipe {
  std::string_view name;
  /// An input is read as each of these.
  std::vector<std::string_view> formats;
  /// What to export for seeds.
  std::vector<std::string_view> samples;
  /// Makes the file's bytes from an input, where they differ.
  std::string (*wrap)(std::string_view input) = nullptr;
};

namespace {

namespace fs = std::filesystem;

/// An effect with the expression in each of its kinds of program.
std::string InEffect(std::string_view expression) {
  return fmt::format(R"({{"version": 1, "params": {{"p": 2}}, "emitters": [{{"name": "a",
      "spawn": {{"rate": 40}}, "vars": {{"step": {0}}}, "init": {{"speed": {0}}},
      "look": {{"size": {0}}}}}]}})",
                     WriteJsonLine(expression));
}

/// Makes a pack's checksums right, so that the checks behind them are reached.
std::string Reseal(std::string_view input) {
  constexpr std::size_t kHeader = 32;
  std::string pack(input);
  if (pack.size() < kHeader + 8) return pack;
  const auto put = [](void* at, std::uint64_t value) { std::memcpy(at, &value, sizeof(value)); };
  std::uint32_t size = 0;
  std::memcpy(&size, &pack[12], sizeof(size));
  if (size > pack.size() - kHeader) return pack;
  auto* const directory = reinterpret_cast<std::uint8_t*>(&pack[kHeader]);
  flatbuffers::Verifier verifier(directory, size);
  const auto* sections = fb::pack::VerifyDirectoryBuffer(verifier)
                             ? fb::pack::GetDirectory(directory)->sections()
                             : nullptr;
  if (sections != nullptr) {
    std::size_t offset = kHeader + size;
    auto* entry = const_cast<std::uint8_t*>(sections->Data());
    for (std::uint32_t left = sections->size(); left > 0; --left) {
      fb::pack::Section section;
      std::memcpy(&section, entry, sizeof(section));
      const std::size_t padded = (std::size_t{section.stored_size()} + 15) / 16 * 16;
      if (padded > pack.size() - offset) break;
      put(entry, XXH3_64bits(&pack[offset], padded));
      offset += padded;
      entry += sizeof(section);
    }
  }
  put(&pack[16], pack.size());
  put(&pack[24], XXH3_64bits(directory, size));
  return pack;
}

const std::vector<Recipe>& Recipes() {
  static const std::vector<std::string_view> kModels{"tests/data/boar.model.json",
                                                     "tests/data/format1/lamp.model.json",
                                                     "samples/models/slime.model.json",
                                                     "samples/models/blaze.model.json",
                                                     "samples/models/ender_crystal.model.json",
                                                     "samples/models/chicken.model.json"};
  static const std::vector<std::string_view> kEffects{
      "tests/data/everything.fx.json",
      "tests/data/fountain.fx.json",
      "samples/effects/console/fireworks.fx.json",
      "samples/effects/console/tilecrack.fx.json",
      "samples/effects/showcase/sword_trail.fx.json",
      "samples/effects/showcase/storm.fx.json",
      "samples/effects/showcase/pickup.fx.json",
      "samples/effects/spawners/campfire.fx.json",
      "samples/effects/spawners/spell_charge.fx.json",
      "samples/effects/presets/explosion.fx.json"};
  static const std::vector<Recipe> kRecipes{
      {"model", {"model"}, kModels},
      {"fx", {"fx"}, kEffects},
      {"molang", {"fx"}, {}, InEffect},
      {"pack", {"ebpack"}, {kModels[0], kModels[1], kEffects[0], kEffects[1]}, Reseal},
      {"bbmodel", {"bbmodel"}, kModels},
      {"bedrock-model", {"geo", "animation"}, kModels},
      {"bedrock-particle", {"bedrock-particle"}, kEffects},
      {"luanti", {"luanti", "luanti-json"}, kEffects},
      {"packets", {}},
      {"jem", {"jem"}},
      {"java", {"java"}},
      {"skin", {"pck", "psm"}}};
  return kRecipes;
}

const Recipe& FindRecipe(std::string_view name) {
  const auto found = std::ranges::find(Recipes(), name, &Recipe::name);
  if (found == Recipes().end())
    throw std::invalid_argument(fmt::format("there is no target \"{}\"", name));
  return *found;
}

/// The first byte holds the command and the protocol. The rest is the packet, which comes twice.
bool ReceivePacket(std::string_view input, const fs::path& media, std::uint32_t choice) {
  using luanti::Command;
  constexpr std::array kCommands{Command::kSpawnParticle, Command::kAddSpawner,
                                 Command::kDeleteSpawner, Command::kSpawnParticleBatch};
  const ByteView bytes = AsBytes(input);
  if (bytes.empty()) return false;
  EffectWorld world;
  world.SetLimits(SmallWorld());
  luanti::Client client(world, {.protocol = bytes[0] >> 2, .folders = {media}});
  Diagnostics ignored;
  bool played = false;
  for (int time = 0; time < 2; ++time) {
    played = client.Receive(kCommands[bytes[0] & 3], bytes.subspan(1), ignored);
    world.Advance(0.25);
  }
  Draw(world, choice);
  return played;
}

}  // namespace

std::vector<std::string> Target::Names() {
  std::vector<std::string> names;
  for (const Recipe& recipe : Recipes()) names.emplace_back(recipe.name);
  return names;
}

Target::Target(std::string_view name)
    : recipe_(FindRecipe(name)), options_{.shipped = test::SourcePath("samples")} {
  fs::copy(test::SourcePath("tests/data/format1/skin.png"), folder_ / "a.png");
  fs::copy(test::SourcePath("samples/models/zombie.png"), folder_ / "input.png");
  for (const std::string_view sample : recipe_.samples) {
    Diagnostics diagnostics;
    const auto opened = converters::OpenFile(test::SourcePath(sample), "", options_, diagnostics);
    for (const std::string_view format_name : recipe_.formats) {
      const converters::FileFormat& format = *converters::FindFormat(format_name);
      const fs::path path = folder_ / (opened.asset.value().name + std::string(format.extension));
      if (format.writable() && ExportAsset(opened, path, {&format}, diagnostics))
        exported_.push_back(test::ReadText(path));
    }
  }
}

std::vector<std::string> Target::KeptInputs() const {
  const fs::path kept = test::SourcePath("tests/fuzz/inputs") / recipe_.name;
  if (!fs::exists(kept)) return {};
  std::vector<fs::path> paths(fs::directory_iterator(kept), {});
  std::ranges::sort(paths);
  std::vector<std::string> inputs(paths.size());
  std::ranges::transform(paths, inputs.begin(), test::ReadText);
  return inputs;
}

std::vector<std::string> Target::Seeds() const {
  std::vector<std::string> seeds = KeptInputs();
  seeds.insert(seeds.end(), exported_.begin(), exported_.end());
  return seeds;
}

converters::OpenedAsset Target::OpenAs(std::string_view format, std::string_view input) const {
  const converters::FileFormat* reader = converters::FindFormat(format);
  converters::AssetSource source{folder_ / ("input" + std::string(reader->extension)), "input",
                                 reader};
  const std::string bytes = recipe_.wrap != nullptr ? recipe_.wrap(input) : std::string(input);
  Diagnostics ignored;
  if (reader->is_pack()) {
    source.pack = Pack::Open(Bytes(bytes.begin(), bytes.end()), source.path, ignored);
    if (!source.pack || !source.pack->Verify(ignored) || source.pack->entries().empty()) return {};
    source.name = source.pack->entries().back().name;
    return OpenAsset(source, options_, ignored);
  }
  const fs::path path = source.path;
  std::ofstream(path, std::ios::binary) << bytes;
  if (format == "animation") {  // It needs a geometry to move.
    source = {folder_ / "boar.geo.json", "boar", converters::FindFormat("geo"), {}, {path}};
  }
  return OpenAsset(source, options_, ignored);
}

converters::OpenedAsset Target::Open(std::string_view input) const {
  return OpenAs(recipe_.formats.at(0), input);
}

bool Target::Run(std::string_view input) const {
  const std::uint32_t choice = random::HashName(input);
  if (recipe_.formats.empty()) return ReceivePacket(input, folder_.path(), choice);
  for (const std::string_view format : recipe_.formats) {
    const converters::OpenedAsset opened = OpenAs(format, input);
    if (!opened.asset) continue;
    Play(*opened.asset, choice);
    if (choice >> 30 == 0) Export(opened, folder_.path(), choice >> 16);  // It takes the longest.
    return true;
  }
  return false;
}

}  // namespace emberbox::fuzz
