#include "paint/sheet.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

#include "document/strings.h"
#include "emberbox/internal/limits.h"
#include "emberbox/internal/load_context.h"
#include "uv/patch.h"

namespace emberbox::editor {
namespace {

struct SheetChoice {
  JsonPath reference;
};

template <typename T>
void AddOnce(std::vector<T>& list, const T& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

/// Where a material's image is named while a skin is on.
JsonPath ReferenceFor(const Definition& definition, std::string_view material,
                      std::string_view skin) {
  const JsonPath own{"materials", material, "texture"};
  if (!skin.empty()) {
    JsonPath one{"skins", skin, "textures", material};
    if (definition.Has(one)) return one;
    JsonPath main{"skins", skin, "texture"};
    if (definition.Has(main) && (material == "default" || !definition.Has(own))) return main;
  }
  return definition.Has(own) ? own : JsonPath{"texture"};
}

void AddLook(const Definition& definition, const Model& model, const Skin* skin, bool shown,
             std::vector<Sheet>& sheets) {
  const std::string_view skin_name = skin != nullptr ? skin->name : std::string_view();
  for (std::uint32_t index = 0; index < model.materials().size(); ++index) {
    const Material& material = model.materials()[index];
    if (index != 0 && !definition.Has({"materials", material.name})) continue;
    if (!definition.Get({"materials", material.name, "textured"}).boolean(true)) continue;
    const JsonPath reference = ReferenceFor(definition, material.name, skin_name);
    const std::uint32_t image = skin != nullptr ? skin->textures[index] : material.texture;
    TexturePtr texture = image != kNoIndex ? model.textures()[image] : nullptr;
    if (texture && texture->placeholder) texture.reset();
    auto sheet = std::ranges::find_if(sheets, [&](const Sheet& other) {
      return texture ? other.texture == texture : other.references[0] == reference;
    });
    if (sheet == sheets.end()) {
      const auto frames = texture ? std::min(material.frames, texture->height) : material.frames;
      sheet = sheets.insert(sheet, {.texture = texture,
                                    .skin = std::string(skin_name),
                                    .shown = false,
                                    .frames = static_cast<int>(frames),
                                    .units = {material.tex_size[0], material.tex_size[1]}});
    }
    AddOnce(sheet->references, reference);
    AddOnce(sheet->materials, index);
    sheet->shown |= shown;
  }
}

/// Adds each image that is named at or within `path` of an effect.
void AddSprites(const Document& document, const JsonPath& path, const Json& value,
                std::vector<Sheet>& sheets) {
  for (std::size_t i = 0; i < value.items().size(); ++i) {
    AddSprites(document, path / i, value[i], sheets);
  }
  for (const JsonMember& member : value.members()) {
    AddSprites(document, path / member.key, member.value, sheets);
  }
  if (!value.is_string() || path.back().key != "texture") return;
  const auto same = std::ranges::find_if(
      sheets, [&](const Sheet& sheet) { return document.Get(sheet.references[0]) == value; });
  if (same != sheets.end()) return same->references.push_back(path);
  Sheet sheet{.references = {path}};
  if (const auto file = document.FileOf(path)) {
    sheet.texture = document.Image(*file);
  } else {
    Diagnostics ignored;  // The document has reported them.
    sheet.texture = LoadContext(document.load_options(), ignored).LoadTexture(value);
    if (sheet.texture->placeholder) sheet.texture.reset();
  }
  if (sheet.texture) sheet.units = QSizeF(sheet.texture->width, sheet.texture->height);
  sheets.push_back(std::move(sheet));
}

/// Tells a new file from the document's other images: the names of its skin, material or emitter.
std::string LabelOf(const Definition& definition, const JsonPath& reference) {
  std::string label(reference.key(1));
  if (reference.key(0) == "skins" && definition.Has({"materials", label})) label.append("_skin");
  if (reference.key(2) == "textures") label.append("_").append(reference.key(3));
  return label;
}

void SetImage(const std::filesystem::path& file, const QImage& image, Edit& edit) {
  const auto kept = std::make_shared<const QImage>(image.convertToFormat(QImage::Format_RGBA8888));
  edit.SetImage(
      file, std::make_shared<const Texture>(
                Texture{.name = FromPath(file.stem()).toStdString(),
                        .width = static_cast<std::uint32_t>(kept->width()),
                        .height = static_cast<std::uint32_t>(kept->height()),
                        .rgba = {kept->constBits(), static_cast<std::size_t>(kept->sizeInBytes())},
                        .storage = kept}));
}

}  // namespace

bool Sheet::IsOn(std::uint32_t material) const {
  return std::ranges::find(materials, material) != materials.end();
}

QSize Sheet::frame_size() const {
  if (texture) return QSize(texture->width, texture->height / frames);
  const auto side = [](double texels, int most) {
    return std::clamp(static_cast<int>(std::ceil(texels)), 1, most);
  };
  return {side(units.width(), limits::kTextureSide),
          side(units.height(), limits::kTextureSide / frames)};
}

ModelPtr ShownModelOf(const Document& document) {
  const Player* player = document.playback().player();
  return player != nullptr && player->model() != nullptr ? player->model()->model() : nullptr;
}

std::vector<Sheet> SheetsOf(const Document& document) {
  std::vector<Sheet> sheets;
  const Definition& definition = document.definition();
  if (const ModelPtr model = ShownModelOf(document)) {
    const std::uint32_t worn = document.playback().player()->model()->skin();
    AddLook(definition, *model, nullptr, worn == kNoIndex, sheets);
    for (std::uint32_t skin = 0; skin < model->skins().size(); ++skin) {
      AddLook(definition, *model, &model->skins()[skin], worn == skin, sheets);
    }
  } else if (document.kind() == AssetKind::kEffect) {
    for (const std::string& name : definition.Names({"emitters"})) {
      const JsonPath look{"emitters", name, "look"};
      AddSprites(document, look, definition.Get(look), sheets);
    }
  }
  return sheets;
}

std::optional<Sheet> CurrentSheet(const Document& document) {
  const JsonPath& chosen = document.State<SheetChoice>().reference;
  std::vector<Sheet> sheets = SheetsOf(document);
  std::erase_if(sheets, [](const Sheet& sheet) { return !sheet.shown; });
  for (Sheet& sheet : sheets) {
    if (std::ranges::count(sheet.references, chosen) != 0) return std::move(sheet);
  }
  if (sheets.empty()) return std::nullopt;
  // A skin's image is listed after the model's own, but stands for the first of them.
  return *std::ranges::min_element(sheets, {}, &Sheet::materials);
}

void ChooseSheet(Document& document, const Sheet& sheet) {
  JsonPath& chosen = document.State<SheetChoice>().reference;
  if (sheet.shown && chosen == sheet.references[0]) return;
  chosen = sheet.references[0];
  if (!sheet.shown) document.playback().Set("skin", sheet.skin);
  Q_EMIT document.StateChanged();
}

QString TitleOf(const Document& document, const Sheet& sheet) {
  const QString name = FromUtf8(document.Get(sheet.references[0]).string()).section('/', -1);
  if (name.isEmpty()) return QObject::tr("No texture yet");
  return sheet.texture ? name : QObject::tr("%1 (missing)").arg(name);
}

std::vector<std::uint32_t> FacesOn(const Model& model, const Sheet& sheet) {
  std::vector<std::uint32_t> faces;
  for (std::uint32_t face = 0; face < model.faces().size(); ++face) {
    if (sheet.IsOn(model.faces()[face].material)) faces.push_back(face);
  }
  return faces;
}

QImage PixelsOf(const Document& document, const Sheet& sheet) {
  if (sheet.texture) {
    return {sheet.texture->rgba.data(),
            static_cast<int>(sheet.texture->width),
            static_cast<int>(sheet.texture->height),
            QImage::Format_RGBA8888,
            [](void* owner) { delete static_cast<TexturePtr*>(owner); },
            new TexturePtr(sheet.texture)};
  }
  const QSize size = sheet.frame_size();
  QImage image(size.width(), size.height() * sheet.frames, QImage::Format_RGBA8888);
  image.fill(0);
  if (const ModelPtr model = ShownModelOf(document)) {
    QPainter painter(&image);
    for (const std::uint32_t face : FacesOn(*model, sheet)) {
      const QRect box = Patch(*model, model->faces()[face], size).bounds() & QRect({}, size);
      for (int frame = 0; frame < sheet.frames; ++frame) {
        painter.fillRect(box.translated(0, frame * size.height()), Qt::white);
      }
    }
  }
  return image;
}

void StoreNewImage(const Document& document, std::span<const JsonPath> references,
                   const QImage& image, Edit& edit) {
  std::string label = LabelOf(edit, references[0]);
  std::filesystem::path file = document.FreeImagePath(label);
  // The name that the base has would override nothing, and go on meaning its embedded image.
  if (document.ReferenceTo(file) == edit.Get(references[0]).string()) {
    file = document.FreeImagePath(label.append(label.empty() ? "painted" : "_painted"));
  }
  for (const JsonPath& reference : references) edit.Set(reference, document.ReferenceTo(file));
  SetImage(file, image, edit);
}

void StorePixels(const Document& document, const Sheet& sheet, const QImage& image, Edit& edit) {
  const JsonPath& first = sheet.references[0];
  std::optional<std::filesystem::path> file;
  if (document.definition().Has(first)) file = document.FileOf(first);
  // A file that cannot be read may yet be mended, so it is not replaced.
  std::error_code error;
  if (!file || (!document.Image(*file) && std::filesystem::exists(*file, error))) {
    return StoreNewImage(document, sheet.references, image, edit);
  }
  SetImage(*file, image, edit);
}

}  // namespace emberbox::editor
