#include "pictures/gif_encoder.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

namespace emberbox::pictures {
namespace {

constexpr int kClear = 255;  // The palette's last index.
constexpr int kLongestRun = 127;

struct Rectangle {
  int left;
  int top;
  int right;
  int bottom;
};

/// Makes clear the pixels that `previous` already shows, and returns a box around the others.
Rectangle KeepChanges(Bytes& pixels, const Bytes& previous, int width, int height) {
  Rectangle box{width - 1, height - 1, 0, 0};
  std::size_t i = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, ++i) {
      if (pixels[i] == previous[i]) {
        pixels[i] = kClear;
      } else {
        box = {std::min(box.left, x), std::min(box.top, y), std::max(box.right, x + 1), y + 1};
      }
    }
  }
  return box.right == 0 ? Rectangle{0, 0, 1, 1} : box;
}

bool PutHeader(GifFileType* gif, int width, int height, const std::vector<Rgb>& colors) {
  std::array<GifColorType, 256> entries{};
  std::ranges::transform(colors, entries.begin(),
                         [](const Rgb& c) { return GifColorType{c[0], c[1], c[2]}; });
  const ColorMapObject map{.ColorCount = 256, .BitsPerPixel = 8, .Colors = entries.data()};
  constexpr std::array<GifByteType, 3> kLoopForEver{1, 0, 0};
  EGifSetGifVersion(gif, true);
  return EGifPutScreenDesc(gif, width, height, 8, kClear, &map) == GIF_OK &&
         EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
         EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") == GIF_OK &&
         EGifPutExtensionBlock(gif, kLoopForEver.size(), kLoopForEver.data()) == GIF_OK &&
         EGifPutExtensionTrailer(gif) == GIF_OK;
}

bool PutFrame(GifFileType* gif, const GraphicsControlBlock& control, const Rectangle& box,
              Bytes& pixels) {
  std::array<GifByteType, 4> block{};
  EGifGCBToExtension(&control, block.data());
  const int width = box.right - box.left;
  bool ok = EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()) == GIF_OK &&
            EGifPutImageDesc(gif, box.left, box.top, width, box.bottom - box.top, false, nullptr) ==
                GIF_OK;
  for (std::ptrdiff_t y = box.top; ok && y < box.bottom; ++y) {
    ok = EGifPutLine(gif, &pixels[y * gif->SWidth + box.left], width) == GIF_OK;
  }
  return ok;
}

int Append(GifFileType* gif, const GifByteType* data, int size) {
  auto& file = *static_cast<Bytes*>(gif->UserData);
  file.insert(file.end(), data, data + size);
  return size;
}

tl::unexpected<std::string> GifFailure(int code) {
  const char* reason = GifErrorString(code);
  return Failure(std::string("cannot make the GIF: ") + (reason != nullptr ? reason : "no memory"));
}

}  // namespace

void GifEncoder::Add(const Picture& frame) {
  width_ = frame.width;
  height_ = frame.height;
  std::vector<Run>& runs = frames_.emplace_back();
  const std::uint8_t* const end = frame.rgba.data() + frame.rgba.size();
  for (const std::uint8_t* pixel = frame.rgba.data(); pixel != end;) {
    const std::uint8_t* const first = pixel;
    std::uint8_t length = 0;
    for (; pixel != end && length < kLongestRun && std::memcmp(pixel, first, 4) == 0; pixel += 4) {
      ++length;
    }
    Run run{.color = {first[0], first[1], first[2]}, .clear = first[3] < 128};
    run.length = length & kLongestRun;
    runs.push_back(run);
    any_clear_ |= run.clear != 0;
    if (run.clear == 0) palette_.Add(run.color, length);
  }
  runs.shrink_to_fit();
}

Bytes GifEncoder::Indices(const std::vector<Run>& frame) const {
  Bytes pixels(static_cast<std::size_t>(width_) * height_);
  auto next = pixels.begin();
  for (const Run& run : frame) {
    next = std::fill_n(next, run.length, run.clear != 0 ? kClear : palette_.Find(run.color));
  }
  return pixels;
}

Result<Bytes> GifEncoder::Finish(double seconds) {
  Bytes file;
  int error = 0;
  GifFileType* gif = EGifOpen(&file, Append, &error);
  if (gif == nullptr) return GifFailure(error);
  bool ok = PutHeader(gif, width_, height_, palette_.Choose(kClear));

  const auto hundredths = [&](std::size_t frame) {
    return std::lround(seconds * 100 * static_cast<double>(frame) /
                       static_cast<double>(frames_.size()));
  };
  Bytes previous;
  for (std::size_t i = 0; ok && i < frames_.size(); ++i) {
    Bytes pixels = Indices(frames_[i]);
    Rectangle box{0, 0, width_, height_};
    // A frame can only paint over the last, so with holes each must start afresh.
    if (!any_clear_) {
      const Bytes shown = std::exchange(previous, pixels);
      if (i > 0) box = KeepChanges(pixels, shown, width_, height_);
    }
    const long delay = std::clamp(hundredths(i + 1) - hundredths(i), 2L, 65535L);
    const GraphicsControlBlock control{
        .DisposalMode = any_clear_ ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
        .DelayTime = static_cast<int>(delay),
        .TransparentColor = kClear};
    ok = PutFrame(gif, control, box, pixels);
  }
  error = gif->Error;
  if (EGifCloseFile(gif, ok ? &error : nullptr) != GIF_OK || !ok) return GifFailure(error);
  return file;
}

}  // namespace emberbox::pictures
