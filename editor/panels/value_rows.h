#pragma once

#include <QString>
#include <QStringList>
#include <QWidget>
#include <functional>
#include <vector>

class QGridLayout;

namespace emberbox::editor {

/// A named value that lives elsewhere. `set` is called only for what the user does.
template <typename T>
struct Binding {
  QString name;  ///< Also the object name of its control.
  QString help;
  std::function<T()> get;
  std::function<void(T)> set;
};

struct NumberRange {
  double min = 0;  ///< What may be typed.
  double max = 1;
  double slider_min = 0;  ///< What the slider spans, until a value outside widens it.
  double slider_max = 1;
  bool whole = false;
};

/// A form of sliders, switches and choices under headings.
class ValueRows final : public QWidget {
 public:
  ValueRows();

  void AddHeading(const QString& text);
  void AddNote(const QString& text);
  void AddNumber(const Binding<double>& value, const NumberRange& range);
  void AddSwitch(const Binding<bool>& value);
  void AddChoice(const Binding<int>& value, const QStringList& choices);
  void AddButton(const QString& text, const QString& help, const std::function<void()>& press);
  /// Call once, after the last row.
  void Finish();

  /// Reads every value again.
  void Refresh();

 private:
  /// Starts a row with a label, and returns its index.
  int AddLabel(const QString& name, const QString& help);

  QGridLayout* grid_;
  int rows_ = 0;
  std::vector<std::function<void()>> refreshers_;
};

}  // namespace emberbox::editor
