#include "paint/texture_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>
#include <algorithm>

#include "shell/icons.h"
#include "shell/shell.h"
#include "shell/theme.h"

namespace emberbox::editor {
namespace {

QHBoxLayout* MakeRow(QWidget* parent = nullptr) {
  auto* row = new QHBoxLayout(parent);
  row->setContentsMargins(4, 2, 4, 2);
  row->setSpacing(1);
  return row;
}

/// Shows the brush's colour, and opens the panel that changes it.
QToolButton* MakeColorButton(Shell& shell, const Easel& easel, const QString& panel) {
  QToolButton* button = MakeToolButton({}, QObject::tr("Colour and size"),
                                       [&shell, panel] { shell.ShowPanel(panel); });
  const auto show = [button, &easel] {
    QPixmap sample(32, 32);
    sample.fill(QColor::fromRgba(easel.brush().color));
    button->setIcon(sample);
  };
  show();
  QObject::connect(&easel, &Easel::Changed, button, show);
  return button;
}

}  // namespace

TexturePanel::TexturePanel(Shell& shell, Easel& easel, bool sprites)
    : easel_(easel),
      sprites_(sprites),
      choice_(new QComboBox),
      header_(MakeRow()),
      canvas_(new PixelCanvas),
      trouble_(new QLabel),
      brush_(view_, easel),
      uv_tool_(view_, easel, *canvas_) {
  const QString name = sprites ? "sprite" : "texture";
  choice_->setObjectName(name + "_choice");
  choice_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  choice_->setMinimumContentsLength(8);
  choice_->setFocusPolicy(Qt::NoFocus);
  connect(choice_, &QComboBox::activated, this,
          [this](int index) { ChooseSheet(*document(), Sheet(sheets_[index])); });
  header_->addWidget(choice_, 1);
  header_->addSpacing(4);
  AddButtons(CanvasSwitches(), *header_);

  // The Paint workspace has these on the window's tool bar.
  auto* tools = new QWidget;
  QHBoxLayout* row = MakeRow(tools);
  AddButtons(PaintTools(), *row);
  row->addStretch();
  AddButtons(PaintSwitches(), *row);
  row->addWidget(MakeColorButton(shell, easel, sprites ? "sprite_color" : "color"));
  connect(&shell, &Shell::WorkspaceChanged, tools,
          [tools](Workspace workspace) { tools->setVisible(workspace != kPaintSpace); });

  canvas_->setObjectName(name + "_canvas");
  canvas_->SetEmptyText(sprites ? tr("No emitter has a texture. Select one and press New Sprite.")
                                : tr("This model has no textured material."));
  trouble_->setObjectName(name + "_trouble");
  trouble_->setWordWrap(true);
  trouble_->setContentsMargins(8, 3, 8, 3);
  trouble_->setStyleSheet("color: " + theme::kWarning.name());

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addLayout(header_);
  column->addWidget(tools);
  column->addWidget(canvas_, 1);
  // Over the canvas, so that the image does not shift under the mouse as it comes and goes.
  auto* over = new QVBoxLayout(canvas_);
  over->setContentsMargins({});
  over->addWidget(trouble_, 0, Qt::AlignTop);
  trouble_->setAttribute(Qt::WA_TransparentForMouseEvents);
  trouble_->hide();
  connect(&easel, &Easel::Changed, this, &TexturePanel::UseTool);
}

void TexturePanel::AddToHeader(QWidget* widget) { header_->addWidget(widget); }

void TexturePanel::AddButtons(const std::vector<EaselButton>& buttons, QBoxLayout& row) {
  for (const EaselButton& button : buttons) {
    if (sprites_ && button.models_only) continue;
    QToolButton* widget = MakeToolButton(button.icon, button.text + "\n" + button.help,
                                         [this, press = button.press] { easel_.Change(press); });
    widget->setObjectName((sprites_ ? "sprite_" : "texture_") + button.id);
    widget->setCheckable(true);
    const auto show = [this, widget, checked = button.checked] {
      widget->setChecked(checked(easel_.settings()));
    };
    show();
    connect(&easel_, &Easel::Changed, widget, show);
    row.addWidget(widget);
  }
}

void TexturePanel::Subscribe(Document& document) {
  Follow(document, &Document::DefinitionChanged, [this] { Refresh(true); });
  Follow(document, &Document::AssetChanged, [this] { Refresh(false); });
  Follow(document, &Document::StateChanged, [this] { Refresh(false); });
  Follow(document.playback(), &Playback::OptionsChanged, [this] { Refresh(true); });
  Follow(document, &Document::SelectionChanged, [this] { FollowSelection(); });
}

void TexturePanel::Rebuild() {
  canvas_->SetTool(nullptr);
  view_ = {.document = document()};
  Refresh(true);
  if (document() != nullptr) FollowSelection();
}

void TexturePanel::Refresh(bool layout) {
  const std::optional<Sheet> before = std::exchange(view_.sheet, {});
  sheets_.clear();
  if (document() != nullptr) {
    sheets_ = SheetsOf(*document());
    view_.sheet = CurrentSheet(*document());
  }
  choice_->clear();
  for (const Sheet& sheet : sheets_) {
    choice_->addItem(TitleOf(*document(), sheet));
    if (view_.sheet && sheet.references == view_.sheet->references) {
      choice_->setCurrentIndex(choice_->count() - 1);
    }
  }
  if (!view_.sheet) {
    canvas_->SetTool(nullptr);
    view_.map.reset();
  } else if (layout || !before || before->references != view_.sheet->references ||
             before->frame_size() != view_.sheet->frame_size()) {
    view_.map = std::make_unique<UvMap>(*document(), *view_.sheet);
  }
  canvas_->SetImage(view_.sheet ? PixelsOf(*document(), *view_.sheet) : QImage());
  UseTool();
}

void TexturePanel::FollowSelection() {
  if (!view_.sheet) return;
  const Selection& selection = document()->selection();
  view_.map->Select(selection);
  canvas_->update();
  if (selection.empty() ||
      std::ranges::count(view_.map->entries(), true, &UvMap::Entry::selected)) {
    return;
  }
  // What is selected may be on another image.
  const Unwrap unwrap(document()->definition(), ShownModelOf(*document()));
  const std::vector<bool> selected = unwrap.Selected(selection);
  const auto holds = [&](const Sheet& sheet) {
    if (!sheet.shown) return false;
    if (unwrap.model) {
      return std::ranges::any_of(FacesOn(*unwrap.model, sheet),
                                 [&](std::uint32_t face) { return selected[face]; });
    }
    return std::ranges::any_of(sheet.references, [&](const JsonPath& reference) {
      return reference.StartsWith(selection.back().First(2));
    });
  };
  if (holds(*view_.sheet)) return;
  const auto other = std::ranges::find_if(sheets_, holds);
  if (other != sheets_.end()) ChooseSheet(*document(), Sheet(*other));
}

void TexturePanel::UseTool() {
  const bool moves_uv = easel_.settings().moves_uv && !sprites_;
  CanvasTool* tool = moves_uv ? static_cast<CanvasTool*>(&uv_tool_) : &brush_;
  canvas_->SetTool(view_.sheet ? tool : nullptr);
  canvas_->ShowGrid(easel_.settings().shows_grid);
  ShowTrouble();
}

void TexturePanel::ShowTrouble() {
  QStringList words;
  if (view_.map && easel_.settings().shows_overlaps) {
    if (const int count = view_.map->overlaps().clashing)
      words << tr("%1 faces overlap.").arg(count);
    if (const int count = view_.map->outside()) {
      words << (count == 1 ? tr("1 face is off the edge.")
                           : tr("%1 faces are off the edge.").arg(count));
    }
  }
  trouble_->setText(tr("%1 Auto-Pack makes room.").arg(words.join(' ')));
  trouble_->setVisible(!words.empty());
}

}  // namespace emberbox::editor
