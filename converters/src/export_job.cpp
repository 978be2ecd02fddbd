#include "export_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "emberbox/converters/names.h"
#include "emberbox/internal/text.h"
#include "origin.h"

namespace emberbox::converters {

namespace fs = std::filesystem;

Bytes ToBytes(std::string_view text) { return {text.begin(), text.end()}; }

ExportJob::ExportJob(const OpenedAsset& opened, fs::path path, const ExportOptions& options,
                     Diagnostics& diagnostics)
    : opened_(opened),
      path_(std::move(path)),
      options_(options),
      diagnostics_(diagnostics),
      inputs_(opened.dependencies),
      used_{ToLower(PathToUtf8(path_.filename()))} {
  if (!inputs_.CheckOutput(path_, diagnostics_)) return;
  if (const Result<Bytes> previous = ReadFile(path_)) previous_text_ = AsText(*previous);
}

void ExportJob::Error(std::string message) {
  diagnostics_.Add(FileError(opened_.path, std::move(message)));
}

void ExportJob::Warning(std::string message) {
  diagnostics_.Add({.severity = Severity::kWarning,
                    .file = PathToUtf8(opened_.path),
                    .message = std::move(message)});
}

std::optional<Player> ExportJob::Pose(const std::string& clip, double time) {
  PlayerOptions options = options_.player;
  options.clip = clip;
  std::optional<Player> player = MakePlayer(opened_, options, diagnostics_);
  if (player) player->Seek(time);
  return player;
}

std::optional<outline::Outline> ExportJob::Outline(const ModelInstance& like) {
  Diagnostics ignored;  // Opening the asset has reported all of these.
  LoadContext context(opened_.origin->options, ignored, ImportDefinition);
  std::optional<outline::Outline> made;
  if (std::optional<Json> definition = opened_.origin->Read(context)) {
    made = outline::MakeOutline(std::move(*definition), like, context);
  }
  const auto is_there = [&](const Attachment& attachment) {
    return made->effects.contains(std::string(attachment.name));
  };
  if (made && std::ranges::all_of(like.model()->attachments(), is_there)) return made;
  Error("it changed while it was being converted");
  return std::nullopt;
}

void ExportJob::WarnOfMeshOptions() {
  const PlayerOptions& player = options_.player;
  if (!player.clip.empty() || !player.settings.empty() || player.seed != 0 || options_.time != 0 ||
      options_.duration != 0 || options_.scale != 1 || options_.face_minus_z || options_.skinned) {
    Warning(
        "poses, settings, scale and facing apply only to glTF and OBJ, so it is written as it is");
  }
}

std::string ExportJob::Candidate(std::string_view label, std::string_view extension,
                                 int number) const {
  std::string name = SafeWord(NameOfFile(path_));
  if (!label.empty()) name += "." + SafeWord(label);
  if (number > 1) name += fmt::format("-{}", number);
  return name.append(extension);
}

fs::path ExportJob::Beside(const std::string& name) const {
  return path_.parent_path() / PathFromUtf8(name);
}

bool ExportJob::IsFree(const std::string& name) const {
  std::error_code error;
  return !fs::exists(fs::symlink_status(Beside(name), error));
}

bool ExportJob::WasNamed(const std::string& name) const {
  const std::string stem = name.substr(0, name.rfind('.'));  // As Bedrock names a texture.
  const bool named = previous_text_.find('/' + stem + '"') != std::string::npos ||
                     previous_text_.find('"' + name + '"') != std::string::npos ||
                     previous_text_.find(' ' + name + '\n') != std::string::npos;
  return named && !inputs_.Contains(Beside(name));
}

std::string ExportJob::Attach(std::string_view label, std::string_view extension, Bytes bytes) {
  for (int number = 1;; ++number) {
    std::string name = Candidate(label, extension, number);
    if (used_.contains(ToLower(name))) continue;
    const bool ours = IsFree(name) || WasNamed(name);
    if (!ours && ReadFile(Beside(name)) != bytes) continue;
    used_.insert(ToLower(name));
    if (ours) Fill(name, std::move(bytes));
    return name;
  }
}

std::string ExportJob::Reserve(std::string_view label, std::string_view extension,
                               std::string_view signature) {
  for (int number = 1;; ++number) {
    std::string name = Candidate(label, extension, number);
    if (used_.contains(ToLower(name))) continue;
    if (!IsFree(name)) {
      const Result<Bytes> previous = ReadFile(Beside(name));
      if (!previous) continue;
      const bool is_signed = !signature.empty() && AsText(*previous).starts_with(signature);
      if (!is_signed && !WasNamed(name)) continue;
      previous_text_ += AsText(*previous);
    }
    used_.insert(ToLower(name));
    return name;
  }
}

fs::path ExportJob::Sibling(std::string_view extension) const {
  return Beside(NameOfFile(path_).append(extension));
}

void ExportJob::AttachSibling(std::string_view extension, Bytes bytes) {
  const fs::path path = Sibling(extension);
  const std::string name = PathToUtf8(path.filename());
  if (IsFree(name) || (!IsFree(file_name()) && !inputs_.Contains(path))) {
    return Fill(name, std::move(bytes));
  }
  if (ReadFile(path) == bytes) return;
  Warning(fmt::format("{} is in the way, so {} is written, which tools will not find by themselves",
                      Quote(name), Quote(Attach("", extension, std::move(bytes)))));
}

void ExportJob::Fill(const std::string& name, Bytes bytes) {
  attachments_.push_back({Beside(name), std::move(bytes)});
}

std::vector<OutputFile> ExportJob::TakeFiles() {
  attachments_.push_back({path_, std::move(content_)});
  return std::move(attachments_);
}

}  // namespace emberbox::converters
