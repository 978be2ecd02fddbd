// While a document is being animated, keeps its playback on the clip that is edited.

#include <QPointer>
#include <QScopedValueRollback>
#include <memory>
#include <utility>

#include "animate/install.h"
#include "animate/posing.h"
#include "document/values.h"

namespace emberbox::editor::animate {
namespace {

/// A Document::State: what to come back to from another workspace or tab.
struct Bookmark {
  std::string clip;
  double time = 0;
};

std::string FirstClip(const Document& document) {
  for (const JsonMember& clip : document.Get({"animations"}).members()) {
    if (!clip.value["auto"].boolean()) return clip.key;
  }
  return {};
}

class ClipPreview final : public QObject {
 public:
  explicit ClipPreview(Shell& shell) : QObject(&shell), shell_(shell) {
    connect(&shell, &Shell::DocumentChanged, this, &ClipPreview::FollowShell);
    connect(&shell, &Shell::WorkspaceChanged, this, &ClipPreview::FollowShell);
  }

 private:
  void FollowShell() {
    Document* wanted = shell_.workspace() == kAnimateSpace ? shell_.document() : nullptr;
    if (wanted != nullptr && wanted->kind() != AssetKind::kModel) wanted = nullptr;
    if (wanted == document_) return;
    link_ = std::make_unique<QObject>();
    if (document_) Leave(*document_);
    document_ = wanted;
    if (document_) Enter(*document_);
  }

  void Enter(Document& document) {
    Playback& playback = document.playback();
    const Bookmark& bookmark = document.State<Bookmark>();
    had_clip_ = !playback.options().clip.empty();
    was_playing_ = playback.playing();
    clip_.clear();
    blended_.clear();
    length_ = 0;
    const bool resumes = !had_clip_ && document.definition().Has(ClipPath(bookmark.clip));
    if (!had_clip_) playback.SetClip(resumes ? bookmark.clip : FirstClip(document));
    Sync();
    if (resumes) playback.Seek(bookmark.time);

    connect(&playback, &Playback::OptionsChanged, link_.get(), [this] { Sync(); });
    connect(&playback, &Playback::TransportChanged, link_.get(), [this] { StopOnFrame(); });
    connect(&playback, &Playback::TimeChanged, link_.get(), [&document] {
      if (!SameTime(document.playback().time(), SessionOf(document).unkeyed_time))
        SetUnkeyed(document, {});
    });
    connect(&document, &Document::AssetChanged, link_.get(), [this, &document] {
      if (!clip_.empty() && CurrentClip(document).empty())
        document.playback().SetClip(FirstClip(document));
      Sync();
    });
    connect(&document, &Document::SelectionChanged, link_.get(), [&document] {
      if (!std::exchange(SessionOf(document).keys, {}).empty()) Q_EMIT document.StateChanged();
    });
  }

  /// Modelling and painting get back the still model that they had.
  void Leave(Document& document) const {
    document.State<Bookmark>() = {CurrentClip(document), document.playback().time()};
    SessionOf(document).unkeyed.clear();
    SetBlend(document, {});
    document.playback().SetLength(0);
    if (!had_clip_) document.playback().SetClip({});
    document.SetPreviewPatch({});
  }

  void Sync() {
    if (syncing_) return;
    const QScopedValueRollback guard(syncing_, true);
    Document& document = *document_;
    const bool another = std::exchange(clip_, CurrentClip(document)) != clip_;
    if (another) {
      SessionOf(document).keys.clear();
      SessionOf(document).unkeyed.clear();
    }
    if (another || BlendOf(document).clip.empty()) SetBlend(document, {});
    if (std::exchange(blended_, BlendOf(document).clip) != blended_ || another) {
      ShowClip(document);
      Q_EMIT document.StateChanged();
    }
    const double length = blended_.empty() ? ClipLength() : 0;
    if (std::exchange(length_, length) == length) return;
    document.playback().SetLength(length);
    document.playback().Seek(document.playback().time());
  }

  [[nodiscard]] double ClipLength() const {
    const Player* player = document_->playback().player();
    if (player == nullptr || player->model() == nullptr) return 0;
    const Model& model = *player->model()->model();
    const std::optional<std::uint32_t> clip = model.FindClip(clip_);
    return clip ? Tidy(model.clips()[*clip].length) : 0;
  }

  /// So that the next key has a round time.
  void StopOnFrame() {
    Playback& playback = document_->playback();
    const bool stopped = std::exchange(was_playing_, playback.playing()) && !playback.playing();
    if (stopped && !clip_.empty() && playback.time() < playback.length())
      playback.Seek(OnFrame(*document_, playback.time()));
  }

  Shell& shell_;
  QPointer<Document> document_;
  std::unique_ptr<QObject> link_;
  std::string clip_;
  std::string blended_;
  double length_ = 0;
  bool had_clip_ = false;
  bool was_playing_ = false;
  bool syncing_ = false;
};

}  // namespace

void InstallClipPreview(Shell& shell) { new ClipPreview(shell); }

}  // namespace emberbox::editor::animate
