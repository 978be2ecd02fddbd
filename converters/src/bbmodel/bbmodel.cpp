#include "bbmodel/bbmodel.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <initializer_list>

#include "bbmodel/animations.h"
#include "bbmodel/lz.h"
#include "bbmodel/materials.h"
#include "bbmodel/outliner.h"
#include "bbmodel/project.h"
#include "bedrock/attachments.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"
#include "import/molang_check.h"

namespace emberbox::converters::bbmodel {
namespace {

constexpr int kNewestMajorVersion = 5;

bool IsOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

const Json& VersionField(const Json& meta) {
  return meta.Has("format_version") ? meta["format_version"] : meta["format"];
}

/// "4.10" is newer than "4.5".
std::pair<int, int> ParseVersion(const Json& value) {
  const std::string text = value.is_number() ? WriteJsonLine(value) : value.string();
  const char* const end = text.data() + text.size();
  std::pair<int, int> version{0, 0};
  const char* dot = std::from_chars(text.data(), end, version.first).ptr;
  if (dot != end) std::from_chars(dot + 1, end, version.second);
  return version;
}

std::optional<Json> Parse(const std::filesystem::path& path, LoadContext& context) {
  const std::optional<Bytes> bytes = context.ReadBytes(path);
  if (!bytes) return std::nullopt;
  const Source* source = &context.AddSource(path, AsText(*bytes));
  if (source->text().starts_with(kLzMark)) {
    const Result<std::string> text = Decompress(source->text().substr(kLzMark.size()));
    if (!text) {
      context.diagnostics().Error({source},
                                  "cannot expand this compressed project: " + text.error());
      return std::nullopt;
    }
    source = &context.AddSource(path, *text);
  }
  return ParseJson(*source, DuplicateKeys::kAllow, context.diagnostics());
}

void WarnOfProjectLoss(const Project& project) {
  const Json& root = project.root;
  if (project.version.first > kNewestMajorVersion) {
    project.Warning(VersionField(root["meta"]),
                    fmt::format("this project is newer than Blockbench {}, and is read as if it "
                                "were not",
                                kNewestMajorVersion));
  }
  if (!root["display"].members().empty()) {
    project.Warning(root["display"],
                    "display settings (in hand, on head, in the GUI) are left out");
  }
  if (!root["animation_controllers"].items().empty()) {
    project.Warning(root["animation_controllers"], "animation controllers are left out");
  }
  if (!root["overrides"].items().empty()) {
    project.Warning(root["overrides"], "item overrides are left out");
  }
  if (!root["parent"].string().empty()) {
    project.Warning(root["parent"],
                    fmt::format("the parent model {} is left out", Quote(root["parent"].string())));
  }
}

/// A project of the skin editor may hold only the name of one of Blockbench's own models.
bool CheckHasGeometry(const Project& project) {
  const Json& preset = project.root["skin_model"];
  if (preset.is_null() || !project.root["elements"].items().empty()) return true;
  project.context.diagnostics().Error(
      preset.span(),
      fmt::format("this skin project holds no geometry, only the name of Blockbench's model {}; "
                  "convert it there to a Generic Model first",
                  Quote(preset.string())));
  return false;
}

}  // namespace

Project::Project(const Json& content, LoadContext& load_context)
    : root(content), context(load_context), read(load_context.diagnostics()) {
  const Json& meta = root["meta"];
  elements = read.List(root, root.Has("elements") ? "elements" : "cubes");
  version = ParseVersion(VersionField(meta));
  format = read.Text(meta, "model_format");
  if (format.empty() && meta["bone_rig"].boolean()) format = "bedrock_old";
  box_uv = read.Flag(meta, "box_uv");
  single_texture = IsOneOf(format, {"bedrock", "bedrock_old", "modded_entity", "skin"});
  own_uv_sizes =
      !single_texture && !IsOneOf(format, {"java_block", "bedrock_block", "optifine_part",
                                           "animated_entity_model", "geckolib_model"});
  resolution = {read.Number(root["resolution"], "width", 16),
                read.Number(root["resolution"], "height", 16)};
}

void Project::Warning(const Json& place, std::string message) const {
  context.diagnostics().Warning(place.span(), std::move(message));
}

bool Recognize(const Json& content) {
  const Json& meta = content["meta"];
  return meta.Has("model_format") ||
         (meta.is_object() &&
          (content.Has("outliner") || content.Has("elements") || content.Has("cubes")));
}

std::optional<Json> Read(const std::filesystem::path& path, LoadContext& context) {
  Diagnostics& diagnostics = context.diagnostics();
  const std::size_t errors = diagnostics.error_count();
  const std::optional<Json> content = Parse(path, context);
  if (!content) return std::nullopt;
  if (!Recognize(*content)) {
    diagnostics.Error(content->span(),
                      "this is not a Blockbench project, which has \"meta\" and \"elements\"");
    return std::nullopt;
  }
  const Project project(*content, context);
  if (!CheckHasGeometry(project)) return std::nullopt;
  WarnOfProjectLoss(project);

  Materials materials(project);
  NodeNames names;
  Json parts = ImportOutliner(project, materials, names);
  Json animations = ImportAnimations(project, names);

  Json model = ObjectAt(*content);
  model.Set("version", 1);
  materials.WriteTo(model);
  model.Set("parts", std::move(parts));
  if (!animations.members().empty()) model.Set("animations", std::move(animations));
  CheckChannels(model, diagnostics);
  bedrock::AttachParticles(ParticleFiles(project), model, context);
  return Finish(std::move(model), errors, diagnostics);
}

}  // namespace emberbox::converters::bbmodel
