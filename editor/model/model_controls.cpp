#include "model/model_controls.h"

#include <QBoxLayout>
#include <QComboBox>
#include <algorithm>
#include <utility>

#include "document/strings.h"
#include "model/override_bits.h"
#include "model/references.h"
#include "model/reparent.h"
#include "panels/widgets.h"

namespace emberbox::editor {
namespace {

/// The part that a part or a skin box hangs from. Choosing another leaves it where it is.
class HolderControl final : public Control {
 public:
  explicit HolderControl(Slot place) : Control(std::move(place)), list_(MakeComboBox()) {
    Across(this)->addWidget(list_);
    connect(list_, &QComboBox::activated, this, [this] {
      Document& document = *slot().document;
      const Player* player = document.playback().player();
      const std::string parent = list_->currentData().toString().toStdString();
      const auto change = [&](Edit& edit) {
        ReparentNodes(edit, *player->pose(), {slot().path.Parent()}, parent);
      };
      if (player == nullptr || !document.Change(tr("Re-parent"), change)) Refresh();
    });
  }

  void Refresh() override {
    const Definition& definition = slot().document->definition();
    const bool part = slot().path.key(0) == "parts";
    std::string holder = slot().value().string();
    std::vector<std::string> names;
    if (part) names.emplace_back();
    for (const WrittenPart& other : definition.parts()) {
      if (part && other.name == slot().path.key(1)) {
        holder = other.parent;
      } else {
        names.push_back(other.name);
      }
    }
    if (std::ranges::count(names, holder) == 0) names.push_back(holder);  // One copy of a part.
    if (names != names_) {
      names_ = std::move(names);
      list_->clear();
      for (const std::string& name : names_) {
        list_->addItem(name.empty() ? tr("(the top)") : FromUtf8(name), FromUtf8(name));
      }
    }
    list_->setCurrentIndex(static_cast<int>(std::ranges::find(names_, holder) - names_.begin()));
  }

 private:
  QComboBox* list_;
  std::vector<std::string> names_;
};

}  // namespace

void AddModelControls(Controls& controls) {
  controls.rename = [other = controls.rename](Edit& edit, const JsonPath& path,
                                              const std::string& name) {
    if (edit.kind() != AssetKind::kModel) return other(edit, path, name);
    RenameWithReferences(edit, path, name);
    return true;  // It has refused the edit itself, if need be, with the exact reason.
  };
  controls.Add([](const Slot& slot) -> Control* {
    if (slot.document->kind() != AssetKind::kModel || slot.field == nullptr || slot.path.empty() ||
        slot.field->name != slot.path.back().key) {
      return nullptr;
    }
    const std::string& key = slot.path.back().key;
    if (key == "animOverrides" || key == "alwaysOverrides") return new OverrideBits(slot);
    if (NodeOf(slot.path) != slot.path.Parent()) return nullptr;
    return key == "parent" || key == "part" ? new HolderControl(slot) : nullptr;
  });
}

}  // namespace emberbox::editor
