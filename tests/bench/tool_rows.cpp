// Opening packs, converting and packing, each beside its yardstick; and how the costs grow.

#include "tool_rows.h"

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cstdio>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "emberbox/model_instance.h"
#include "emberbox/pack.h"
#include "tool_runs.h"

namespace emberbox::bench {
namespace {

namespace fs = std::filesystem;

const fs::path kSamples = EMBERBOX_SAMPLES;

void WriteSkin(const Scratch& scratch) {
  std::string rgba(std::size_t{4} * 64 * 64, 0);
  for (std::size_t i = 0; i < rgba.size(); ++i) rgba[i] = static_cast<char>(i * i / 7 | 0xc0);
  stbi_write_png((scratch / "skin.png").c_str(), 64, 64, 4, rgba.data(), 0);
}

double MicrosecondsEach(int calls, const std::function<void()>& call) {
  const double start = CpuSeconds();
  for (int i = 0; i < calls; ++i) call();
  return (CpuSeconds() - start) * 1e6 / calls;
}

struct Image {
  int width = 0;
  int height = 0;
  std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> rgba{nullptr, stbi_image_free};

  explicit Image(std::string_view file) {
    int channels = 0;
    rgba.reset(stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                     static_cast<int>(file.size()), &width, &height, &channels, 4));
    if (!rgba) throw std::runtime_error("an image cannot be read\n");
  }
};

nlohmann::json Parse(const std::string& text) {
  return nlohmann::json::parse(text, nullptr, true, true);
}

/// Copies the catalogue into `folder` until that holds `count` assets or more. Every copy of a file
/// differs from the others, so none is stored once for all. Returns how many there are.
int WriteCatalogues(const Scratch& scratch, std::string_view folder, int count) {
  int assets = 0;
  for (int copy = 0; assets < count; ++copy) {
    for (const char* kind : {"models", "effects"}) {
      for (const fs::path& from : fs::recursive_directory_iterator(kSamples / kind)) {
        const std::string to =
            fmt::format("{}/{}/{}", folder, copy, from.lexically_relative(kSamples).string());
        if (from.extension() == ".png") {
          const Image image(ReadWhole(from));
          image.rgba.get()[0] ^= static_cast<stbi_uc>(copy);
          stbi_write_png(scratch.Write(to, "").c_str(), image.width, image.height, 4,
                         image.rgba.get(), 0);
        } else if (from.extension() == ".json") {
          std::string text = ReadWhole(from);
          constexpr std::string_view kKey = R"("description": ")";
          const std::size_t at = text.find(kKey);
          if (at != text.npos) text.insert(at + kKey.size(), std::to_string(copy));
          scratch.Write(to, text);
          ++assets;
        }
      }
    }
  }
  return assets;
}

double SecondsToReadAndParse(const fs::path& folder) {
  const double start = CpuSeconds();
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (path.extension() == ".png") static_cast<void>(Image(ReadWhole(path)));
    if (path.extension() == ".json") static_cast<void>(Parse(ReadWhole(path)));
  }
  return CpuSeconds() - start;
}

std::string WriteKeys(const Scratch& scratch, const std::string& name, int keys) {
  std::string text = R"({"parts": [{"name": "a", "boxes": [{"size": [2, 2, 2]}]}],
                         "animations": {"long": {"parts": {"a": {"rot": [)";
  for (int i = 0; i < keys; ++i) {
    text += fmt::format(R"({{"time": {}, "value": [{}, 0, 0]}},)", i / 100.0, i * 37 % 20);
  }
  return scratch.Write(name + ".model.json", text + "]}}}}}");
}

std::string WriteEmitters(const Scratch& scratch, const std::string& name, int emitters) {
  const nlohmann::json fountain = Parse(ReadWhole(EMBERBOX_DATA "/fountain.fx.json"));
  nlohmann::json effect = fountain;
  for (int i = 0; i < emitters; ++i) {
    effect["emitters"][i] = fountain["emitters"][0];
    effect["emitters"][i]["name"] = std::to_string(i);
  }
  return scratch.Write(name + ".fx.json", effect.dump());
}

/// Prints how many times the time and the memory grow from the first input to the second.
void PrintGrowth(std::string_view what, const std::array<std::string, 2>& inputs,
                 const std::string& format, const Scratch& scratch) {
  const std::array<std::function<CommandLine(const std::string&)>, 4> jobs{
      [&](const std::string& in) { return Emberbox({"check", in}); },
      [&](const std::string& in) { return Emberbox({"pack", in, "-o", in + ".ebpack"}); },
      [&](const std::string& in) { return Emberbox({"check", in + ".ebpack"}); },
      [&](const std::string& in) {
        return Emberbox({"convert", in, "--to", format, "-o", scratch / "out/"});
      }};
  // The same job on next to nothing, for the cost of starting.
  const std::string least =
      format == "fx" ? WriteEmitters(scratch, "least", 1) : WriteKeys(scratch, "least", 2);
  fmt::print("| {} |", what);
  for (const auto& job : jobs) {
    const std::array lines{job(least), job(inputs[0]), job(inputs[1])};
    std::array<ProcessCost, 3> costs;
    std::array<double, 3> memory{};
    // The shorter the job, the more its start's noise matters, and the more rounds it gets.
    int rounds = 0;
    for (; rounds < 3 || (rounds < 50 && rounds * costs[2].cpu < 1); ++rounds) {
      for (std::size_t i = 0; i < lines.size(); ++i) {
        costs[i].KeepBest(Run(lines[i]));
        memory[i] += PeakMiB(lines[i]);
      }
    }
    for (double& sum : memory) sum /= rounds;
    fmt::print(" {:.1f}× / {:.1f}× ({:.0f} ms, {:.0f} MiB) |",
               (costs[2].cpu - costs[0].cpu) / (costs[1].cpu - costs[0].cpu),
               (memory[2] - memory[0]) / (memory[1] - memory[0]), costs[2].cpu * 1e3, memory[2]);
    std::fflush(stdout);
  }
  fmt::print("\n");
}

}  // namespace

void RunOpenRow() {
  const Scratch scratch;
  WriteSkin(scratch);
  const std::string source = scratch.Write("model.model.json", ModelOfParts(30));
  Run(Emberbox({"pack", source, "-o", scratch / "x.ebpack"}));
  Run(Emberbox({"convert", source, "-o", scratch / "x.glb"}));
  const std::string pack = ReadWhole(scratch / "x.ebpack");
  const std::string glb = ReadWhole(scratch / "x.glb");
  const fs::path name = "x.ebpack";
  Assimp::Importer importer;
  double ours = 1e30;
  double theirs = 1e30;
  for (int round = 0; round < 25; ++round) {
    ours = std::min(ours, MicrosecondsEach(1000, [&] {
                      Diagnostics diagnostics;
                      const std::span bytes(reinterpret_cast<const std::uint8_t*>(pack.data()),
                                            pack.size());
                      const ModelInstance ready(Pack::Open(bytes, {}, name, diagnostics)
                                                    .value()
                                                    .Load("model", diagnostics)
                                                    .value()
                                                    .model);
                    }));
    theirs =
        std::min(theirs, MicrosecondsEach(20, [&] {
                   if (importer.ReadFileFromMemory(glb.data(), glb.size(), 0, "glb") == nullptr) {
                     throw std::runtime_error(importer.GetErrorString());
                   }
                 }));
  }
  fmt::print(
      "\n| Opening 30 boxes and their texture from memory | Pack, verified | Assimp, GLB | Ratio "
      "|\n"
      "|---|---|---|---|\n| µs | {:.1f} | {:.0f} | {:.0f}× |\n",
      ours, theirs, theirs / ours);
}

void RunConvertRow() {
  const Scratch scratch;
  WriteSkin(scratch);
  const std::string glb = scratch / "x.glb";
  const CommandLine line =
      Emberbox({"convert", scratch.Write("x.model.json", ModelOfParts(30)), "-o", glb});
  // Blender 3.4 uses a name that NumPy has dropped.
  const std::string script = fmt::format(
      "import bpy, numpy; numpy.bool = bool; bpy.ops.wm.read_factory_settings(use_empty=True); "
      "bpy.ops.import_scene.gltf(filepath='{}'); bpy.ops.export_scene.gltf(filepath='{}')",
      glb, scratch / "blender.glb");
  const std::array<std::pair<CommandLine, int>, 2> rivals{
      {{{"assimp", "export", glb, scratch / "assimp.glb", "-fglb2"}, 40},
       {{"blender", "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr", script},
        3}}};
  fmt::print(
      "\n| 30 boxes to GLB, as a process, beside | Emberbox, ms | Theirs, ms | Ratio |\n"
      "|---|---|---|---|\n");
  for (const auto& [rival, rounds] : rivals) {
    if (!IsInstalled(rival[0])) {
      fmt::print("| {} | | not installed | |\n", rival[0]);
      continue;
    }
    ProcessCost ours;
    ProcessCost theirs;
    for (int round = 0; round < rounds; ++round) {
      ours.KeepBest(Run(line));
      theirs.KeepBest(Run(rival));
    }
    fmt::print("| {} | {:.1f} | {:.1f} | {:.1f}× |\n", rival[0], ours.wall * 1e3, theirs.wall * 1e3,
               theirs.wall / ours.wall);
  }
}

void RunPackRow() {
  const Scratch scratch;
  const int assets = WriteCatalogues(scratch, "in", 2000);
  const CommandLine line = Emberbox({"pack", scratch / "in", "-o", scratch / "x.ebpack"});
  ProcessCost packing;
  double parsing = 1e30;
  for (int round = 0; round < 3; ++round) {
    packing.KeepBest(Run(line));
    parsing = std::min(parsing, SecondsToReadAndParse(scratch / "in"));
  }
  fmt::print(
      "\n| Assets, copies of the catalogue | Packing, CPU s | Reading with nlohmann and stb | "
      "Ratio "
      "| Peak MiB | Pack MiB |\n|---|---|---|---|---|---|\n"
      "| {} | {:.2f} | {:.2f} | {:.1f}× | {:.0f} | {} |\n",
      assets, packing.cpu, parsing, packing.cpu / parsing, PeakMiB(line),
      fs::file_size(scratch / "x.ebpack") >> 20);
}

void RunScalingRows() {
  const Scratch scratch;
  WriteSkin(scratch);
  fmt::print(
      "\nGrowth of CPU time / of peak memory for 10 times the input, less the cost of starting. In "
      "brackets,\nwhat the larger takes in all.\n\n"
      "| Input | Compile | Pack | Load the pack | Export |\n|---|---|---|---|---|\n");
  PrintGrowth("2,000 to 20,000 parts",
              {scratch.Write("parts1.model.json", ModelOfParts(2000)),
               scratch.Write("parts10.model.json", ModelOfParts(20'000))},
              "glb", scratch);
  PrintGrowth("20,000 to 200,000 keys",
              {WriteKeys(scratch, "keys1", 20'000), WriteKeys(scratch, "keys10", 200'000)}, "glb",
              scratch);
  PrintGrowth(
      "100 to 1,000 emitters",
      {WriteEmitters(scratch, "emitters1", 100), WriteEmitters(scratch, "emitters10", 1000)}, "fx",
      scratch);
  for (int i = 0; i < 2200; ++i) {
    WriteKeys(scratch, fmt::format("files{}/{}", i < 200 ? 1 : 10, i), 2 + i % 50);
  }
  PrintGrowth("200 to 2,000 files", {scratch / "files1", scratch / "files10"}, "glb", scratch);
}

}  // namespace emberbox::bench
