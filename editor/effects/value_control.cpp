#include "effects/value_control.h"

#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <algorithm>

#include "document/strings.h"
#include "effects/curve_editor.h"
#include "effects/value_kinds.h"
#include "emberbox/internal/effect_io.h"
#include "panels/widgets.h"
#include "shell/icon_pen.h"
#include "shell/theme.h"
#include "viewport/overlay.h"

namespace emberbox::editor {
namespace {

QIcon IconOf(ValueKind kind) {
  return MakeIcon([kind](IconPen& pen) {
    if (kind == ValueKind::kConstant || kind == ValueKind::kComponents) pen.Use(theme::kDimText);
    switch (kind) {
      case ValueKind::kConstant:
        pen.Line({{2, 8}, {14, 8}});
        return pen.Disc(8, 8, 2.4);
      case ValueKind::kRange:
        pen.Line({{2.5, 4}, {2.5, 12}});
        pen.Line({{13.5, 4}, {13.5, 12}});
        return pen.Fill({{2.5, 6.5}, {13.5, 6.5}, {13.5, 9.5}, {2.5, 9.5}});
      case ValueKind::kCurve:
        return pen.Line(
            {{1.5, 13}, {3.5, 6}, {5, 3.5}, {6.5, 3}, {8, 4.5}, {11, 10.5}, {14.5, 13}});
      case ValueKind::kExpression:
        pen.Line({{8.5, 2.5}, {6.5, 2.5}, {5.5, 4}, {4.5, 12}, {3.5, 13.5}, {2, 13.5}});
        pen.Line({{3, 6.5}, {7.5, 6.5}});
        pen.Line({{9, 8}, {14, 13.5}});
        return pen.Line({{14, 8}, {9, 13.5}});
      case ValueKind::kComponents:
        for (const double x : {3, 8, 13}) pen.Disc(x, 8, 1.7);
    }
  });
}

QString TitleOf(ValueKind kind) {
  const std::array titles{QObject::tr("Constant"), QObject::tr("Random Range"),
                          QObject::tr("Curve"), QObject::tr("Expression"),
                          QObject::tr("One for Each Axis")};
  return titles.at(static_cast<std::size_t>(kind));
}

/// The name of the object type that has the slot's field.
std::string_view OwnerOf(const Slot& slot) {
  static const std::vector<const format::Type*> kTypes = format::NamedTypes(EffectFormat());
  if (slot.field == nullptr || slot.path.back().key != slot.field->name) return {};
  for (const format::Type* type : kTypes) {
    if (type->FindField(slot.field->name) == slot.field) return type->name;
  }
  return {};
}

bool IsScalar(const Json& value) { return !value.is_array() && !value.is_object(); }

}  // namespace

ValueControl::ValueControl(const Slot& slot)
    : ValueControl(slot, Access::Of(slot), WidthOfField(OwnerOf(slot), slot.path.back().key),
                   IsVectorField(OwnerOf(slot), slot.path.back().key)) {
  if (!is_tuple()) return;
  width_ = slot.type->parts.size();
  vector_ = true;
}

ValueControl::ValueControl(Slot slot, Access access, std::size_t width, bool vector)
    : KindControl(std::move(slot), std::move(access)), width_(width), vector_(vector) {}

KindControl* ValueControl::MakeNested(Slot slot, Access access) const {
  return new ValueControl(std::move(slot), std::move(access), width_, vector_);
}

std::size_t ValueControl::AxesOf(const Json& value) const {
  if (value.is_array()) return std::min<std::size_t>(value.items().size(), 4);
  return vector_ && !is_tuple() && slot().document->Value({"dimensions"}).integer() == 2 ? 2
                                                                                         : width_;
}

bool ValueControl::ShowsAxes(const Json& value) const {
  return value.is_array() || (vector_ && KindOfValue(value) == ValueKind::kConstant);
}

bool ValueControl::FitsOneLine(const Json& value) const {
  const auto brief = [](const Json& part) { return IsScalar(part) && part.string().size() < 8; };
  if (apart_) return false;
  if (ShowsAxes(value)) return std::ranges::all_of(value.items(), brief);
  return !vector_ && brief(value["min"]) && brief(value["max"]);
}

NumberOptions ValueControl::Numbers() const {
  constexpr std::array<std::string_view, 15> kCounts{"rate", "count", "max", "scatter", "cycles",
                                                     "slot", "index", "id",  "data",    "face",
                                                     "rect", "step",  "fps", "object",  "glow"};
  NumberOptions options{.step = 0.02, .expressions = true};
  if (slot().field == nullptr) return options;
  const std::string& unit = slot().field->unit;
  if (unit.find(" or ") == std::string::npos) options.unit = FromUtf8(unit);
  if (unit.starts_with("m/s")) options.step = 0.1;
  if (unit.starts_with("°") || std::ranges::count(kCounts, slot().field->name) > 0)
    options.step = 1;
  return options;
}

std::string ValueControl::LayoutOf(const Json& value) const {
  const ValueKind kind = KindOfValue(value);
  std::string layout =
      std::to_string(static_cast<int>(ShowsAxes(value) ? ValueKind::kComponents : kind));
  if (ShowsAxes(value)) layout += std::to_string(AxesOf(value));
  if (ShowsAxes(value) || kind == ValueKind::kRange) layout += FitsOneLine(value) ? "-" : "=";
  return layout;
}

void ValueControl::Build(const Json& value) {
  const ValueKind kind = ShowsAxes(value) ? ValueKind::kComponents : KindOfValue(value);
  const ValueKind shown = kind == ValueKind::kComponents && vector_ ? ValueKind::kConstant : kind;
  SetKind(IconOf(shown), TitleOf(shown));
  if (kind == ValueKind::kComponents) return BuildComponents(value);
  if (kind == ValueKind::kRange) return BuildRange(value);
  if (kind == ValueKind::kCurve) return BuildCurve();
  AddNumber(slot().path, access(), Numbers());
}

void ValueControl::BuildComponents(const Json& value) {
  const std::size_t axes = AxesOf(value);
  const bool one_line = FitsOneLine(value);
  if (!one_line) AddNote(tr("A value for each axis"));
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const Access part = access().Component(axis, axes);
    if (one_line) {
      NumberOptions options = Numbers();
      options.unit.clear();
      if (axis < kAxisColors.size()) options.stripe = kAxisColors[axis];
      AddNumber(slot().path / axis, part, options);
    } else {
      AddRow(QString(QChar("XYZW"[axis])),
             new ValueControl(slot().Child(axis, EffectType("Value")), part));
    }
  }
}

void ValueControl::BuildRange(const Json& value) {
  const bool one_line = FitsOneLine(value);
  if (!one_line) AddNote(tr("Random, between"));
  for (const bool is_min : {true, false}) {
    const std::string end = is_min ? "min" : "max";
    if (one_line) {
      NumberOptions options = Numbers();
      if (is_min) options.unit.clear();
      if (!is_min) AddBeside(MakeNote(tr("to")), 0);
      AddNumber(slot().path / end, access().Member(end), options);
    } else {
      AddRow(is_min ? tr("Min") : tr("Max"),
             MakeNested(slot().Child(end, *slot().type), access().Member(end)));
    }
  }
  AddOptions("Range", {"bias", "eachStep", "together"});
}

void ValueControl::BuildCurve() {
  auto* shape = MakeComboBox();
  shape->setObjectName(NameOf(":interpolation"));
  shape->setToolTip(tr("How the curve runs between its keys"));
  for (const auto& [title, name] : {std::pair(tr("Straight"), "linear"),
                                    {tr("Smooth"), "smooth"},
                                    {tr("Handles"), "cubic"},
                                    {tr("Steps"), "step"}}) {
    shape->addItem(title, name);
  }
  connect(shape, &QComboBox::activated, this, [this, shape] {
    CurveKeys keys(access().get());
    keys.SetInterpolation(shape->currentData().toString().toStdString());
    access().set(keys.json(), kNoDrag);
  });
  OnRefresh([this, shape] {
    const QString name = FromUtf8(CurveKeys(access().get()).json()["interpolation"].string());
    shape->setCurrentIndex(std::max(shape->findData(name), 0));
  });
  AddBeside(shape);
  AddKeys(new CurveEditor);
  AddOptions("Curve", {"input", "start", "repeat", "mode"});
}

void ValueControl::FillMenu(QMenu& menu, const Json& value) {
  const ValueKind current = KindOfValue(value);
  const bool plain_vector = vector_ && ShowsAxes(value) && FitsOneLine(value);
  for (const ValueKind kind : {ValueKind::kConstant, ValueKind::kRange, ValueKind::kCurve,
                               ValueKind::kExpression, ValueKind::kComponents}) {
    if (kind == ValueKind::kComponents && width_ == 1) continue;
    if (is_tuple() && kind != ValueKind::kConstant && kind != ValueKind::kComponents) continue;
    const bool is_current = kind == (plain_vector ? ValueKind::kConstant : current);
    AddKind(menu, IconOf(kind), TitleOf(kind), is_current, [this, kind](const Json& from) {
      apart_ = kind == ValueKind::kComponents && (vector_ || from.is_array());
      if (!vector_) return ConvertValue(from, kind, width_);
      // A place or a direction keeps its axes in every kind but an expression.
      const std::size_t axes = AxesOf(from);
      const bool is_one_number = KindOfValue(from) == ValueKind::kConstant;
      const Json wide = is_one_number ? ConvertValue(from, ValueKind::kComponents, axes) : from;
      if (kind != ValueKind::kConstant) return ConvertValue(wide, kind, axes);
      Json numbers;
      for (std::size_t i = 0; i < axes; ++i) numbers.Push(Tidy(TypicalValue(wide, i), 1e-6));
      return numbers;
    });
  }
  if (!value.is_object()) return;
  AddOptionsSwitch(menu);
  if (current == ValueKind::kRange && FitsOneLine(value)) {
    menu.addAction(tr("A Row for Each End"), this, [this] {
      apart_ = true;
      Relayout();
    });
  }
}

}  // namespace emberbox::editor
