#pragma once

#include <QColor>
#include <QFont>

class QApplication;
class QWidget;

namespace emberbox::editor::theme {

inline constexpr QColor kDeep{24, 26, 32};
inline constexpr QColor kBase{31, 34, 41};
inline constexpr QColor kWindow{39, 42, 51};
inline constexpr QColor kHeader{47, 51, 62};
inline constexpr QColor kRaised{56, 61, 73};
inline constexpr QColor kText{222, 226, 234};
inline constexpr QColor kDimText{152, 160, 176};
inline constexpr QColor kFaintText{98, 105, 120};
inline constexpr QColor kAccent{245, 148, 66};
inline constexpr QColor kSelection{104, 70, 44};
inline constexpr QColor kError{240, 98, 98};
inline constexpr QColor kWarning{240, 200, 84};
inline constexpr QColor kGood{118, 200, 130};

/// The same dark look on every system.
void Apply(QApplication& application);

[[nodiscard]] QFont CodeFont();
/// For a label or a text field.
void SetTextColor(QWidget& widget, const QColor& color);

}  // namespace emberbox::editor::theme
