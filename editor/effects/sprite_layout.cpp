#include "effects/sprite_layout.h"

#include <algorithm>
#include <cmath>

#include "document/values.h"
#include "effects/kind_control.h"
#include "effects/value_kinds.h"

namespace emberbox::editor {
namespace {

constexpr std::size_t kLookDepth = 3;  // emitters.NAME.look

QSizeF UnitsOf(const Json& sprite, QSize image) {
  const QSizeF units(sprite["texSize"][0].number(image.width()),
                     sprite["texSize"][1].number(image.height()));
  return units.isEmpty() ? QSizeF(image) : units;
}

}  // namespace

Json SpriteAt(const Definition& definition, const JsonPath& path) {
  Json sprite = Json::Object();
  for (const format::Field& field : EffectType("Sprite").fields) {
    if (field.name == "weight" || field.name == "alpha" || field.name == "scale") continue;
    for (const JsonPath& owner : {path.First(kLookDepth), path}) {
      if (definition.Has(owner / field.name))
        sprite.Set(field.name, definition.Get(owner / field.name));
    }
  }
  return sprite;
}

SpriteMode ModeOf(const Json& sprite) {
  const Json& frames = sprite["frames"];
  if (frames.Has("grid")) return SpriteMode::kSheet;
  if (frames.Has("strip")) return SpriteMode::kStrip;
  if (sprite.Has("slot") || (sprite.Has("frames") && !frames.Has("step"))) return SpriteMode::kSlot;
  return sprite.Has("rect") ? SpriteMode::kRectangle : SpriteMode::kWhole;
}

void SetSpriteMode(Edit& edit, const JsonPath& path, SpriteMode mode, QSize image) {
  Json frames = Json::Object();
  for (const char* pace : {"fps", "duration", "loops", "loop", "reverse"}) {
    if (edit.Has(path / "frames" / pace)) frames.Set(pace, edit.Get(path / "frames" / pace));
  }
  for (const char* field : {"rect", "slot", "sheet"}) edit.Set(path / field, {});
  const int side = std::max(std::min(image.width(), image.height()), 1);
  if (mode == SpriteMode::kStrip) {
    frames.Set("strip", Json::Array{1, 1});
  } else if (mode == SpriteMode::kSheet) {
    const int across = image.width() == image.height() ? (side >= 64 ? 4 : 2) : 1;
    frames.Set("grid", Json::Array{std::max(image.width() / side, 1) * across,
                                   std::max(image.height() / side, 1) * across});
  } else {
    edit.Set(path / "frames", {});
  }
  if (frames.Has("strip") || frames.Has("grid")) edit.Set(path / "frames", frames);
  if (mode == SpriteMode::kRectangle) PickRect(edit, path, QRect({0, 0}, image), image);
  if (mode != SpriteMode::kSlot) return;
  edit.Set(path / "slot", 0);
  if (side < 128) {  // The default of 16 by 16 would make the cells tiny.
    edit.Set(path / "sheet",
             Json::Array{std::max(image.width() / 8, 1), std::max(image.height() / 8, 1)});
  }
}

SpriteGrid::SpriteGrid(const Json& sprite, QSize image) : region({0, 0}, image) {
  if (const Json& rect = sprite["rect"]; rect.is_array()) {
    const QSizeF units = UnitsOf(sprite, image);
    const double x = image.width() / units.width();
    const double y = image.height() / units.height();
    region = {TypicalValue(rect[0]) * x, TypicalValue(rect[1]) * y, TypicalValue(rect[2]) * x,
              TypicalValue(rect[3]) * y};
  }
  const SpriteMode mode = ModeOf(sprite);
  if (mode == SpriteMode::kSlot || mode == SpriteMode::kSheet) {
    const Json& cells = mode == SpriteMode::kSlot ? sprite["sheet"] : sprite["frames"]["grid"];
    columns = std::clamp(cells[0].integer(16), 1, 8192);
    rows = std::clamp(cells[1].integer(16), 1, 8192);
  }
  cell = {region.width() / columns, region.height() / rows};
  if (mode != SpriteMode::kStrip || !(region.height() >= 1)) return;
  const Json& ratio = sprite["frames"]["strip"];
  const double height = region.width() * ratio[1].number(1) / std::max(ratio[0].number(1), 0.001);
  cell.setHeight(std::clamp(std::floor(height + 1e-4), 1.0, region.height()));
  rows = static_cast<int>(std::min(region.height() / cell.height(), 8192.0));
}

int SpriteGrid::CellAt(const QPointF& pixel) const {
  const auto index = [](double offset, double size, int count) {
    return size == 0 ? 0 : static_cast<int>(std::clamp(offset / size, 0.0, count - 1.0));
  };
  return index(pixel.y() - region.y(), cell.height(), rows) * columns +
         index(pixel.x() - region.x(), cell.width(), columns);
}

QRectF SpriteGrid::RectOf(int index) const {
  const int row = index / columns;
  return {region.topLeft() + QPointF(index % columns * cell.width(), row * cell.height()), cell};
}

void PickSlots(Edit& edit, const JsonPath& path, int first, int last) {
  edit.Set(path / "slot", std::min(first, last));
  if (first == last && !edit.Has(path.First(kLookDepth) / "frames") && !edit.Has(path / "frames"))
    return;
  if (first == last && path.size() == kLookDepth && edit.Remove(path / "frames")) return;
  edit.Set(path / "frames" / "count", std::abs(last - first) + 1);
  if (last < first || edit.Has(path / "frames" / "reverse"))
    edit.Set(path / "frames" / "reverse", last < first);
}

void PickRect(Edit& edit, const JsonPath& path, const QRect& pixels, QSize image) {
  const QSizeF units = UnitsOf(SpriteAt(edit, path), image);
  const double x = units.width() / image.width();
  const double y = units.height() / image.height();
  edit.Set(path / "rect", Json::Array{Tidy(pixels.x() * x), Tidy(pixels.y() * y),
                                      Tidy(pixels.width() * x), Tidy(pixels.height() * y)});
}

std::optional<Player> PlaySprite(const Document& document, const JsonPath& path) {
  const Definition& definition = document.definition();
  const JsonPath emitter = path.First(2);
  const double lifetime =
      std::clamp(TypicalValue(definition.Value(emitter / "init" / "lifetime")), 0.1, 60.0);
  Json lone =
      Json::Object{{"spawn", Json::Object{{"bursts", Json::Array(1, Json::Object{{"count", 1}})}}},
                   {"init", Json::Object{{"lifetime", lifetime}}},
                   {"look", SpriteAt(definition, path)}};
  // The image is named from the file that it is written in.
  const JsonPath texture =
      (definition.Has(path / "texture") ? path : path.First(kLookDepth)) / "texture";
  std::filesystem::path file = document.location().path;
  if (definition.ProvenanceOf(texture) == Provenance::kInherited)
    file = definition.BaseFileOf(texture);
  file.replace_filename("sprite.fx.json");

  for (const bool with_variables : {true, false}) {
    lone.Set("vars", with_variables ? definition.Get(emitter / "vars") : Json());
    const Json effect = Json::Object{{"params", definition.Get({"params"})},
                                     {"curves", definition.Get({"curves"})},
                                     {"emitters", Json::Array(1, lone)}};
    Diagnostics ignored;  // The document reports them.
    const converters::OpenedAsset opened =
        converters::OpenText(WriteJsonLine(effect), file, document.load_options(), ignored);
    if (opened.asset) return Player::Create(*opened.asset, {.stage = StageOptions()}, ignored);
  }
  return std::nullopt;
}

}  // namespace emberbox::editor
