// Changes to a document's UVs and images, judged by what its compiled faces then show.

#include <QCoreApplication>
#include <QUndoStack>
#include <algorithm>
#include <cmath>
#include <set>

#include "emberbox/internal/image.h"
#include "paint/painting.h"
#include "support/support.h"
#include "uv/auto_pack.h"
#include "uv/texture_edits.h"
#include "uv/uv_drag.h"
#include "uv/uv_edits.h"
#include "uv/uv_map.h"

namespace emberbox::editor {
namespace {

using test::Contains;

/// The colours at some points of each face, in every skin and frame.
std::vector<std::uint32_t> LookOf(const Document& document) {
  const Model& model = *ShownModelOf(document);
  std::vector<std::uint32_t> colors;
  for (std::size_t skin = 0; skin <= model.skins().size(); ++skin) {
    for (const Face& face : model.faces()) {
      const Material& material = model.materials()[face.material];
      const auto index =
          skin == 0 ? material.texture : model.skins()[skin - 1].textures[face.material];
      if (index == kNoIndex || material.wrap) continue;
      const Texture& texture = *model.textures()[index];
      const std::uint32_t height = texture.height / material.frames;
      const ModelVertex* corners = &model.vertices()[face.first_vertex];
      for (std::uint32_t i = 0; i < 9 * material.frames; ++i) {
        constexpr std::array kShares{0.0137, 0.5713, 0.9871};
        const auto pixel = [&](std::size_t axis, std::uint32_t size) {
          const auto along = [&](int from, int to) {
            return std::lerp(double{corners[from].uv[axis]}, double{corners[to].uv[axis]},
                             kShares[i % 3]);
          };
          const double uv = std::lerp(along(0, 1), along(face.corners - 1, 2), kShares[i / 3 % 3]);
          return static_cast<std::size_t>(std::clamp(uv * size + 1e-4, 0.0, size - 1.0));
        };
        const std::size_t row = i / 9 * height + pixel(1, height);
        const std::uint8_t* rgba =
            &texture.rgba[4 * (row * texture.width + pixel(0, texture.width))];
        colors.push_back(qRgba(rgba[0], rgba[1], rgba[2], rgba[3]));
      }
    }
  }
  return colors;
}

class UnwrapTest : public ::testing::Test {
 protected:
  /// No two of its pixels are alike.
  void WriteImage(const char* name, std::uint32_t width, std::uint32_t height, int blue = 0) const {
    Bytes rgba;
    for (std::uint32_t i = 0; i < width * height; ++i) {
      for (const std::uint32_t value : {i % width, i / width, std::uint32_t(blue), 255U}) {
        rgba.push_back(static_cast<std::uint8_t>(value));
      }
    }
    folder_.Write(name, AsText(EncodePng(MakeTexture(name, width, height, rgba))));
  }

  Document& OpenFile(const std::filesystem::path& path) {
    document_.emplace(Location{path}, LoadOptions{});
    QObject::connect(&*document_, &Document::Refused,
                     [this](const QString& reason) { refusal_ = reason.toStdString(); });
    EXPECT_FALSE(document_->has_errors()) << document_->problems()[0].message;
    return *document_;
  }

  /// `fields` are those of the file. Its texture is "skin.png", of 64x32 unless it was written.
  Document& Open(const std::string& fields) {
    if (!exists(folder_ / "skin.png")) WriteImage("skin.png", 64, 32);
    return OpenFile(
        folder_.Write("thing.model.json", R"({"texture": "skin.png", )" + fields + "}"));
  }

  [[nodiscard]] Sheet sheet() const { return *CurrentSheet(*document_); }
  [[nodiscard]] std::string At(const JsonPath& path) const {
    std::string text = WriteJsonLine(document_->Get(path));
    std::erase(text, ' ');
    return text;
  }
  [[nodiscard]] int Faults() const {
    const UvMap map(*document_, sheet());
    return map.overlaps().clashing + map.outside();
  }

  void Move(const JsonPath& selected, const QPointF& by, bool carry = false) {
    document_->Select({selected});
    UvDrag drag(*document_, sheet(), carry);
    drag.MoveBy(by / 2);
    drag.MoveBy(by);
  }

  /// The texels that a click on the flat image changes.
  std::set<std::pair<int, int>> Click(const QPoint& texel, Brush brush) {
    brush.color = qRgb(1, 2, 3);
    const QImage before = PixelsOf(*document_, sheet());
    const QPointF uv((texel.x() + 0.5) / before.width(), (texel.y() + 0.5) / before.height());
    Painting(*document_, sheet(), brush, {}, {}).Extend({}, [&](const QPointF&, const QPointF&) {
      return std::vector<Crossing>{{kNoIndex, uv, uv}};
    });
    const QImage after = PixelsOf(*document_, sheet());
    std::set<std::pair<int, int>> changed;
    for (int y = 0; y < after.height(); ++y) {
      for (int x = 0; x < after.width(); ++x) {
        if (after.pixel(x, y) != before.pixel(x, y)) changed.emplace(x, y);
      }
    }
    return changed;
  }

  int argc_ = 0;
  QCoreApplication application_{argc_, nullptr};
  test::TempFolder folder_;
  std::optional<Document> document_;
  std::string refusal_;
};

using Texels = std::set<std::pair<int, int>>;

TEST_F(UnwrapTest, ADragChangesTheValueThatPlacesTheBox) {
  Document& document = Open(R"("params": {"u": 2}, "mapTex": {"leg": [0, 16]}, "parts": [
    {"name": "head", "texOffs": ["v.u", 0], "boxes": [{"size": [2, 2, 2]}]},
    {"name": "body", "texOffs": [20, 0], "boxes": [{"size": [2, 2, 2]}, {"size": [1, 1, 1]}]},
    {"name": "leg", "repeat": 2, "texOffs": "leg", "boxes": [{"size": [2, 2, 2]}]}])");
  Move({"parts", "head"}, {4.2, 0.8});
  EXPECT_EQ(At({"parts", "head", "texOffs"}), R"(["v.u+4",1])");
  Move({"parts", "body", "boxes", 1}, {10, 6});
  EXPECT_EQ(At({"parts", "body", "texOffs"}), "[20,0]");
  EXPECT_EQ(At({"parts", "body", "boxes", 1, "texOffs"}), "[30,6]");
  Move({"parts", "leg", "boxes", 0}, {500, -500});  // Stops at the edges.
  EXPECT_EQ(At({"mapTex", "leg"}), "[56,0]");
  EXPECT_EQ(At({"parts", "leg", "texOffs"}), R"("leg")");
  EXPECT_EQ(document.history().count(), 3);
}

TEST_F(UnwrapTest, OneFaceMovesAloneAndCanTakeItsPixels) {
  WriteImage("skin.png", 128, 64);
  Document& document = Open(R"("parts": [{"name": "a", "boxes": [{"size": [4, 3, 2]}]}])");
  const auto look = LookOf(document);
  const JsonPath front{"parts", "a", "boxes", 0, "faces", "front"};
  Move(front, {40, 20}, true);
  EXPECT_EQ(At(front), "[22,12,26,15]");
  EXPECT_EQ(At(front.Parent() / "back"), "{}");
  EXPECT_EQ(LookOf(document), look);

  document.Change("", [&](Edit& edit) { FlipFace(front, 0, edit); });
  UvDrag(document, sheet(), false).StretchBy({4, -100}, Qt::RightEdge | Qt::BottomEdge);
  EXPECT_EQ(At(front), "[28,12,22,13]");
  document.Change("", [&](Edit& edit) { TurnFace(front, edit); });
  EXPECT_EQ(At(front), R"({"uv":[28,12,22,13],"rotation":90})");
}

TEST_F(UnwrapTest, PerFaceUvLooksTheSameAndGoesBack) {
  Document& document =
      Open(R"("params": {"w": 3.5, "old": true}, "mapTex": {"m": [30, 9]}, "parts": [
    {"name": "a", "texOffs": [1, 2], "mirror": true, "boxes": [{"size": [4, 3.5, 2], "humanoid": true}]},
    {"name": "b", "texOffs": "m", "boxes": [{"size": [2.5, 3, 1.5], "floorUv": false}]},
    {"name": "c", "repeat": 2, "texOffs": ["v.i * 14", 20],
     "boxes": [{"size": ["v.w", 2, 3], "humanoid": "v.old"}]}])");
  const std::string written = WriteJsonLine(document.definition().own());
  const auto look = LookOf(document);
  document.playback().Set("w", "2");
  const auto narrow = LookOf(document);
  const auto change = [&](void (*how)(const JsonPath&, Definition&)) {
    document.Change("", [&](Edit& edit) {
      for (const char* part : {"a", "b", "c"}) how({"parts", part, "boxes", 0}, edit);
    });
  };
  change(UsePerFace);
  ASSERT_FALSE(document.has_errors()) << document.text();
  EXPECT_EQ(At({"parts", "a", "boxes", 0, "faces", "bottom"}), "[7,4,11,2]");
  EXPECT_EQ(LookOf(document), narrow);
  document.playback().Set("w", "");
  EXPECT_EQ(LookOf(document), look);
  change(UseBoxUv);
  EXPECT_EQ(WriteJsonLine(document.definition().own()), written);

  change(UsePerFace);
  Move({"parts", "a"}, {5, 3});
  const auto moved = LookOf(document);
  change(UseBoxUv);
  EXPECT_EQ(At({"parts", "a", "boxes", 0, "texOffs"}), "[6,5]");
  EXPECT_EQ(LookOf(document), moved);
}

TEST_F(UnwrapTest, PackingGrowsTheTextureAndEverySkinFollows) {
  WriteImage("skin.png", 32, 16);
  WriteImage("night.png", 64, 32, 1);
  WriteImage("glow.png", 32, 32, 2);
  WriteImage("flag.png", 32, 16, 3);
  Document& document = Open(R"("texSize": [32, 16], "skins": {"night": "night.png"},
    "materials": {"glow": {"texture": "glow.png", "frames": 2}, "flag": {"texture": "flag.png"}},
    "layers": {"glow": {"parts": ["head"], "material": "glow", "grow": 0.1}},
    "parts": [
      {"name": "head", "boxes": [{"size": [8, 8, 8]}, {"size": [2, 3, 1], "texOffs": [29, 14]}]},
      {"name": "legs", "repeat": 2, "boxes": [{"size": [3, 6, 3]}, {"size": [3, 6, 3], "mirror": true}]},
      {"name": "fin", "boxes": [{"size": [0, 4, 4], "faces": {"left": {"uv": [9, 9, 5, 5], "rotation": 90}}}],
       "meshes": [{"vertices": [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]],
                   "faces": [{"vertices": [0, 1, 2, 3], "uvs": [[8, 8], [12, 8], [12, 12], [8, 12]]}]}]},
      {"name": "flag", "material": "flag", "boxes": [{"size": [5, 5, 1]}]}])");
  const std::string text(document.text());
  const auto look = LookOf(document);
  ASSERT_GT(Faults(), 0);
  ASSERT_TRUE(AutoPack(document, sheet())) << refusal_;
  EXPECT_EQ(Faults(), 0);
  EXPECT_EQ(At({"texSize"}), "[32,32]");
  EXPECT_EQ(At({"materials", "flag", "texSize"}), "[32,16]");
  EXPECT_EQ(At({"parts", "legs", "boxes", 0, "texOffs"}),
            At({"parts", "legs", "boxes", 1, "texOffs"}));
  EXPECT_EQ(LookOf(document), look);

  ASSERT_TRUE(AutoPack(document, sheet(), {.gap = 1, .keep_shared = false})) << refusal_;
  EXPECT_NE(At({"parts", "legs", "boxes", 0, "texOffs"}),
            At({"parts", "legs", "boxes", 1, "texOffs"}));
  EXPECT_EQ(LookOf(document), look);

  ASSERT_EQ(document.history().count(), 2);
  document.history().setIndex(0);
  EXPECT_EQ(document.text(), text);
  EXPECT_EQ(LookOf(document), look);
  EXPECT_FALSE(document.modified());
}

TEST_F(UnwrapTest, EverySampleLooksTheSameOncePacked) {
  int packed = 0;
  for (const auto& file : std::filesystem::directory_iterator(test::SourcePath("samples/models"))) {
    if (file.path().extension() != ".json") continue;
    Document& document = OpenFile(file.path());
    const auto look = LookOf(document);
    refusal_.clear();
    packed += AutoPack(document, sheet()) ? 1 : 0;
    EXPECT_EQ(refusal_, "") << file;
    EXPECT_TRUE(LookOf(document) == look) << file;
  }
  EXPECT_GT(packed, 20);
}

TEST_F(UnwrapTest, OtherPeoplesModelsLookTheSameOncePacked) {
  EMBERBOX_SKIP_WITHOUT_CORPUS();
  int packed = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(*test::CorpusFolder())) {
    if (file.path().extension() != ".bbmodel") continue;
    Document& document = document_.emplace(Location{file.path()}, LoadOptions{});
    if (!ShownModelOf(document) || !CurrentSheet(document) || !sheet().texture) continue;
    const auto look = LookOf(document);
    packed += AutoPack(document, sheet()) ? 1 : 0;
    EXPECT_FALSE(document.has_errors()) << file;
    EXPECT_TRUE(LookOf(document) == look) << file;
  }
  EXPECT_GT(packed, 0);
}

TEST_F(UnwrapTest, PackingRefusesWhatWouldLosePaint) {
  WriteImage("skin.png", 32, 16);
  const std::string parts =
      R"("parts": [{"name": "a", "boxes": [{"size": [8, 8, 8]}, {"size": [7, 7, 7]}]}])";
  Open(parts);
  EXPECT_FALSE(AutoPack(*document_, sheet()));
  EXPECT_TRUE(Contains(refusal_, "skin.png cannot follow"));
  Open(R"("params": {"h": 16}, "texSize": [32, "v.h"], )" + parts);
  EXPECT_FALSE(AutoPack(*document_, sheet()));
  EXPECT_TRUE(Contains(refusal_, "texSize is an expression"));
  EXPECT_FALSE(document_->modified());
}

TEST_F(UnwrapTest, ResizingKeepsEachFacesPaint) {
  WriteImage("night.png", 64, 32, 1);
  Document& document = Open(R"("skins": {"night": "night.png"}, "parts": [
    {"name": "a", "boxes": [{"size": [4, 3, 2]}, {"size": [2, 2, 2], "texOffs": [8, 8], "texSize": [32, 16]}]}])");
  const auto look = LookOf(document);
  ASSERT_TRUE(ResizeTexture(document, sheet(), {48, 64}, 2)) << refusal_;
  EXPECT_EQ(sheet().frame_size(), QSize(96, 128));
  EXPECT_EQ(SheetsOf(document)[1].frame_size(), QSize(48, 64));
  EXPECT_EQ(At({"parts", "a", "boxes", 1, "texSize"}), "[24,32]");
  EXPECT_EQ(LookOf(document), look);
  EXPECT_FALSE(ResizeTexture(document, sheet(), {8192, 64}, 2));
  EXPECT_TRUE(Contains(refusal_, "at most 8192"));
}

TEST_F(UnwrapTest, MirrorPaintingGoesByGeometry) {
  Open(R"("parts": [
    {"name": "head", "rot": [0, 25, 0], "boxes": [{"origin": [-3, -4, -2], "size": [6, 4, 4]}]},
    {"name": "p", "pos": [6, 0, 0], "rot": [10, 30, 20], "texOffs": [0, 16], "boxes": [{"size": [4, 3, 2]}]},
    {"name": "q", "pos": [-6, 0, 0], "rot": [10, -30, -20], "texOffs": [20, 16],
     "boxes": [{"origin": [-4, 0, 0], "size": [4, 3, 2]}]},
    {"name": "lone", "pos": [9, 9, 9], "texOffs": [40, 0], "boxes": [{"size": [2, 2, 2]}]}])");
  const Brush brush{.mirror = true};
  // The front of p runs from u = 2 to 5, and that of q from 22 to 25.
  EXPECT_EQ(Click({2, 19}, brush), (Texels{{2, 19}, {25, 19}}));
  // The left of p starts at its front, at u = 6; the right of q ends at its front, at 21.
  EXPECT_EQ(Click({6, 18}, brush), (Texels{{6, 18}, {21, 18}}));
  // The turned head is mirrored across its own middle. Its front runs from 4 to 9.
  EXPECT_EQ(Click({5, 6}, brush), (Texels{{5, 6}, {8, 6}}));
  EXPECT_EQ(Click({42, 2}, brush), (Texels{{42, 2}}));
  EXPECT_EQ(Click({60, 30}, brush), (Texels{{60, 30}}));
}

TEST_F(UnwrapTest, PaintCanBeHeldToTheSelection) {
  Open(R"("parts": [{"name": "a", "boxes": [{"size": [1, 2, 1]}]}])")
      .Select({{"parts", "a", "boxes", 0, "faces", "front"}});
  EXPECT_EQ(Click({1, 1}, {.size = 5, .selection_only = true}), (Texels{{1, 1}, {1, 2}}));
}

TEST_F(UnwrapTest, PaintingAShippedOrAbsentTextureMakesAFileOfItsOwn) {
  Document& cow = OpenFile(folder_.Write("cow.model.json", R"({"extends": "emberbox:cow"})"));
  EXPECT_EQ(Click({7, 7}, {}), (Texels{{7, 7}}));
  EXPECT_EQ(Click({8, 7}, {}), (Texels{{8, 7}}));
  EXPECT_EQ(At({"texture"}), R"("cow.png")");
  cow.history().setIndex(0);
  EXPECT_EQ(cow.text(), R"({"extends": "emberbox:cow"})");
  cow.playback().Set("skin", std::string(ShownModelOf(cow)->skins()[0].name));
  Click({7, 7}, {});
  EXPECT_EQ(cow.definition().ProvenanceOf({"texture"}), Provenance::kInherited);
  EXPECT_EQ(cow.definition().ProvenanceOf(sheet().references[0]), Provenance::kOverride);

  OpenFile(folder_.Write("bare.model.json",
                         R"({"parts": [{"name": "a", "boxes": [{"size": [2, 2, 2]}]}]})"));
  EXPECT_EQ(Click({2, 2}, {}), (Texels{{2, 2}}));
  EXPECT_EQ(At({"texture"}), R"("bare.png")");
  EXPECT_EQ(PixelsOf(*document_, sheet()).pixel(3, 3), qRgb(255, 255, 255));
}

TEST_F(UnwrapTest, PaintsAnEmbeddedImageThatIsNamedAfterItsModel) {
  WriteImage("skin.png", 16, 16);
  const std::string png =
      QByteArray::fromStdString(test::ReadText(folder_ / "skin.png")).toBase64().toStdString();
  OpenFile(folder_.Write("cube.bbmodel", R"({"meta": {"format_version": "4.5", "box_uv": true},
    "resolution": {"width": 16, "height": 16}, "outliner": ["a"],
    "elements": [{"uuid": "a", "from": [0, 0, 0], "to": [2, 2, 2], "faces": {"north": {"texture": 0}}}],
    "textures": [{"name": "cube.png", "source": "data:image/png;base64,)" +
                                             png + "\"}]}"));
  ASSERT_EQ(At({"texture"}), R"("cube.png")");
  EXPECT_EQ(Click({2, 2}, {}), (Texels{{2, 2}}));
  EXPECT_EQ(Click({3, 2}, {}), (Texels{{3, 2}}));
  EXPECT_EQ(At({"texture"}), R"("cube_painted.png")");
}

}  // namespace
}  // namespace emberbox::editor
