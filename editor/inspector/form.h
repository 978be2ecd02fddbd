#pragma once

#include <string>
#include <vector>

#include "inspector/control.h"

class QToolButton;
class QBoxLayout;

namespace emberbox::editor {

class FieldRow;

struct FormOptions {
  std::vector<std::string> only;  ///< These fields, in this order. Empty for all.
  std::vector<std::string> skip;
  /// If there are any, the other fields wait under "More" until they have a value.
  std::vector<std::string> main;
};

/// What the inspector shows first of an object of this type.
[[nodiscard]] FormOptions UsualOptions(const Slot& slot);

/// The fields of an object, a row each: label, control, help, unit, default, a mark for an override
/// with a way back, and any problem. Objects, lists and maps within it fold.
class Form final : public Control {
 public:
  /// `slot.type` is an object.
  explicit Form(Slot slot, const FormOptions& options = {});

  void Refresh() override;
  [[nodiscard]] bool wide() const override { return true; }

 private:
  struct Entry {
    const format::Field* field = nullptr;
    bool main = true;
    FieldRow* row = nullptr;  // Made when it is first shown.
  };

  std::vector<Entry> entries_;
  QBoxLayout* rows_;
  QToolButton* more_ = nullptr;
};

/// Unfolds the rows within `form` down to `path`, and returns the nearest one, or null.
QWidget* RevealRow(const Control& form, const JsonPath& path);

}  // namespace emberbox::editor
