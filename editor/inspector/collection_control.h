#pragma once

#include <vector>

#include "inspector/control.h"

class QToolButton;
class QBoxLayout;

namespace emberbox::editor {

class FieldRow;

/// A list or a map: a row for each element, which can be removed, moved or renamed, and a button to
/// add one.
class CollectionControl final : public Control {
 public:
  explicit CollectionControl(const Slot& slot);

  void Refresh() override;
  [[nodiscard]] bool wide() const override { return true; }

 private:
  [[nodiscard]] std::vector<PathStep> Steps() const;
  [[nodiscard]] FieldRow* MakeElement(const PathStep& step);
  void Add();
  void Rename(const JsonPath& path);

  QBoxLayout* rows_;
  QToolButton* add_;
  QToolButton* more_;
  std::vector<FieldRow*> elements_;
  std::size_t limit_;  // A mesh may have thousands.
};

}  // namespace emberbox::editor
