#include "document/document.h"

#include <QUndoStack>
#include <algorithm>
#include <utility>

#include "document/content.h"
#include "document/edit_command.h"
#include "document/inheritance.h"
#include "document/references.h"
#include "document/rewrite.h"
#include "document/storage.h"
#include "document/strings.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/file_overlay.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/image_cache.h"
#include "emberbox/internal/text.h"

namespace emberbox::editor {

namespace fs = std::filesystem;
using converters::FileIdentity;

namespace {

/// Turns lines and columns into offsets, forwards only, so that many take one pass.
class TextWalker {
 public:
  explicit TextWalker(std::string_view text) : text_(text) {}

  std::uint32_t WalkTo(const Diagnostic& problem) {
    while (at_ < text_.size() && place_ < std::pair(problem.line, problem.column)) {
      const char c = text_[at_++];
      const bool ends_line = c == '\n' || (c == '\r' && !text_.substr(at_).starts_with('\n'));
      place_ =
          ends_line ? std::pair(place_.first + 1, 1) : std::pair(place_.first, place_.second + 1);
      while (at_ < text_.size() && (text_[at_] & 0xC0) == 0x80) ++at_;
    }
    return at_;
  }

 private:
  std::string_view text_;
  std::uint32_t at_ = 0;
  std::pair<int, int> place_{1, 1};
};

}  // namespace

JsonPath SubjectOf(const JsonPath& path) {
  const std::string_view top = path.key(0);
  const std::string_view list = path.key(2);
  const bool in_list = list == "boxes" || list == "meshes" || list == "locators";
  if ((top == "parts" || top == "layers") && in_list && path.size() >= 4) return path.First(4);
  const bool has_form = top == "parts" || top == "emitters" || top == "skinBoxes" ||
                        top == "animations" || top == "effects" || top == "layers" ||
                        top == "materials";
  return path.First(has_form && path.size() >= 2 ? 2 : 0);
}

Document::Document(Location location, LoadOptions options, std::optional<Draft> draft)
    : options_(std::move(options)), history_(std::make_unique<QUndoStack>()) {
  // A large file is loaded on another thread, which all of its objects then leave together.
  history_->setParent(this);
  playback_.setParent(this);
  // So that an edit decodes no texture again.
  if (!options_.images) options_.images = std::make_shared<ImageCache>();
  storage_ = std::make_unique<Storage>(*this, std::move(location));
  storage_->Load(std::move(draft));
}

Document::~Document() = default;

const Location& Document::location() const { return storage_->location(); }
AssetKind Document::kind() const {
  if (content_->parsed() || asset() == nullptr) return definition().kind();
  return asset()->model ? AssetKind::kModel : AssetKind::kEffect;
}
std::string_view Document::text() const { return content_->text(); }
const Definition& Document::definition() const { return content_->definition(); }
bool Document::editable() const { return content_->parsed() && storage_->has_text(); }
bool Document::modified() const { return storage_->modified(); }

QString Document::title() const {
  const QString file = FromPath(location().path.filename());
  return location().entry.empty() ? file : QString("%1 (%2)").arg(FromUtf8(location().entry), file);
}

std::optional<fs::path> Document::FileOf(const JsonPath& reference) const {
  const std::string& name = Get(reference).string();
  const auto& bases = definition().bases();
  const bool embedded =
      bases && bases->embedded.contains(name) && definition().FindOwn(reference) == nullptr;
  if (name.empty() || name.starts_with(kShippedPrefix) || embedded) return std::nullopt;
  const fs::path file = Resolve(name, content_->path().parent_path(), load_options());
  const std::string extension = ToLower(PathToUtf8(file.extension()));
  const bool paintable = extension == ".png" && !IsShipped(file, options_);
  const bool is_image = extension == ".png" || extension == ".jpg" || extension == ".jpeg" ||
                        extension == ".tga" || extension == ".bmp" || extension == ".gif";
  const bool painted_here = content_->unsaved_images().contains(file);
  return paintable || painted_here || !is_image ? std::optional(file) : std::nullopt;
}

std::string Document::ReferenceTo(const fs::path& file) const {
  // A new image beside a shipped sample leaves with it when that is saved elsewhere.
  const fs::path folder = FileIdentity(content_->path().parent_path());
  if (FileIdentity(file).parent_path() == folder) return PathToUtf8(file.filename());
  return Reference(file, folder, options_);
}

fs::path Document::FreeImagePath(std::string_view label) const {
  std::string stem = converters::NameOfFile(content_->path());
  if (!label.empty()) stem.append("_").append(converters::SafeWord(label));
  std::error_code ignored;
  for (int number = 1;; ++number) {
    const std::string name = stem + (number > 1 ? '-' + std::to_string(number) : "") + ".png";
    fs::path file = FileIdentity(content_->path().parent_path() / PathFromUtf8(name));
    if (!fs::exists(file, ignored) && !load_options().overlay->images.contains(file)) return file;
  }
}

TexturePtr Document::Image(const fs::path& file) const {
  return content_->Image(FileIdentity(file));
}

bool Document::Change(const QString& label, const std::function<void(Edit&)>& change, DragId drag) {
  if (!editable()) {
    Q_EMIT Refused(storage_->has_text()
                       ? tr("The source has a syntax error. Fix or undo it first.")
                       : tr("This file cannot be edited in place. Save a copy first."));
    return false;
  }
  Edit edit(definition());
  change(edit);
  if (edit.blocked() && !edit.refusal_) {
    edit.Refuse(tr("%1 comes from the file that this one extends, and can only be changed there.")
                    .arg(FromUtf8(edit.blocked()->ToString())));
  }
  if (edit.refusal_) {
    Q_EMIT Refused(*edit.refusal_);
    return false;
  }
  return Push(label, Rewrite(text(), definition().own(), edit.own()), edit.images_,
              std::move(edit.selection_), drag);
}

bool Document::Set(const JsonPath& path, Json value, DragId drag) {
  const format::Field* field = definition().Describe(path).field;
  const QString name = field != nullptr ? FromUtf8(field->Title()).toLower() : tr("value");
  return Change(
      tr("Change %1").arg(name), [&](Edit& edit) { edit.Set(path, std::move(value)); }, drag);
}

bool Document::SetText(std::string text, const QString& label, DragId drag) {
  return storage_->has_text() && Push(label, std::move(text), {}, {}, drag);
}

bool Document::Push(const QString& label, const std::optional<std::string>& text,
                    const Images& images, std::optional<Selection> selection, DragId drag) {
  if (updating_) return false;  // A widget that is being refreshed has nothing new to say.
  auto command = std::make_unique<EditCommand>(*this, label, text, images, selection, drag);
  if (command->empty()) {
    if (selection) Select(std::move(*selection));
    return false;
  }
  history_->push(command.release());
  return true;
}

void Document::CancelDrag(DragId drag) {
  const auto* last = static_cast<const EditCommand*>(history_->command(history_->index() - 1));
  if (last == nullptr || drag == kNoDrag || last->drag() != drag) return;
  history_->undo();
  // The stack deletes an obsolete command instead of redoing it.
  const_cast<EditCommand*>(last)->setObsolete(true);
  history_->redo();
}

void Document::Update(bool definition_changed, std::span<const fs::path> images,
                      const Selection* selection) {
  const bool was_updating = std::exchange(updating_, true);
  if (definition_changed) content_->LoadBases(load_options(), false);
  const bool compiled = Compile();
  Selection kept = selection != nullptr ? *selection : selection_;
  if (storage_->has_text()) {
    std::erase_if(kept,
                  [this](const JsonPath& path) { return !definition().Has(SubjectOf(path)); });
  }
  const bool reselected = SetSelection(std::move(kept));
  if (compiled) {
    Play();
    Q_EMIT AssetChanged();
  }
  if (definition_changed) Q_EMIT DefinitionChanged();
  for (const fs::path& file : images) Q_EMIT ImageChanged(file);
  if (reselected) Q_EMIT SelectionChanged();
  Q_EMIT ProblemsChanged();
  Q_EMIT StatusChanged();
  updating_ = was_updating;
}

bool Document::Compile() {
  diagnostics_ = {};
  problem_places_.reset();
  converters::OpenedAsset opened =
      storage_->reads_file()
          ? converters::OpenFile(location().path, location().entry, load_options(), diagnostics_)
          : converters::OpenText(text(), content_->path(), load_options(), diagnostics_);
  if (dependencies_ != opened.dependencies) {
    dependencies_ = opened.dependencies;
    identities_.reset();
    storage_->Watch(dependencies_);
  }
  if (!opened.asset) return false;
  opened_ = std::move(opened);
  return true;
}

void Document::Play() {
  const bool first = playback_.player() == nullptr;
  std::optional<Asset> patched;
  if (preview_patch_ && editable()) {
    Definition changed = definition();
    preview_patch_(changed);
    Diagnostics ignored;
    patched = converters::OpenText(WriteJsonLine(changed.own()), content_->path(), load_options(),
                                   ignored)
                  .asset;
  }
  playback_.SetAsset(patched.value_or(*opened_.asset));
  if (first && playback_.player() != nullptr) camera_ = DefaultCamera(*playback_.player());
  if (first) FrameAll();
}

void Document::SetPreviewPatch(std::function<void(Definition&)> patch) {
  preview_patch_ = std::move(patch);
  if (asset() != nullptr) Play();
}

void Document::Reload() {
  content_->LoadBases(load_options(), true);
  Update(true);
}

std::optional<std::uint32_t> Document::OffsetOf(const Diagnostic& problem) const {
  if (problem.line == 0 || storage_->reads_file() || problem.file != PathToUtf8(content_->path()))
    return std::nullopt;
  return TextWalker(text()).WalkTo(problem);
}

const Diagnostic* Document::ProblemAt(const JsonPath& path) const {
  if (!problem_places_) {
    problem_places_.emplace();
    const std::string file = PathToUtf8(content_->path());
    for (const Diagnostic& problem : problems()) {
      if (editable() && problem.line > 0 && problem.file == file)
        problem_places_->emplace_back(JsonPath(), &problem);
    }
    std::ranges::stable_sort(*problem_places_, {}, [](const auto& entry) {
      return std::pair(entry.second->line, entry.second->column);
    });
    TextWalker walker(text());
    for (auto& [place, problem] : *problem_places_)
      place = definition().PathAt(walker.WalkTo(*problem));
  }
  const Diagnostic* worst = nullptr;
  for (const auto& [place, problem] : *problem_places_) {
    if (place.StartsWith(path) && (worst == nullptr || problem->severity > worst->severity))
      worst = problem;
  }
  return worst;
}

LoadOptions Document::load_options() const {
  auto files = std::make_shared<FileOverlay>();
  if (neighbours_) neighbours_(*files);
  for (const auto& [file, image] : content_->unsaved_images()) files->images[file] = image;
  LoadOptions options = options_;
  options.overlay = std::move(files);
  return options;
}

void Document::SetNeighbours(std::function<void(FileOverlay&)> collect) {
  neighbours_ = std::move(collect);
}

void Document::CollectUnsaved(FileOverlay& files) const {
  for (const auto& [file, image] : content_->unsaved_images()) files.images[file] = image;
  if (storage_->is_ours() && (storage_->is_new() || storage_->text_modified())) {
    files.texts[FileIdentity(location().path)] = text();
  }
}

bool Document::DependsOn(const fs::path& file) const {
  if (!identities_) {
    identities_.emplace();
    for (const fs::path& dependency : dependencies_)
      identities_->push_back(FileIdentity(dependency));
  }
  return std::ranges::count(*identities_, FileIdentity(file)) > 0;
}

JsonPath Document::current() const { return selection_.empty() ? JsonPath() : selection_.back(); }

std::uint32_t Document::selected_part() const {
  const JsonPath path = current();
  if (asset() == nullptr || !asset()->model || path.key(0) != "parts" || path.size() < 2)
    return kNoIndex;
  if (const auto part = asset()->model->FindPart(path.key(1))) return *part;
  const std::span<const Part> parts = asset()->model->parts();
  const auto copy = std::ranges::find_if(
      parts, [&](const Part& part) { return definition().WrittenName(part.name) == path.key(1); });
  return copy != parts.end() ? static_cast<std::uint32_t>(copy - parts.begin()) : kNoIndex;
}

bool Document::SetSelection(Selection selection) {
  return std::exchange(selection_, std::move(selection)) != selection_;
}

void Document::Select(Selection selection) {
  if (SetSelection(std::move(selection))) Q_EMIT SelectionChanged();
}

void Document::Reveal(const JsonPath& path) {
  const JsonPath subject = SubjectOf(path);
  Select(subject.empty() ? Selection() : Selection{subject});
  Q_EMIT Revealed(path);
}

}  // namespace emberbox::editor
