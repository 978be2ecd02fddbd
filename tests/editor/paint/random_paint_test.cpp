// Hundreds of strokes, UV edits and keys, all undone again.

#include <QCoreApplication>
#include <QUndoStack>
#include <random>

#include "document/storage.h"
#include "document/strings.h"
#include "editor/support/random_keys.h"
#include "paint/painting.h"
#include "support/support.h"
#include "uv/auto_pack.h"
#include "uv/texture_edits.h"
#include "uv/uv_drag.h"
#include "uv/uv_edits.h"

namespace emberbox::editor {
namespace {

constexpr const char* kFox = R"(// A fox.
{
  "texture": "fox.png", "texSize": [64, 32.0], "skins": {"snow": "snow.png"},
  "mapTex": {"leg": [0, 16]},
  "parts": [
    {"name": "body", "boxes": [{"origin": [-3, 0, -3], "size": [6, 6, 9]}]}, // Long.
    {"name": "head", "texOffs": ["30 + 2", 0], "boxes": [{"origin": [-2, 0, 0], "size": [4, 4, 4]}]},
    {"name": "leg", "repeat": 2, "texOffs": "leg", "boxes": [{"size": [2, 5, 2]}]},
  ]
})";

class Artist {
 public:
  Artist(Document& document, unsigned seed) : document_(document), random_(seed) {}

  void Act() {
    const Sheet sheet = SheetsOf(document_).at(Below(2));
    const std::array parts{"body", "head", "leg"};
    const JsonPath box{"parts", parts[Below(3)], "boxes", 0};
    document_.Select({Below(2) == 0 ? box : box / "faces" / "front"});
    switch (Below(16)) {
      case 0:
        AutoPack(document_, sheet, {.gap = Below(2)});
        break;
      case 1:
        ResizeTexture(document_, sheet, {64, 32 << Below(2)}, 1 + Below(2));
        break;
      case 2:
        MakeTemplate(document_, sheet, 1 + Below(2));
        break;
      case 3:
        document_.Change("Switch UV", [&](Edit& edit) {
          (IsPerFace(edit, box) ? UseBoxUv : UsePerFace)(box, edit);
        });
        break;
      case 4: {
        UvDrag drag(document_, sheet, Below(2) == 0);
        for (int move = 0; move < 3; ++move) drag.MoveBy(QPoint(Below(21) - 10, Below(21) - 10));
        break;
      }
      case 5:
      case 6:
      case 7:
        document_.Change("Key",
                         [&](Edit& edit) { animate::EditKeysAtRandom(edit, "walk", random_); });
        break;
      default:
        return Paint(sheet);
    }
  }

 private:
  int Below(int count) { return static_cast<int>(random_() % count); }

  void Paint(const Sheet& sheet) {
    const auto point = [&] { return QPointF(Below(120) - 10, Below(120) - 10) / 100; };
    const Brush brush{.kind = static_cast<BrushKind>(Below(7)),
                      .color = static_cast<QRgb>(random_()),
                      .size = 1 + Below(5),
                      .strength = 100 - 60 * Below(2),
                      .mirror = Below(2) == 0,
                      .keep_alpha = Below(4) == 0};
    const std::uint32_t face =
        brush.kind == BrushKind::kFillFace ? static_cast<std::uint32_t>(Below(24)) : kNoIndex;
    Painting painting(document_, sheet, brush, {}, point());
    for (int move = 0; move < 3; ++move) {
      painting.Extend(point(), [&](const QPointF& from, const QPointF& to) {
        return std::vector<Crossing>{{face, from, to}};
      });
    }
    if (Below(10) == 0) painting.Cancel();
  }

  Document& document_;
  std::mt19937 random_;
};

struct Snapshot {
  explicit Snapshot(const Document& document) : text(document.text()) {
    for (const Sheet& sheet : SheetsOf(document))
      images.push_back(PixelsOf(document, sheet).copy());
  }
  friend bool operator==(const Snapshot&, const Snapshot&) = default;

  std::string text;
  std::vector<QImage> images;
};

TEST(RandomPaint, UndoRestoresTheTextAndEveryPixel) {
  int argc = 0;
  const QCoreApplication application(argc, nullptr);
  const test::TempFolder folder;
  // Noise, so that clear pixels hide colours too.
  std::mt19937 random(1);
  QImage noise(64, 32, QImage::Format_ARGB32);
  for (int i = 0; i < 64 * 32; ++i) {
    noise.setPixel(i % 64, i / 64, static_cast<QRgb>(random()) & (i % 3 == 0 ? 0xff'ffffU : ~0U));
  }
  for (const char* name : {"fox.png", "snow.png"}) ASSERT_TRUE(noise.save(FromPath(folder / name)));
  Document document({folder.Write("fox.model.json", kFox)}, {});
  QUndoStack& history = document.history();

  Artist artist(document, 9);
  std::vector<Snapshot> steps{Snapshot(document)};
  Diagnostics problems;
  for (int act = 0; act < 300; ++act) {
    const int before = history.index();
    artist.Act();
    ASSERT_FALSE(document.has_errors()) << document.text();
    ASSERT_LE(history.index(), before + 1);
    if (history.index() > before) steps.emplace_back(document);
    ASSERT_TRUE(steps.back() == Snapshot(document))
        << "a change that undo does not know of: " << act;
    if (act == 150) {
      ASSERT_TRUE(document.storage().Save(problems));
      ASSERT_NE(QImage(FromPath(folder / "fox.png")), noise);
    }
  }
  EXPECT_GT(history.count(), 200);
  for (int step = history.count(); step-- > 0;) {
    history.undo();
    ASSERT_TRUE(Snapshot(document) == steps[step]) << history.text(step).toStdString();
  }
  ASSERT_TRUE(document.storage().Save(problems));
  EXPECT_EQ(test::ReadText(folder / "fox.model.json"), kFox);
  for (const char* name : {"fox.png", "snow.png"})
    EXPECT_EQ(QImage(FromPath(folder / name)), noise);
  history.setIndex(history.count());
  EXPECT_TRUE(Snapshot(document) == steps.back());
}

}  // namespace
}  // namespace emberbox::editor
