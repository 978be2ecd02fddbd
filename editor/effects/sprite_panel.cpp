#include <QBoxLayout>
#include <QComboBox>
#include <QElapsedTimer>
#include <QLabel>
#include <QPainter>
#include <QScrollArea>
#include <QTimer>
#include <QToolButton>
#include <algorithm>
#include <cmath>

#include "document/strings.h"
#include "effects/emitter_edits.h"
#include "effects/install.h"
#include "effects/kind_control.h"
#include "effects/sprite_layout.h"
#include "effects/value_kinds.h"
#include "inspector/form.h"
#include "paint/pixel_canvas.h"
#include "panels/panel.h"
#include "panels/widgets.h"
#include "shell/icons.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

constexpr int kFrameSide = 76;

std::vector<std::string> FieldsFor(SpriteMode mode, bool pooled) {
  std::vector<std::string> fields{"texture"};
  if (mode == SpriteMode::kRectangle) fields.insert(fields.end(), {"rect", "frames"});
  if (mode == SpriteMode::kSlot) fields.insert(fields.end(), {"sheet", "slot", "frames"});
  if (mode == SpriteMode::kStrip || mode == SpriteMode::kSheet) fields.emplace_back("frames");
  if (pooled) fields.insert(fields.end(), {"weight", "scale", "alpha"});
  fields.insert(fields.end(), {"blend", "filter"});
  return fields;
}

/// Picks the selected emitter's sprite on its image, and plays the frames beside that.
class SpritePanel final : public Panel, private CanvasTool {
 public:
  explicit SpritePanel(Shell& shell) : controls_(shell.controls()) {
    pool_->setObjectName("sprite_pool");
    pool_->setToolTip(tr("Each particle gets one sprite of the pool"));
    connect(pool_, &QComboBox::activated, this, [this](int index) {
      chosen_ = index;
      Rebuild();
    });
    mode_->setObjectName("sprite_mode");
    mode_->addItems({tr("The whole image"), tr("A rectangle"), tr("Slots of a sheet"),
                     tr("A strip of frames"), tr("A grid of frames")});
    connect(mode_, &QComboBox::activated, this, [this](int mode) {
      Change(tr("Change sprite"), [&](Edit& edit) {
        if (ModeOf(sprite_) != SpriteMode(mode))
          SetSpriteMode(edit, *path_, SpriteMode(mode), ImageSize());
      });
      Rebuild();
    });
    QToolButton* add = MakeToolButton(MakeIcon(Icon::kAdd), tr("Add a sprite to the pool"),
                                      [this] { AddSprite(); });
    add->setObjectName("add_sprite");
    remove_ = MakeToolButton(MakeIcon(Icon::kDelete), tr("Take this sprite out of the pool"),
                             [this] { RemoveSprite(); });
    QToolButton* paint = MakeToolButton({}, tr("Paint this image, or start a new one"), [&shell] {
      shell.ShowPanel("sprite_color");
      shell.ShowPanel("sprite_paint");
    });
    paint->setText(tr("Paint…"));
    frame_->setObjectName("sprite_frame");
    frame_->setFixedSize(kFrameSide, kFrameSide);
    frame_->setToolTip(tr("The sprite over one particle's life"));
    canvas_->setObjectName("sprite_picker");
    canvas_->SetTool(this);
    fields_->setWidgetResizable(true);
    fields_->setFrameShape(QFrame::NoFrame);
    fields_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* head = new QGridLayout;
    head->setContentsMargins(6, 6, 6, 2);
    head->addWidget(frame_, 0, 0, 3, 1);
    head->addWidget(pool_, 0, 1);
    head->addWidget(add, 0, 2);
    head->addWidget(remove_, 0, 3);
    head->addWidget(mode_, 1, 1, 1, 3);
    head->addWidget(paint, 2, 1, 1, 3, Qt::AlignLeft);
    head->setColumnStretch(1, 1);
    QBoxLayout* layout = Stack(this);
    layout->addLayout(head);
    layout->addWidget(canvas_, 1);
    layout->addWidget(fields_, 1);

    ticker_.setInterval(33);
    connect(&ticker_, &QTimer::timeout, this, &SpritePanel::ShowFrame);
    clock_.start();
  }

  ~SpritePanel() override { canvas_->SetTool(nullptr); }

 private:
  [[nodiscard]] QSize ImageSize() const { return canvas_->image().size(); }
  [[nodiscard]] JsonPath Pool() const { return path_->First(3) / "sprites"; }

  void Change(const QString& label, const std::function<void(Edit&)>& change,
              DragId drag = kNoDrag) {
    if (path_) document()->Change(label, change, drag);
  }

  void AddSprite() {
    Change(tr("Add sprite"), [&](Edit& edit) {
      // What a sprite leaves out comes from the look, so an empty one is the look as it was.
      if (!edit.Has(Pool())) edit.Insert(Pool(), Json::Object());
      const auto count = static_cast<int>(edit.Get(Pool()).items().size());
      edit.Insert(Pool(), Json(edit.Get(Pool() / std::min(chosen_, count - 1))));
      chosen_ = count;
    });
  }

  void RemoveSprite() {
    Change(tr("Delete sprite"),
           [&](Edit& edit) { edit.Remove(edit.Get(Pool()).items().size() > 1 ? *path_ : Pool()); });
  }

  void Subscribe(Document& document) override {
    for (const auto signal : {&Document::DefinitionChanged, &Document::SelectionChanged}) {
      Follow(document, signal, [this] { Rebuild(); });
    }
    Follow(document, &Document::ImageChanged, [this] { Rebuild(); });
  }

  void Rebuild() override {
    const std::optional<JsonPath> emitter =
        document() != nullptr ? CurrentEmitter(*document()) : std::nullopt;
    const auto count =
        emitter ? static_cast<int>(document()->Get(*emitter / "look" / "sprites").items().size())
                : 0;
    chosen_ = std::clamp(chosen_, 0, std::max(count - 1, 0));
    path_.reset();
    if (emitter) path_ = count > 0 ? *emitter / "look" / "sprites" / chosen_ : *emitter / "look";
    sprite_ = path_ ? SpriteAt(document()->definition(), *path_) : Json();
    probe_ = path_ ? PlaySprite(*document(), *path_) : std::nullopt;
    setEnabled(path_.has_value());

    pool_->clear();
    if (count == 0) pool_->addItem(tr("One sprite"));
    for (int i = 0; i < count; ++i) pool_->addItem(tr("Sprite %1 of %2").arg(i + 1).arg(count));
    pool_->setCurrentIndex(chosen_);
    remove_->setEnabled(count > 0);
    mode_->setCurrentIndex(static_cast<int>(ModeOf(sprite_)));

    const bool has_image =
        probe_ && sprite_.Has("texture") && !probe_->asset().effect->textures().empty();
    canvas_->SetImage(has_image ? Pixels(*probe_->asset().effect->textures()[0]).copy() : QImage());
    canvas_->SetEmptyText(
        !path_ ? tr("Select an emitter.")
        : sprite_.Has("tile")
            ? tr("Its image is a tile of the game's.")
            : tr("With no texture it is a disc.\nChoose one below, or paint one."));
    mode_->setEnabled(has_image);
    ShowFields(count > 0);
    probe_ ? ticker_.start() : ticker_.stop();
    ShowFrame();
  }

  static QImage Pixels(const Texture& texture) {
    return {texture.rgba.data(), static_cast<int>(texture.width), static_cast<int>(texture.height),
            QImage::Format_RGBA8888};
  }

  void ShowFields(bool pooled) {
    const std::vector<std::string> fields = FieldsFor(ModeOf(sprite_), pooled);
    if (form_ != nullptr &&
        (form_->slot().document != document() || form_->slot().path != path_ || fields != shown_)) {
      Discard(fields_->takeWidget());
      form_ = nullptr;
    }
    if (!path_) return;
    if (form_ == nullptr) {
      shown_ = fields;
      form_ = new Form(
          Slot::At(*document(), *path_, controls_).As(EffectType(pooled ? "Sprite" : "Look")),
          {.only = fields});
      auto* page = new QWidget;
      QBoxLayout* layout = Stack(page);
      layout->setContentsMargins(6, 2, 6, 4);
      layout->addWidget(form_);
      layout->addStretch();
      fields_->setWidget(page);
    }
    form_->Refresh();
  }

  void ShowFrame() {
    QPixmap picture(frame_->size() * devicePixelRatio());
    picture.setDevicePixelRatio(devicePixelRatio());
    QPainter painter(&picture);
    painter.fillRect(frame_->rect(), Chequerboard(6));
    if (probe_) {
      probe_->Seek(0);
      const std::vector<ParticleState> born = probe_->world().Particles();
      // A little short, so that the particle is never seen dead.
      if (!born.empty())
        probe_->Seek(
            std::fmod(static_cast<double>(clock_.elapsed()) / 1000, born[0].lifetime - 0.02));
      probe_->world().Draw({}, list_);
    }
    if (probe_ && !list_.batches.empty()) {
      const ParticleBatch& batch = list_.batches[0];
      const Vec4 uv = batch.has_uvs ? list_.uvs[batch.first] : batch.uv;
      const QImage image = Pixels(*batch.texture);
      const QRectF frame =
          QRectF(QPointF(uv[0] * double(image.width()), uv[1] * double(image.height())),
                 QPointF(uv[2] * double(image.width()), uv[3] * double(image.height())))
              .normalized();
      QRectF target({0, 0}, frame.size().scaled(frame_->size(), Qt::KeepAspectRatio));
      target.moveCenter(QRectF(frame_->rect()).center());
      painter.drawImage(target, image, frame);
      if (std::exchange(playing_, frame) != frame) canvas_->update();
    }
    painter.end();
    frame_->setPixmap(picture);
  }

  void Press(const QPointF& at, Qt::KeyboardModifiers /*keys*/) override {
    if (!path_) return;
    pressed_ = at;
    drag_ = document()->NewDrag();
    if (ModeOf(sprite_) == SpriteMode::kSlot) Drag(at, {});
  }

  void Drag(const QPointF& at, Qt::KeyboardModifiers /*keys*/) override {
    if (ImageSize().isEmpty()) return;
    const SpriteGrid grid(sprite_, ImageSize());
    const auto texel = [&](const QPointF& point) {
      return QRect(static_cast<int>(std::clamp(point.x(), 0.0, ImageSize().width() - 1.0)),
                   static_cast<int>(std::clamp(point.y(), 0.0, ImageSize().height() - 1.0)), 1, 1);
    };
    Change(
        tr("Pick sprite"),
        [&](Edit& edit) {
          if (ModeOf(sprite_) == SpriteMode::kSlot) {
            return PickSlots(edit, *path_, grid.CellAt(pressed_), grid.CellAt(at));
          }
          PickRect(edit, *path_, texel(pressed_) | texel(at), ImageSize());
        },
        drag_);
  }

  void Release() override {}
  void Cancel() override {
    if (path_) document()->CancelDrag(drag_);
  }

  [[nodiscard]] QString Describe(const QPointF& at) const override {
    if (ModeOf(sprite_) != SpriteMode::kSlot) return tr("Drag a rectangle");
    return tr("Slot %1; drag for frames").arg(SpriteGrid(sprite_, ImageSize()).CellAt(at));
  }

  void Draw(QPainter& painter, const PixelCanvas& canvas) const override {
    if (ImageSize().isEmpty()) return;
    const SpriteGrid grid(sprite_, ImageSize());
    const QTransform view = canvas.view();
    const QRectF region = view.mapRect(grid.region);
    const QSizeF cell = grid.cell * canvas.zoom();
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QColor(255, 255, 255, 70));
    for (int i = 1; i < grid.columns && cell.width() >= 4; ++i) {
      painter.drawLine(
          QLineF(region.topLeft(), region.bottomLeft()).translated(i * cell.width(), 0));
    }
    for (int i = 1; i < grid.rows && cell.height() >= 4; ++i) {
      painter.drawLine(
          QLineF(region.topLeft(), region.topRight()).translated(0, i * cell.height()));
    }
    painter.setPen(theme::kText);
    painter.drawRect(region);
    if (ModeOf(sprite_) == SpriteMode::kSlot &&
        KindOfValue(sprite_["slot"]) == ValueKind::kConstant) {
      const int first = std::clamp(sprite_["slot"].integer(), 0, grid.columns * grid.rows);
      for (int i = 0; i < std::clamp(sprite_["frames"]["count"].integer(), 1, 1024); ++i) {
        painter.fillRect(view.mapRect(grid.RectOf(first + i)), QColor(245, 148, 66, 60));
      }
    }
    painter.setPen(QPen(theme::kAccent, 2));
    painter.drawRect(view.mapRect(playing_));
  }

  const Controls& controls_;
  QComboBox* pool_ = new QComboBox;
  QComboBox* mode_ = new QComboBox;
  QToolButton* remove_;
  QLabel* frame_ = new QLabel;
  PixelCanvas* canvas_ = new PixelCanvas;
  QScrollArea* fields_ = new QScrollArea;
  Form* form_ = nullptr;
  std::vector<std::string> shown_;  // Its fields.

  int chosen_ = 0;                // Of the pool.
  std::optional<JsonPath> path_;  // The look, or a sprite of its pool.
  Json sprite_;
  std::optional<Player> probe_;
  ParticleDrawList list_;
  QRectF playing_;  // The frame on show, in the image's pixels.
  QTimer ticker_;
  QElapsedTimer clock_;
  QPointF pressed_;
  DragId drag_ = kNoDrag;
};

}  // namespace

void InstallSpritePanel(Shell& shell) {
  shell.AddPanel({"sprite", QObject::tr("Sprite"), Place::kRight, kEffectSpace, 2},
                 new SpritePanel(shell));
}

}  // namespace emberbox::editor
