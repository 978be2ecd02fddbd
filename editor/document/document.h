#pragma once

#include <QObject>
#include <QString>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <typeindex>
#include <vector>

#include "document/edit.h"
#include "document/playback.h"
#include "emberbox/converters/open.h"
#include "emberbox/framing.h"

class QUndoStack;

namespace emberbox::editor {

class Content;
class Storage;

/// Where an asset is: a file, and if that is a pack, its name in it.
struct Location {
  std::filesystem::path path;
  std::string entry;

  friend bool operator==(const Location&, const Location&) = default;
};

/// What a document holds that its files on disk do not.
struct Draft {
  std::string text;
  std::map<std::filesystem::path, TexturePtr> images;
};

/// The part, box, locator, emitter, clip or other thing with a form of its own that holds `path`.
[[nodiscard]] JsonPath SubjectOf(const JsonPath& path);

/// One open asset: its text and painted images, their history, what they compile to, and how it is
/// being looked at. It knows nothing of widgets.
class Document final : public QObject {
  Q_OBJECT

 public:
  /// A file that cannot be read still makes a document, with its problems and no asset. Another
  /// tool's file is edited as a text that extends it. With a `draft`, the file need not exist.
  Document(Location location, LoadOptions options, std::optional<Draft> draft = {});
  ~Document() override;

  [[nodiscard]] const Location& location() const;
  [[nodiscard]] QString title() const;
  [[nodiscard]] AssetKind kind() const;
  /// Saving, reloading and conflicts with the disk.
  [[nodiscard]] Storage& storage() const { return *storage_; }

  // What it holds.

  /// In UTF-8, whatever the file's encoding.
  [[nodiscard]] std::string_view text() const;
  /// While the text does not parse, as of the last time that it did. Lasts until the next change.
  [[nodiscard]] const Definition& definition() const;
  [[nodiscard]] const Json& Get(const JsonPath& path) const { return definition().Get(path); }
  [[nodiscard]] const Json& Value(const JsonPath& path) const { return definition().Value(path); }
  /// False for an asset in a pack, and while the text does not parse.
  [[nodiscard]] bool editable() const;

  /// The file that the path at `reference` names, whether or not it exists yet. Nothing for an
  /// image that cannot be painted in place: shipped, embedded in another tool's file, or not a PNG.
  [[nodiscard]] std::optional<std::filesystem::path> FileOf(const JsonPath& reference) const;
  /// How this document's text names a file.
  [[nodiscard]] std::string ReferenceTo(const std::filesystem::path& file) const;
  /// A PNG beside the document, named after it and `label`, that does not exist yet.
  [[nodiscard]] std::filesystem::path FreeImagePath(std::string_view label = {}) const;
  /// With any unsaved strokes. Null if it cannot be read.
  [[nodiscard]] TexturePtr Image(const std::filesystem::path& file) const;

  // Changing it. Each call is one step of undo, named by `label` ("Move part"), and has recompiled
  // and signalled when it returns. False if nothing changed.

  bool Change(const QString& label, const std::function<void(Edit&)>& change,
              DragId drag = kNoDrag);
  bool Set(const JsonPath& path, Json value, DragId drag = kNoDrag);
  bool SetText(std::string text, const QString& label, DragId drag = kNoDrag);
  bool Recover(const Draft& draft) {
    return Push(tr("Recover"), draft.text, draft.images, {}, kNoDrag);
  }
  [[nodiscard]] DragId NewDrag() { return ++last_drag_; }
  /// Takes back what the drag has done, leaving nothing to redo.
  void CancelDrag(DragId drag);
  [[nodiscard]] QUndoStack& history() const { return *history_; }
  [[nodiscard]] bool modified() const;

  // What it compiles to.

  /// While the files have an error, these two are as of the last time that they had none.
  [[nodiscard]] const Asset* asset() const { return opened_.asset ? &*opened_.asset : nullptr; }
  [[nodiscard]] const converters::OpenedAsset& opened() const { return opened_; }
  [[nodiscard]] std::span<const Diagnostic> problems() const { return diagnostics_.all(); }
  [[nodiscard]] bool has_errors() const { return diagnostics_.error_count() > 0; }
  /// Where in the text a problem is; nothing if it is in another file.
  [[nodiscard]] std::optional<std::uint32_t> OffsetOf(const Diagnostic& problem) const;
  /// The worst problem at or within `path`, or null.
  [[nodiscard]] const Diagnostic* ProblemAt(const JsonPath& path) const;
  /// What loads files as this document sees them, unsaved work included. Threads may use a copy.
  [[nodiscard]] LoadOptions load_options() const;
  /// Has playback() play the definition as `patch` changes it, as for solo and mute. The text,
  /// asset() and exports stay as they are. Empty for none.
  void SetPreviewPatch(std::function<void(Definition&)> patch);
  /// Reads its files again. Unsaved work stays.
  void Reload();
  /// The unsaved work of the other open documents, which it shows in place of their files.
  void SetNeighbours(std::function<void(FileOverlay&)> collect);
  /// Adds its own.
  void CollectUnsaved(FileOverlay& files) const;
  [[nodiscard]] bool DependsOn(const std::filesystem::path& file) const;

  // How it is being looked at. None of this is saved or undone.

  [[nodiscard]] Playback& playback() { return playback_; }
  [[nodiscard]] const Playback& playback() const { return playback_; }
  /// As Playback::SetClip, and frames the clip unless the user has placed the camera.
  void PlayClip(std::string clip);

  /// Places in the definition, which need not be written: {"parts", "head"}, {"parts", "head",
  /// "boxes", 0}, that with "faces", "front", {"emitters", "smoke"}, {"animations", "walk"}.
  [[nodiscard]] const Selection& selection() const { return selection_; }
  /// The last of them, or the empty path, which is the file as a whole.
  [[nodiscard]] JsonPath current() const;
  /// The compiled part that current() is in, or kNoIndex.
  [[nodiscard]] std::uint32_t selected_part() const;
  void Select(Selection selection);
  /// Selects the part, box, emitter or clip that holds `path`, and has the panels scroll to it.
  void Reveal(const JsonPath& path);

  /// A feature's own state for this document, such as what is hidden or locked; made on first use.
  template <typename T>
  [[nodiscard]] T& State() const {
    std::shared_ptr<void>& state = states_[typeid(T)];
    if (!state) state = std::make_shared<T>();
    return *static_cast<T*>(state.get());
  }

  [[nodiscard]] const OrbitCamera& camera() const { return camera_; }
  void SetCamera(const OrbitCamera& camera);
  /// Until SetCamera is next called, these keep the camera framed whatever the view's shape.
  void FrameAll();
  void FrameSelection();
  void LookFrom(double yaw, double pitch, bool orthographic);
  /// Width over height of the view.
  void SetAspect(double aspect);

 Q_SIGNALS:
  /// The text or a base changed, and with it definition(). Comes after AssetChanged, and also when
  /// there is an error. Not for a change of pixels alone.
  void DefinitionChanged();
  void ImageChanged(const std::filesystem::path& file);
  /// Follows every compile that succeeds.
  void AssetChanged();
  void ProblemsChanged();
  void SelectionChanged();
  void Revealed(const emberbox::editor::JsonPath& path);
  /// The source pane puts its cursor at this byte.
  void TextRevealed(std::uint32_t offset);
  /// modified(), the title or the location.
  void StatusChanged();
  /// Why an edit was not made, in words for the user.
  void Refused(const QString& reason);
  /// For features to emit when they change their State, so that views redraw.
  void StateChanged();
  void CameraChanged();
  /// Another program has changed a file that has unsaved work here: see Storage::conflicts.
  void Conflicted();

 private:
  friend class EditCommand;
  friend class Storage;

  bool Push(const QString& label, const std::optional<std::string>& text,
            const std::map<std::filesystem::path, TexturePtr>& images,
            std::optional<Selection> selection, DragId drag);
  /// Compiles, selects and signals, after `content_` has changed.
  void Update(bool definition_changed, std::span<const std::filesystem::path> images = {},
              const Selection* selection = nullptr);
  [[nodiscard]] bool Compile();
  void Play();
  [[nodiscard]] bool SetSelection(Selection selection);
  void Refit();

  LoadOptions options_;
  std::unique_ptr<Content> content_;
  std::unique_ptr<Storage> storage_;
  std::unique_ptr<QUndoStack> history_;
  bool updating_ = false;
  DragId last_drag_ = kNoDrag;
  std::function<void(FileOverlay&)> neighbours_;
  std::function<void(Definition&)> preview_patch_;
  converters::OpenedAsset opened_;
  std::vector<std::filesystem::path> dependencies_;
  mutable std::optional<std::vector<std::filesystem::path>> identities_;  // Of those.
  Diagnostics diagnostics_;
  mutable std::optional<std::vector<std::pair<JsonPath, const Diagnostic*>>> problem_places_;
  Playback playback_;
  Selection selection_;
  mutable std::map<std::type_index, std::shared_ptr<void>> states_;
  OrbitCamera camera_;
  Silhouette framed_;
  bool follows_frame_ = true;
  double aspect_ = 1;
};

}  // namespace emberbox::editor
