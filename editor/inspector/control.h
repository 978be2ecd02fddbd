#pragma once

#include <QWidget>
#include <functional>
#include <utility>
#include <vector>

#include "document/document.h"

namespace emberbox::editor {

class Controls;

/// The place in a document that a control edits. The document outlives the control.
struct Slot {
  Document* document = nullptr;
  JsonPath path;
  const format::Type* type = nullptr;    ///< Resolved.
  const format::Field* field = nullptr;  ///< The nearest at or above it, for its unit and help.
  const Controls* controls = nullptr;

  /// With its type and field as the format describes them.
  [[nodiscard]] static Slot At(Document& document, JsonPath path, const Controls& controls);
  /// A member or an item of this value.
  [[nodiscard]] Slot Child(PathStep step, const format::Type& child) const;
  /// The same place, taken as one alternative of its type.
  [[nodiscard]] Slot As(const format::Type& alternative) const;

  /// As written, inherited or given by a box's part, else the default, else null.
  [[nodiscard]] const Json& value() const;
  /// Also sets the same field of whatever else of this kind is selected. Null reverts it.
  void Set(Json value, DragId drag = kNoDrag) const;
};

/// A widget that edits one value. Its owner calls Refresh once it is made and after every change to
/// the document, the control's own included: so do not rebuild what the mouse may be dragging, and
/// discard children with Discard.
class Control : public QWidget {
 public:
  explicit Control(Slot slot) : slot_(std::move(slot)) {}

  virtual void Refresh() = 0;
  /// Whether it goes under its label, at the form's full width. Asked after each Refresh.
  [[nodiscard]] virtual bool wide() const { return false; }
  [[nodiscard]] const Slot& slot() const { return slot_; }

 private:
  Slot slot_;
};

/// Hides a widget now, and deletes it once its own event handlers have returned.
void Discard(QWidget* widget);

/// Which control edits which type. Every format::Kind has one from the start.
class Controls {
 public:
  /// Gives null for a slot that is not its business.
  using Factory = std::function<Control*(const Slot&)>;

  /// Later ones are asked first.
  void Add(Factory factory);
  /// For a named type of the format, such as "Gradient".
  void Add(std::string type_name, Factory factory);

  /// Never null, not yet refreshed, and with `slot.path.ToString()` as its object name.
  [[nodiscard]] Control* Make(const Slot& slot) const;

  /// Renames a key or a named item. A feature may wrap it, to have references follow.
  std::function<bool(Edit&, const JsonPath&, const std::string&)> rename = &Edit::Rename;

 private:
  std::vector<Factory> factories_;
};

}  // namespace emberbox::editor
