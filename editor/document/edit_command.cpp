#include "document/edit_command.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "document/document.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/image.h"

namespace emberbox::editor {
namespace {

constexpr std::size_t kTexelBytes = 4;

std::size_t OffsetOf(const Texture& image, std::uint32_t x, std::uint32_t y) {
  return (std::size_t{y} * image.width + x) * kTexelBytes;
}

TexturePtr Crop(const Texture& image, std::uint32_t left, std::uint32_t top, std::uint32_t width,
                std::uint32_t height) {
  Bytes rgba;
  for (std::uint32_t y = top; y < top + height; ++y) {
    const ByteView row = image.rgba.subspan(OffsetOf(image, left, y), width * kTexelBytes);
    rgba.insert(rgba.end(), row.begin(), row.end());
  }
  return std::make_shared<const Texture>(MakeTexture({}, width, height, std::move(rgba)));
}

}  // namespace

TextSplice::TextSplice(std::string_view from, std::string_view to)
    : offset(static_cast<std::size_t>(std::ranges::mismatch(from, to).in1 - from.begin())) {
  from.remove_prefix(offset);
  to.remove_prefix(offset);
  const auto common = static_cast<std::size_t>(
      std::mismatch(from.rbegin(), from.rend(), to.rbegin(), to.rend()).first - from.rbegin());
  before = from.substr(0, from.size() - common);
  after = to.substr(0, to.size() - common);
}

std::string TextSplice::Apply(std::string_view text, bool forwards) const {
  return std::string(text).replace(offset, (forwards ? before : after).size(),
                                   forwards ? after : before);
}

ImageSplice::ImageSplice(TexturePtr from, TexturePtr to)
    : before_(std::move(from)), after_(std::move(to)) {
  if (!before_ || !after_ || before_->width != after_->width || before_->height != after_->height)
    return;
  const Texture& a = *before_;
  const auto same = [&](std::uint32_t x, std::uint32_t y, std::size_t count) {
    const std::size_t at = OffsetOf(a, x, y);
    return std::memcmp(&a.rgba[at], &after_->rgba[at], count * kTexelBytes) == 0;
  };
  std::uint32_t right = 0;
  std::uint32_t bottom = 0;
  left_ = a.width;
  top_ = a.height;
  for (std::uint32_t y = 0; y < a.height; ++y) {
    if (same(0, y, a.width)) continue;
    top_ = std::min(top_, y);
    bottom = y + 1;
    for (std::uint32_t x = 0; x < a.width; ++x) {
      if (same(x, y, 1)) continue;
      left_ = std::min(left_, x);
      right = std::max(right, x + 1);
    }
  }
  if (bottom == 0) return;
  whole_ = false;
  after_ = Crop(*after_, left_, top_, right - left_, bottom - top_);
  before_ = Crop(a, left_, top_, right - left_, bottom - top_);
}

TexturePtr ImageSplice::Apply(const TexturePtr& image, bool forwards) const {
  const TexturePtr& patch = forwards ? after_ : before_;
  if (whole_) return patch;
  if (!image || left_ + patch->width > image->width || top_ + patch->height > image->height)
    return image;
  Bytes rgba(image->rgba.begin(), image->rgba.end());
  for (std::uint32_t y = 0; y < patch->height; ++y) {
    std::memcpy(&rgba[OffsetOf(*image, left_, top_ + y)], &patch->rgba[OffsetOf(*patch, 0, y)],
                patch->width * kTexelBytes);
  }
  return std::make_shared<const Texture>(
      MakeTexture(image->name, image->width, image->height, std::move(rgba)));
}

EditCommand::EditCommand(Document& document, const QString& label,
                         const std::optional<std::string>& text, const Images& images,
                         std::optional<Selection> selection, DragId drag)
    : QUndoCommand(label),
      document_(document),
      selection_before_(document.selection()),
      selection_after_(std::move(selection).value_or(selection_before_)),
      drag_(drag) {
  if (text) text_ = TextSplice(document.text(), *text);
  for (const auto& [name, image] : images) {
    const std::filesystem::path file = converters::FileIdentity(name);
    const TexturePtr old = document.content_->Image(file);
    if (!SamePixels(old, image)) images_.try_emplace(file, old, image);
  }
}

void EditCommand::Apply(bool forwards) {
  Content& content = *document_.content_;
  if (!text_.empty()) content.SetText(text_.Apply(content.text(), forwards));
  std::vector<std::filesystem::path> files;
  for (const auto& [file, splice] : images_) {
    content.SetImage(file, splice.Apply(content.Image(file), forwards));
    files.push_back(file);
  }
  const Selection& selection = forwards ? selection_after_ : selection_before_;
  document_.Update(!text_.empty(), files,
                   text_.empty() && selection_after_ == selection_before_ ? nullptr : &selection);
}

bool EditCommand::mergeWith(const QUndoCommand* other) {
  // QUndoStack only offers commands whose id() matches, and has already applied them.
  const auto& next = static_cast<const EditCommand&>(*other);
  if (next.drag_ != drag_) return false;
  const Content& content = *document_.content_;
  text_ = TextSplice(text_.Apply(next.text_.Apply(content.text(), false), false), content.text());
  for (const auto& [file, splice] : next.images_) {
    const TexturePtr now = content.Image(file);
    TexturePtr first = splice.Apply(now, false);
    if (const auto earlier = images_.extract(file)) first = earlier.mapped().Apply(first, false);
    if (!SamePixels(first, now)) images_.try_emplace(file, first, now);
  }
  selection_after_ = next.selection_after_;
  setObsolete(empty());  // Dragged back to the start.
  return true;
}

}  // namespace emberbox::editor
