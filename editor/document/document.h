#pragma once

#include <QObject>
#include <QString>
#include <filesystem>
#include <span>
#include <string>

#include "document/file_watcher.h"
#include "document/playback.h"
#include "emberbox/converters/open.h"
#include "emberbox/framing.h"

namespace emberbox::editor {

/// Where an asset is: a file, and if that is a pack, its name in it.
struct Location {
  std::filesystem::path path;
  std::string entry;

  friend bool operator==(const Location&, const Location&) = default;
};

/// One open asset, which follows its files on disk, with how it is being looked at. It knows
/// nothing of widgets.
class Document final : public QObject {
  Q_OBJECT

 public:
  /// A file that cannot be read still makes a document, with its problems and no asset.
  Document(Location location, LoadOptions options);

  [[nodiscard]] const Location& location() const { return location_; }
  [[nodiscard]] QString title() const;

  /// While the files have an error, these two are as of the last time that they had none.
  [[nodiscard]] const Asset* asset() const { return opened_.asset ? &*opened_.asset : nullptr; }
  [[nodiscard]] const converters::OpenedAsset& opened() const { return opened_; }
  [[nodiscard]] std::span<const Diagnostic> problems() const { return diagnostics_.all(); }
  [[nodiscard]] bool has_errors() const { return diagnostics_.error_count() > 0; }
  void Reload();

  [[nodiscard]] Playback& playback() { return playback_; }
  [[nodiscard]] const Playback& playback() const { return playback_; }

  /// As Playback::SetClip, and frames the clip unless the user has placed the camera.
  void PlayClip(std::string clip);

  /// The name of a part or an emitter, so that it outlasts a reload; empty for none.
  [[nodiscard]] const std::string& selection() const { return selection_; }
  [[nodiscard]] std::uint32_t selected_part() const;
  void Select(std::string name);

  [[nodiscard]] const OrbitCamera& camera() const { return camera_; }
  void SetCamera(const OrbitCamera& camera);
  /// Until SetCamera is next called, these keep the camera framed whatever the view's shape.
  void FrameAll();
  void FrameSelection();
  void LookFrom(double yaw, double pitch, bool orthographic);
  /// Width over height of the view.
  void SetAspect(double aspect);

 Q_SIGNALS:
  /// Also follows the first load that succeeds.
  void AssetChanged();
  void ProblemsChanged();
  void SelectionChanged();
  void CameraChanged();

 private:
  void Refit();

  Location location_;
  LoadOptions options_;
  converters::OpenedAsset opened_;
  Diagnostics diagnostics_;
  FileWatcher watcher_;
  Playback playback_;
  std::string selection_;
  OrbitCamera camera_;
  Silhouette framed_;
  bool follows_frame_ = true;
  double aspect_ = 1;
};

}  // namespace emberbox::editor
