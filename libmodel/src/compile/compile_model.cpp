#include <fmt/core.h>

#include <system_error>
#include <utility>

#include "compile/build.h"
#include "compile/motion.h"
#include "emberbox/internal/exact_math.h"
#include "emberbox/internal/model_io.h"
#include "storage.h"

namespace emberbox {
namespace {

using namespace model;

constexpr int kMaxCarryDepth = 8;

bool Read(Build& build, Unit& unit, Json definition) {
  std::vector<Json> chain = build.context.ReadChain(std::move(definition), ModelFormat(),
                                                    kShippedModel, kModelFileVersion);
  if (chain.empty()) return false;
  unit.definition = MergeChain(std::move(chain), build.diagnostics);
  return true;
}

bool ReadCarried(Build& build, Unit& unit) {
  const Json& reference = (*unit.locator)["model"];
  const auto fail = [&](std::string_view why) {
    build.Refuse(reference.span(),
                 fmt::format("cannot carry {}: {}", Quote(reference.string()), why));
    return false;
  };
  const auto path = build.context.Find(reference, kShippedModel);
  if (!path) return fail("it cannot be found");
  unit.path = *path;
  int depth = 0;
  for (const Unit* outer = unit.carrier.unit; outer != nullptr; outer = outer->carrier.unit) {
    std::error_code error;
    if (std::filesystem::equivalent(outer->path, *path, error))
      return fail("that would be circular");
    ++depth;
  }
  if (depth > kMaxCarryDepth) return fail(fmt::format("at most {} can be stacked", kMaxCarryDepth));
  std::optional<Json> definition = build.context.ReadDefinition(*path);
  if (!definition || !Read(build, unit, std::move(*definition))) return fail("it has errors");
  return build.Repeat(unit.definition.fields);
}

void ReadHeader(Build& build, Unit& unit) {
  const Record file = unit.file();
  Header& header = build.tables.header;
  header.description = build.AddText(file["description"].string());
  header.version_tag = file["modelVersion"].integer();
  header.tick_rate = file["tickRate"].real();
  header.anim_overrides = ReadOverrides(build, file["animOverrides"], unit.site());
  header.always_overrides = ReadOverrides(build, file["alwaysOverrides"], unit.site());
}

/// Gives everything its name and index, so that any later step can refer to anything.
void Declare(Build& build, Unit& unit) {
  unit.allowed = ReadAllowed(unit.file()["allow"], build.diagnostics);
  LoadMainTexture(build, unit);
  DeclareSymbols(build, unit);
  if (!unit.carried()) ReadHeader(build, unit);
  DeclareMaterials(build, unit);
  DeclareLayers(build, unit);
  ExpandParts(build, unit);
}

void Compile(Build& build) {
  const Span& place = build.units[0].definition.fields.span();
  CompileRestPose(build);
  CompileUpdate(build);
  CompileClips(build);
  Formulas finish(build, Formulas::Mode::kRows);
  FinishMaterials(build, finish);
  CompileAttachments(build, finish);
  FinishPose(build, finish);
  build.tables.header.finish = finish.Finish(place);
  build.tables.header.rest = build.rest.Finish(place);
  CompileShapes(build);
  CompileSkins(build);
  FinishSettings(build);
}

}  // namespace

bool model::RunBuild(Build& build, Json definition) {
  const std::size_t errors = build.diagnostics.error_count();
  const Span place = definition.span();
  Unit& root = build.units.emplace_back();
  if (place.source != nullptr) root.path = place.source->path();
  if (!Read(build, root, std::move(definition))) return false;
  Declare(build, root);
  // Declaring a unit adds those that it carries.
  for (std::size_t i = 1; i < build.units.size() && !build.refused; ++i) {
    if (ReadCarried(build, build.units[i])) Declare(build, build.units[i]);
  }
  if (!build.refused) Compile(build);
  return build.diagnostics.error_count() == errors;
}

ModelPtr CompileModel(Json definition, LoadContext& context, const EffectLinker& linker) {
  const StandardFloatMode float_mode;
  const Span place = definition.span();
  Build build(context);
  build.linker = linker;
  if (!RunBuild(build, std::move(definition))) return nullptr;

  Result<ModelPtr> opened = OpenModel(WriteTables(std::exchange(build.tables, {}), build.programs),
                                      std::move(build.textures), std::move(build.effects));
  if (!opened) {
    context.diagnostics().Error(place, std::move(opened.error()));
    return nullptr;
  }
  std::vector<bool> textured;
  textured.reserve(build.materials.size());
  for (const Record& material : build.materials) textured.push_back(material["textured"].boolean());
  LintShapes(*opened, build.shapes, textured, context.diagnostics());
  return *opened;
}

}  // namespace emberbox
