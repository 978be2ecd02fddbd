#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "inspector/control.h"
#include "inspector/number_field.h"

class QHBoxLayout;
class QMenu;
class QToolButton;
class QVBoxLayout;

namespace emberbox::editor {

class KeyEditor;

/// A named type of the effect format, such as "Range".
[[nodiscard]] const format::Type& EffectType(std::string_view name);

/// The way to a value that may only be implied, as the Y of `"offset": 0` is, or a key of
/// `fadeOut`.
struct Access {
  std::function<Json()> get;
  std::function<void(Json, DragId)> set;

  [[nodiscard]] static Access Of(const Slot& slot);
  [[nodiscard]] Access Member(const std::string& key) const;
  /// One value stands for all `width` components until one of them is set.
  [[nodiscard]] Access Component(std::size_t index, std::size_t width) const;
};

/// A value that takes one of several forms, with a button that changes the form in place.
class KindControl : public Control {
 public:
  void Refresh() final;
  [[nodiscard]] bool wide() const final { return below_ != nullptr; }

 protected:
  KindControl(Slot slot, Access access);

  /// The widgets are built again whenever this changes.
  [[nodiscard]] virtual std::string LayoutOf(const Json& value) const = 0;
  virtual void Build(const Json& value) = 0;
  virtual void FillMenu(QMenu& menu, const Json& value) = 0;
  /// A control for the value of one of its keys.
  [[nodiscard]] virtual KindControl* MakeNested(Slot slot, Access access) const = 0;

  [[nodiscard]] const Access& access() const { return access_; }
  [[nodiscard]] QString NameOf(const QString& part = {}) const;
  /// The drag that an edit belongs to: a new one unless it `continues`.
  [[nodiscard]] DragId Gesture(bool continues);

  // For Build.
  /// With no icon there is no button.
  void SetKind(const QIcon& icon, const QString& name);
  /// On the line of the button.
  void AddBeside(QWidget* widget, int stretch = 1);
  void AddNote(const QString& text);
  void AddBelow(QWidget* widget);
  void AddRow(const QString& label, Control* control);
  void OnRefresh(std::function<void()> refresh) { refreshers_.push_back(std::move(refresh)); }
  void AddNumber(const JsonPath& path, const Access& number, const NumberOptions& options);
  /// The editor, its presets, and the time and value of its selected key.
  void AddKeys(KeyEditor* editor);
  /// Those fields of the named type that are given, or all of them while options are shown.
  void AddOptions(std::string_view type, const std::vector<std::string>& fields);

  // For FillMenu.
  void AddKind(QMenu& menu, const QIcon& icon, const QString& name, bool current,
               std::function<Json(const Json&)> convert);
  void AddOptionsSwitch(QMenu& menu);
  /// After a change of layout that is no change to the document.
  void Relayout();

 private:
  void ShowKey();
  [[nodiscard]] NumberField* MakeNumber(const Access& number, const NumberOptions& options);

  Access access_;
  QToolButton* button_;
  QWidget* beside_ = nullptr;
  QWidget* below_ = nullptr;
  QHBoxLayout* head_;
  std::string layout_;
  std::vector<std::function<void()>> refreshers_;
  bool options_ = false;
  DragId drag_ = kNoDrag;

  KeyEditor* keys_ = nullptr;
  QWidget* key_row_ = nullptr;
  std::string key_layout_;
  std::function<void()> refresh_key_;
};

}  // namespace emberbox::editor
