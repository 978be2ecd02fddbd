// Documents without a window: what edits do to the text, inheritance, history and the disk.

#include <QDir>
#include <QSaveFile>
#include <QTemporaryDir>
#include <QTest>
#include <QUndoStack>
#include <random>

#include "document/inheritance.h"
#include "document/storage.h"
#include "document/strings.h"
#include "document/templates.h"
#include "document/values.h"
#include "emberbox/converters/export.h"
#include "emberbox/internal/effect_io.h"
#include "emberbox/internal/file_overlay.h"
#include "emberbox/internal/format_match.h"
#include "emberbox/internal/image.h"
#include "support/random_keys.h"

namespace emberbox::editor {
namespace {

namespace fs = std::filesystem;

constexpr const char* kWolf = R"(// A wolf.
{
  "texture": "wolf.png", "x-studio": {"owner": "Ünal"},
  "params": {"reach": 2},
  "parts": [
    {
      "name": "body",
      "pos": [0, 1.50, "v.reach"], // Keep it low.
      "boxes": [{"origin": [-3, 0, -3], "size": [6, 6, 9]}],
      "children": [
        // Wags.
        {
          "name": "tail",
          "scale": 2
        }, // The end.
        {"name": "head", "boxes": [{"size": [4, 4, 4], "texOffs": [32, 0]}]},
      ]
    },
    {"name": "shadow"}
  ],
  "skinBoxes": [{"part": "head", "size": [1, 1, 1], "origin": [9, 9, 9], "texOffs": [50, 20]}],
  "animations": {"wag": {"length": 1, "events": [{"time": 0, "name": "a"}],
    "parts": {"tail": {"rot": [{"time": 0, "value": [0, 9, 0]}], "pos": [0, 1, 0]}}}}
}
)";

constexpr const char* kSmoke = R"({"params": {"heat": 1}, "emitters": [
  {"spawn": {"rate": 5}, /* slow */ "shape": {"type": "sphere", "radius": 2}},
  {"name": "ash", "spawn": {"rate": 1, "max": 50}, "look": {"size": {"curve": [[0, 1], [1, 2]]}}}]})";

TexturePtr Plain(std::uint32_t side, std::uint8_t level) {
  return std::make_shared<const Texture>(
      MakeTexture("", side, side, Bytes(std::size_t{side} * side * 4, level)));
}

TexturePtr Dabbed(const TexturePtr& image, std::size_t byte, std::uint8_t level) {
  Bytes rgba(image->rgba.begin(), image->rgba.end());
  rgba[byte % rgba.size()] = level;
  return std::make_shared<const Texture>(
      MakeTexture("", image->width, image->height, std::move(rgba)));
}

QString Line(const Json& value) { return FromUtf8(WriteJsonLine(value)); }
QString TextOf(const Document& document) { return FromUtf8(document.text()); }
QString Own(const Document& document) { return Line(document.definition().own()); }

/// An effect's compiled bytes. A model's depend on the order that its parts are written in, so this
/// is its mesh, and its pose in each clip.
Bytes Compiled(const Asset& asset) {
  Bytes bytes;
  const auto add = [&](const auto& items) {
    for (const std::byte byte : std::as_bytes(std::span(items)))
      bytes.push_back(static_cast<std::uint8_t>(byte));
  };
  if (asset.effect) add(EffectBytes(*asset.effect));
  if (asset.effect) return bytes;
  add(asset.model->vertices());
  for (const Part& part : asset.model->parts()) add(part.name);
  for (const Setting& setting : asset.model->settings())
    add(std::array{setting.initial, setting.min, setting.max});
  std::vector<std::string> clips{""};
  for (const Clip& clip : asset.model->clips()) clips.emplace_back(clip.name);
  for (const std::string& clip : clips) {
    Diagnostics ignored;
    std::optional<Player> player = Player::Create(asset, {.clip = clip}, ignored);
    player->Seek(0.05);
    add(player->pose()->bones);
  }
  return bytes;
}

/// What the loader makes of the editor's merged view, against what it makes of the files.
bool FlattensFaithfully(const Document& document) {
  Diagnostics ignored;
  const auto flat =
      converters::OpenText(WriteJson(document.definition().Flattened()), document.location().path,
                           document.load_options(), ignored);
  if (flat.asset && Compiled(*flat.asset) == Compiled(*document.asset())) return true;
  qWarning().noquote() << FromUtf8(ignored.ToString() +
                                   WriteJson(document.definition().Flattened()));
  return false;
}

/// Makes edits of every kind, at places that the format's description leads to.
class Monkey {
 public:
  Monkey(Document& document, unsigned seed) : document_(document), random_(seed) {}

  /// Gives the place that was set, or the empty path.
  JsonPath Act(Edit& edit, Json& value) {
    JsonPath path = Wander(edit);
    const format::Type* type = edit.Describe(path).type;
    const std::vector<std::string> parts = edit.Names({"parts"});
    switch (Below(14)) {
      case 0:
        if (path.size() > 1) edit.Remove(path);
        return {};
      case 1:
        if (path.size() > 1) edit.Revert(path);
        return {};
      case 2:
        if (!parts.empty())
          edit.Reparent(parts[Below(parts.size())], Below(4) > 0 ? parts[Below(parts.size())] : "");
        return {};
      case 3:
        edit.Rename(path.First(2), "n" + std::to_string(Below(1000)));
        return {};
      case 4:
        for (std::size_t depth = 1; depth <= path.size(); ++depth) {
          if (path[depth - 1].is_index()) edit.Move(path.First(depth), Below(3));
        }
        return {};
      case 5:
        if (const auto file = document_.FileOf({"texture"}); file && document_.Image(*file)) {
          const auto level = static_cast<std::uint8_t>(Below(256));
          edit.SetImage(*file, Below(9) > 0 ? Dabbed(document_.Image(*file), Below(100'000), level)
                                            : Plain(8 << Below(3), level));
        }
        return {};
      case 6:
      case 7:
        animate::EditKeysAtRandom(edit, Below(2) == 0 ? "wag" : "made", random_);
        return {};
      case 8:
        if (parts.empty()) return {};
        edit.Set({"parts", edit.FreeName({"parts"}, "part"), "boxes", 0, "size"},
                 Json::Array{1, 2, 3});
        return {};
      default:
        if (type == nullptr || path.back().key == "name") return {};
        value = BlankValue(*type);
        if (value.is_array() || value.is_object()) return {};
        if (value.is_number())
          value = Below(5) > 0
                      ? Json(std::clamp(static_cast<double>(Below(9)), type->min, type->max))
                      : Json("1 + 1");
        edit.Set(path, value);
        return path;
    }
  }

  std::size_t Below(std::size_t count) { return random_() % count; }

 private:
  JsonPath Wander(const Definition& definition) {
    JsonPath path;
    if (Below(3) > 0) path = {definition.kind() == AssetKind::kModel ? "parts" : "emitters"};
    while (const format::Type* any = definition.Describe(path).type) {
      const Json& value = definition.Value(path);
      const format::Type& type = format::Alternative(value, *any);
      const std::vector<std::string> names = definition.Names(path);
      if (type.kind == format::Kind::kObject && (names.empty() || Below(3) == 0)) {
        const std::string& name = type.fields[Below(type.fields.size())].name;
        if (IsStructural(name)) continue;
        path = path / name;
      } else if (type.kind == format::Kind::kTuple) {
        path = path / Below(type.parts.size());
      } else if (names.empty() || (path.size() > 1 && Below(8) == 0)) {
        break;
      } else if (value.is_array() && RuleAt(definition.kind(), path) != Rule::kByName) {
        path = path / Below(names.size());
      } else if (const std::string& name = names[Below(names.size())]; !IsStructural(name)) {
        path = path / name;
      }
    }
    return path;
  }

  static bool IsStructural(const std::string& name) {
    return std::set<std::string>{"extends", "version", "children", "addBoxes", "remove",
                                 "merge",   "texture", "prepare",  "update"}
        .contains(name);
  }

  Document& document_;
  std::mt19937 random_;
};

}  // namespace

class DocumentTest final : public QObject {
  Q_OBJECT

  [[nodiscard]] fs::path Path(const QString& name) const {
    return ToPath(QDir(folder_->path()).canonicalPath() + '/' + name);
  }

  void Write(const QString& name, const QByteArray& bytes) const {
    QSaveFile file(FromPath(Path(name)));
    QVERIFY(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.commit());
  }
  void Write(const QString& name, const TexturePtr& image) const {
    Write(name, QByteArray::fromStdString(std::string(AsText(EncodePng(*image)))));
  }
  [[nodiscard]] QByteArray Read(const QString& name) const {
    return QByteArray::fromStdString(std::string(AsText(ReadFile(Path(name)).value_or(Bytes()))));
  }

  Document& Open(const QString& name, const QByteArray& bytes = {}) {
    if (!bytes.isNull()) Write(name, bytes);
    return *(document_ = std::make_unique<Document>(Location{Path(name)}, LoadOptions{}));
  }
  Document& OpenPup() { return Open("pup.model.json", R"({"extends": "wolf.model.json"})"); }

  /// The text after one edit of `text`.
  QString After(const QByteArray& text, const std::function<void(Edit&)>& change) {
    Open("case.model.json", text).Change("", change);
    return TextOf(*document_);
  }

  std::unique_ptr<QTemporaryDir> folder_;
  std::unique_ptr<Document> document_;
  Diagnostics problems_;

 private Q_SLOTS:
  void init() {
    folder_ = std::make_unique<QTemporaryDir>();
    problems_ = {};
    Write("wolf.model.json", kWolf);
    Write("smoke.fx.json", kSmoke);
    Write("wolf.png", Plain(64, 200));
  }
  void cleanup() { document_.reset(); }

  void OneEditIsAMinimalDiff() {
    const auto set = [this](const JsonPath& path, const Json& value) {
      return After(kWolf, [&](Edit& edit) { edit.Set(path, value); });
    };
    const auto with = [](const char* before, const char* after) {
      return QString(kWolf).replace(before, after);
    };
    QCOMPARE(set({"parts", "body", "pos", 0}, 7), with("[0, 1.50", "[7, 1.50"));
    QCOMPARE(set({"parts", "body", "pos"}, Json::Array{7, 1.5, "v.reach"}),
             with("[0, 1.50", "[7, 1.50"));
    QCOMPARE(set({"parts", "body", "rot", 1}, 5),
             with("low.\n", "low.\n      \"rot\": [0, 5, 0],\n"));
    QCOMPARE(set({"parts", "shadow", "visible"}, false),
             with("\"shadow\"", "\"shadow\", \"visible\": false"));
    QCOMPARE(set({"parts", "tail", "visible"}, false),
             with("\"scale\": 2", "\"scale\": 2,\n          \"visible\": false"));
    QCOMPARE(set({"parts", "tail", "scale", 2}, 3), with("\"scale\": 2", "\"scale\": [2, 2, 3]"));
    QCOMPARE(set({"params", "reach", "default"}, 3), with("\"reach\": 2", "\"reach\": 3"));
    QCOMPARE(set({"params", "reach", "max"}, 8),
             with("\"reach\": 2", "\"reach\": {\"default\": 2, \"max\": 8}"));
    QCOMPARE(set({"parts", "shadow"}, {}), with(",\n    {\"name\": \"shadow\"}", ""));
    QCOMPARE(set({"parts", "body", "pos"}, {}),
             with("      \"pos\": [0, 1.50, \"v.reach\"], // Keep it low.\n", ""));
  }

  void NewTextIsLaidOutLikeItsNeighbours() {
    const auto add = [](Edit& edit) { edit.Set({"scale"}, 2); };
    QCOMPARE(After("{\r\n\t\"version\": 1 // one\r\n}", add),
             "{\r\n\t\"version\": 1, // one\r\n\t\"scale\": 2\r\n}");
    QCOMPARE(After("{\"version\": 1,}", add), "{\"version\": 1, \"scale\": 2,}");
    QCOMPARE(After("{ // none\n}", add), "{ // none\n\"scale\": 2\n}");
    QCOMPARE(After("{\n  \"parts\": []\n}",
                   [](Edit& edit) {
                     for (const char* name : {"a", "b"})
                       edit.Set({"parts", name, "boxes", 0, "size"}, Json::Array{1, 2, 3});
                   }),
             "{\n  \"parts\": [\n    {\"name\": \"a\", \"boxes\": [{\"size\": [1, 2, 3]}]},\n"
             "    {\"name\": \"b\", \"boxes\": [{\"size\": [1, 2, 3]}]}\n  ]\n}");
  }

  void APartMovesWithItsComments() {
    const QString tail =
        "        // Wags.\n        {\n          \"name\": \"tail\",\n          \"scale\": 2\n      "
        "  }, // The end.\n";
    QCOMPARE(After(kWolf, [](Edit& edit) { edit.Reparent("tail", "", "shadow"); }),
             QString(kWolf).remove(tail).replace(
                 "    {\"name\": \"shadow",
                 QString(tail).replace("        ", "    ") + "    {\"name\": \"shadow"));
    QCOMPARE(After(kWolf, [](Edit& edit) { edit.Reparent("body", "tail"); }), kWolf);
    const QByteArray nameless = R"({"parts": [{"children": [{"name": "a"}]}, {"name": "b"}]})";
    QCOMPARE(After(nameless, [](Edit& edit) { edit.Reparent("a", "b"); }), nameless);
  }

  void DraggingKeepsAnExpression() {
    const auto moved = [](const char* text, double delta) {
      return FromUtf8(Offset(text, delta).string());
    };
    QCOMPARE(moved("v.reach", 2), "v.reach + 2");
    QCOMPARE(moved("v.reach + 2", -2), "v.reach");
    QCOMPARE(moved("v.reach - 0.1", -0.2), "v.reach - 0.3");
    QCOMPARE(moved("v.a * -2", 1), "v.a * -2 + 1");
    QCOMPARE(moved("v.a * 1e-3", 1), "v.a * 1e-3 + 1");
    QCOMPARE(moved("q.x ? 1 : v.a + 2", 1), "(q.x ? 1 : v.a + 2) + 1");
    QCOMPARE(moved("t.a = 1; return t.a;", 1), "t.a = 1; return t.a + 1;");
    QCOMPARE(Line(Negate("v.a + 1")), "\"-(v.a + 1)\"");
    QCOMPARE(Line(Negate(Negate("v.a + 1"))), "\"v.a + 1\"");
  }

  void ADragIsOneStepAndCanBeTakenBack() {
    Document& wolf = Open("wolf.model.json");
    const JsonPath x{"parts", "body", "pos", 0};
    for (const DragId drag : {wolf.NewDrag(), wolf.NewDrag()}) {
      for (const double step : {1.0, 10.25, 3.0})
        wolf.Set(x, step * static_cast<double>(drag), drag);
    }
    QCOMPARE(wolf.history().count(), 2);
    QCOMPARE(wolf.asset()->model->parts()[0].pos[0], 6.0F);
    wolf.CancelDrag(2);
    QCOMPARE(wolf.history().count(), 1);
    QCOMPARE(wolf.asset()->model->parts()[0].pos[0], 3.0F);
    const DragId back = wolf.NewDrag();
    for (const int step : {4, 3}) wolf.Set(x, step, back);
    QCOMPARE(wolf.history().count(), 1);
    wolf.history().undo();
    QCOMPARE(TextOf(wolf), kWolf);
    QVERIFY(!wolf.modified());
  }

  void EditingWhatIsInheritedWritesAnOverride() {
    const auto own = [this](const std::function<void(Edit&)>& change) {
      OpenPup().Change("", change);
      if (document_->has_errors() || !FlattensFaithfully(*document_))
        return QString("it does not compile alike");
      return Own(*document_).remove(R"("extends": "wolf.model.json", )");
    };
    QCOMPARE(own([](Edit& e) { e.Set({"parts", "head", "rot", 0}, 9); }),
             R"({"parts": [{"name": "head", "rot": [9, 0, 0]}]})");
    QCOMPARE(
        own([](Edit& e) { e.Set({"parts", "head", "boxes", 0, "size", 1}, 5); }),
        R"({"parts": [{"name": "head", "boxes": [{"size": [4, 5, 4], "texOffs": [32, 0]}]}]})");
    QCOMPARE(own([](Edit& e) {
               e.Insert({"parts", "head", "boxes"},
                        Json::Object{{"size", Json::Array{1, 1, 1}, {}}});
             }),
             R"({"parts": [{"name": "head", "addBoxes": [{"size": [1, 1, 1]}]}]})");
    QCOMPARE(own([](Edit& e) { e.Remove({"parts", "shadow"}); }),
             R"({"parts": [{"name": "shadow", "remove": true}]})");
    QCOMPARE(own([](Edit& e) { e.Reparent("head", "shadow"); }),
             R"({"parts": [{"name": "head", "parent": "shadow"}]})");
    QCOMPARE(own([](Edit& e) { e.Set({"params", "reach", "max"}, 4); }),
             R"({"params": {"reach": {"max": 4}}})");
    QCOMPARE(own([](Edit& e) { e.Set({"animations", "wag", "parts", "tail", "pos", 1}, 2); }),
             R"({"animations": {"wag": {"parts": {"tail": {"pos": [0, 2, 0]}}, "merge": true}}})");

    QCOMPARE(own([](Edit& e) { e.Remove({"parts", "head"}); }),
             R"({"parts": [{"name": "head", "remove": true}]})");

    OpenPup().Change(
        "", [](Edit& edit) { edit.Remove({"animations", "wag", "parts", "tail", "pos"}); });
    QCOMPARE(document_->asset()->model->clips()[0].tracks.size(), 1U);
    QCOMPARE(document_->asset()->model->clips()[0].events.size(), 1U);

    QString refusal;
    connect(&OpenPup(), &Document::Refused, this, [&](const QString& reason) { refusal = reason; });
    QVERIFY(!document_->Set({"skinBoxes", 0, "grow"}, 1));
    QVERIFY(refusal.contains("skinBoxes[0].grow"));

    Document& fog = Open("fog.fx.json", R"({"extends": "smoke.fx.json"})");
    fog.Set({"emitters", "ash", "spawn", "rate"}, 3);
    fog.Set({"emitters", "emitter0", "shape", "type"}, "box");
    QCOMPARE(Line(fog.Get({"emitters", "ash", "spawn"})), R"({"rate": 3, "max": 50})");
    QCOMPARE(Line(fog.Get({"emitters", "emitter0", "shape"})), R"({"type": "box"})");
    QVERIFY(FlattensFaithfully(fog));
  }

  void AnOverrideIsKnownAsOneAndReverts() {
    Document& pup = OpenPup();
    const JsonPath box{"parts", "head", "boxes", 0};
    for (const JsonPath& path :
         {box / "size", JsonPath{"parts", "body", "pos"}, JsonPath{"parts", "head", "rot"}}) {
      QVERIFY(pup.definition().ProvenanceOf(path) <= Provenance::kInherited);
      pup.Set(path / 1, 7);
      QCOMPARE(pup.definition().ProvenanceOf(path), Provenance::kOverride);
      QCOMPARE(pup.definition().ProvenanceOf(box / "texOffs"), Provenance::kInherited);
      pup.Change("", [&](Edit& edit) { edit.Revert(path); });
      QCOMPARE(Own(pup), R"({"extends": "wolf.model.json"})");
    }
  }

  void TheMergedViewOfEverySampleCompilesAsItsFilesDo() {
    int extending = 0;
    for (const converters::AssetSource& source : converters::ShippedAssets()) {
      if (AsText(*ReadFile(source.path)).find("\"extends\"") == std::string_view::npos) continue;
      ++extending;
      QVERIFY2(FlattensFaithfully(Document({source.path}, {})), source.name.c_str());
    }
    QVERIFY(extending > 5);
  }

  void RandomEditsUndoToTheOriginalBytes_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QByteArray>("bytes");
    QTest::newRow("model") << "a.model.json"
                           << "\xEF\xBB\xBF" + QByteArray(kWolf).replace('\n', "\r\n");
    QTest::newRow("extension") << "b.model.json"
                               << QByteArray("{\n\t\"extends\": \"wolf.model.json\" // Base.\n}");
    QTest::newRow("effect") << "c.fx.json" << QByteArray(kSmoke);
    QTest::newRow("extended effect")
        << "d.fx.json" << QByteArray(R"({"extends": "smoke.fx.json"})");
  }

  void RandomEditsUndoToTheOriginalBytes() {
    QFETCH(const QString, name);
    QFETCH(const QByteArray, bytes);
    Document& document = Open(name, bytes);
    Monkey monkey(document,
                  1 + static_cast<unsigned>(qEnvironmentVariableIntValue("EMBERBOX_SEED")));
    int compared = 0;
    for (DragId drag = kNoDrag; document.history().index() < 200;) {
      if (monkey.Below(3) == 0) drag = monkey.Below(2) == 0 ? document.NewDrag() : kNoDrag;
      JsonPath path;
      Json value;
      Json wanted;
      const bool changed = document.Change(
          "",
          [&](Edit& edit) {
            path = monkey.Act(edit, value);
            wanted = edit.own();
          },
          drag);
      if (!changed) continue;
      QVERIFY2(document.editable(), document.text().data());
      QCOMPARE(Own(document), Line(wanted));
      if (document.Get(path).Has("default")) path = path / "default";  // Merged with its base.
      if (!path.empty())
        QCOMPARE(FromUtf8(path.ToString()) + Line(document.Get(path)),
                 FromUtf8(path.ToString()) + Line(value));
      if (document.has_errors() && document.history().index() < 170) {
        document.history().undo();  // Only what compiles can be compared.
      } else if (!document.has_errors() && document.definition().bases()) {
        QVERIFY2(FlattensFaithfully(document), document.text().data());
        ++compared;
      }
    }
    QVERIFY(compared > 150 || !document.definition().bases());
    const QString last = TextOf(document);
    const TexturePtr painted = document.Image(Path("wolf.png"));
    QCOMPARE(SamePixels(painted, Plain(64, 200)), document.kind() == AssetKind::kEffect);
    QVERIFY(document.storage().Save(problems_));
    QVERIFY(Read(name) != bytes);

    document.history().setIndex(0);
    QVERIFY(document.storage().Save(problems_));
    QCOMPARE(Read(name), bytes);
    QVERIFY(SamePixels(Content::ReadImage(Path("wolf.png")), Plain(64, 200)));
    document.history().setIndex(200);
    QCOMPARE(TextOf(document), last);
    QVERIFY(SamePixels(document.Image(Path("wolf.png")), painted));
  }

  void SavingKeepsTheEncoding() {
    const auto utf16 = [](const QString& text) {
      return "\xFF\xFE" + QByteArray(reinterpret_cast<const char*>(text.utf16()), text.size() * 2);
    };
    const auto latin = [](const QString& text) { return text.toLatin1(); };
    for (const auto& encode :
         std::vector<std::function<QByteArray(const QString&)>>{utf16, latin}) {
      Document& wolf = Open("wolf.model.json", encode(kWolf));
      QVERIFY(wolf.storage().SaveAs(Path("copy.model.json"), problems_));
      QCOMPARE(Read("copy.model.json"), encode(kWolf));
      wolf.Set({"params", "reach"}, 3);
      QVERIFY(wolf.storage().Save(problems_));
      QCOMPARE(Read("copy.model.json"),
               encode(QString(kWolf).replace("\"reach\": 2", "\"reach\": 3")));
    }
  }

  void AFailedSaveWritesNothing() {
    Document& wolf = Open("wolf.model.json");
    wolf.Change("", [&](Edit& edit) {
      edit.Set({"scale"}, 2);
      edit.SetImage(Path("wolf.png"), Plain(64, 1));
      edit.SetImage(Path("wolf.model.json/inside.png"), Plain(4, 1));
    });
    QVERIFY(!wolf.storage().Save(problems_));
    QCOMPARE(Read("wolf.model.json"), kWolf);
    QVERIFY(SamePixels(Content::ReadImage(Path("wolf.png")), Plain(64, 200)));
    QVERIFY(wolf.modified());
  }

  void SaveAsElsewhereKeepsReferencesAndSparesTheOldTexture() {
    Document& pup = OpenPup();
    QVERIFY(pup.storage().SaveAs(Path("litter/pup.model.json"), problems_));
    QCOMPARE(Read("litter/pup.model.json"), R"({"extends": "../wolf.model.json"})");
    QCOMPARE(pup.FileOf({"texture"}), Path("wolf.png"));

    Document& wolf = Open("wolf.model.json");
    wolf.Change("", [&](Edit& edit) { edit.SetImage(Path("wolf.png"), Plain(64, 9)); });
    QCOMPARE(wolf.asset()->model->textures()[0]->rgba[0], 9);
    QVERIFY(wolf.storage().SaveAs(Path("litter/fox.model.json"), problems_));
    QCOMPARE(Read("litter/fox.model.json"), QByteArray(kWolf).replace("wolf.png", "fox.png"));
    QVERIFY(SamePixels(Content::ReadImage(Path("litter/fox.png")), Plain(64, 9)));
    QVERIFY(SamePixels(Content::ReadImage(Path("wolf.png")), Plain(64, 200)));
    QVERIFY(!wolf.modified());
  }

  void ChangesOnDiskAreTakenInUnlessTheyConflict() {
    Document& wolf = Open("wolf.model.json");
    Write("wolf.model.json", QByteArray(kWolf).replace("shadow", "ghost"));
    QTRY_VERIFY_WITH_TIMEOUT(wolf.definition().Has({"parts", "ghost"}), 30'000);
    QVERIFY(!wolf.modified());

    wolf.Change("", [&](Edit& edit) {
      edit.Set({"scale"}, 2);
      edit.SetImage(Path("wolf.png"), Plain(64, 9));
    });
    const QString mine = TextOf(wolf);
    Write("wolf.model.json", kWolf);
    Write("wolf.png", Plain(32, 77));
    QTRY_COMPARE_WITH_TIMEOUT(wolf.storage().conflicts().size(), 2U, 30'000);
    QCOMPARE(TextOf(wolf), mine);
    wolf.storage().Resolve(true);
    QCOMPARE(TextOf(wolf), kWolf);
    QCOMPARE(wolf.asset()->model->textures()[0]->width, 32U);
    QVERIFY(!wolf.modified());
    wolf.history().undo();
    QCOMPARE(TextOf(wolf), mine);
    QCOMPARE(wolf.asset()->model->textures()[0]->rgba[0], 9);
  }

  void AnotherToolsFileIsExtendedOrConverted() {
    const QByteArray crab = R"({"format_version": "1.12.0", "minecraft:geometry": [{
      "description": {"identifier": "geometry.crab", "texture_width": 32, "texture_height": 32},
      "bones": [{"name": "shell", "pivot": [0, 4, 0], "cubes": [{"origin": [0, 0, 0], "size": [2, 2, 2], "uv": [0, 0]}]},
                {"name": "claw", "parent": "shell", "pivot": [1, 4, 0]}]}]})";
    Write("crab.png", Plain(32, 50));
    for (const bool convert : {false, true}) {
      Document& document = Open("crab.geo.json", crab);
      QVERIFY(!document.modified() && !document.storage().can_save_in_place());
      QVERIFY(document.Set({"parts", "claw", "rot", 2}, 30));
      const Bytes before = Compiled(*document.asset());
      QVERIFY(!document.storage().SaveAs(Path("crab.geo.json"), problems_));
      QVERIFY(convert ? document.storage().SaveConverted(Path("out/whole.model.json"), problems_)
                      : document.storage().SaveAs(Path("crab.model.json"), problems_));
      QCOMPARE(Read("crab.geo.json"), crab);
      QVERIFY(Compiled(*document.asset()) == before);
      QCOMPARE(document.asset()->model->textures()[0]->rgba[0], 50);
      QCOMPARE(document.definition().own().Has("extends"), !convert);
    }
    const Document& extension = Open("crab.model.json");
    Write("crab.geo.json", QByteArray(crab).replace("shell", "back"));
    QTRY_VERIFY_WITH_TIMEOUT(extension.definition().Has({"parts", "back"}), 30'000);
  }

  void EveryTemplateMakesAWorkingCopy() {
    for (const converters::AssetSource& source : converters::ShippedAssets()) {
      const fs::path path = Path("new" + FromUtf8(source.format->extension));
      const std::optional<Draft> draft = CopyDraft(source, path, {}, problems_);
      QVERIFY2(draft, problems_.ToString().c_str());
      LoadOptions options;
      auto unsaved = std::make_shared<FileOverlay>();
      unsaved->images = draft->images;
      options.overlay = unsaved;
      options.require_textures = true;
      QVERIFY2(converters::OpenText(draft->text, path, options, problems_).asset,
               problems_.ToString().c_str());
    }
  }
};

}  // namespace emberbox::editor

QTEST_GUILESS_MAIN(emberbox::editor::DocumentTest)
#include "document_test.moc"
