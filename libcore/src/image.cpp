#include "emberbox/internal/image.h"

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <array>
#include <utility>

#include "emberbox/internal/limits.h"

namespace emberbox {

Texture MakeTexture(std::string name, std::uint32_t width, std::uint32_t height, Bytes rgba) {
  Blob pixels = Blob::Own(std::move(rgba));
  return {.name = std::move(name),
          .width = width,
          .height = height,
          .rgba = pixels.bytes,
          .storage = std::move(pixels.owner)};
}

Result<Texture> DecodeImage(ByteView file, std::string name) {
  if (file.empty()) return Failure("it is empty");
  if (file.size() > limits::kFileBytes) return Failure("it is larger than the limit of 128 MiB");
  const int size = static_cast<int>(file.size());
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(file.data(), size, &width, &height, nullptr) == 0) {
    return Failure("it is not a PNG, JPEG, TGA, BMP or GIF image");
  }
  if (std::abs(width) > limits::kTextureSide || std::abs(height) > limits::kTextureSide) {
    return Failure(fmt::format("it is {}×{} px, and the limit is {} a side", width, height,
                               limits::kTextureSide));
  }
  int channels = 0;
  const std::shared_ptr<stbi_uc> pixels(
      stbi_load_from_memory(file.data(), size, &width, &height, &channels, 4), stbi_image_free);
  if (!pixels || width <= 0 || height <= 0) {
    const char* reason = stbi_failure_reason();
    return Failure(fmt::format("it is damaged ({})", reason != nullptr ? reason : "no pixels"));
  }
  return Texture{.name = std::move(name),
                 .width = static_cast<std::uint32_t>(width),
                 .height = static_cast<std::uint32_t>(height),
                 .rgba = {pixels.get(), static_cast<std::size_t>(width) * height * 4},
                 .storage = pixels};
}

Bytes EncodePng(const Texture& texture) {
  Bytes file;
  const auto append = [](void* context, void* data, int size) {
    const auto* bytes = static_cast<const std::uint8_t*>(data);
    auto& out = *static_cast<Bytes*>(context);
    out.insert(out.end(), bytes, bytes + size);
  };
  const int width = static_cast<int>(texture.width);
  stbi_write_png_to_func(append, &file, width, static_cast<int>(texture.height), 4,
                         texture.rgba.data(), width * 4);
  return file;
}

Texture MakePlaceholder(std::string name) {
  constexpr std::uint32_t kSide = 16;
  constexpr std::array<std::array<std::uint8_t, 4>, 2> kSquares{
      {{232, 64, 200, 255}, {64, 40, 72, 255}}};
  Bytes rgba;
  for (std::uint32_t i = 0; i < kSide * kSide; ++i) {
    const auto& color = kSquares[(i % kSide / 2 + i / kSide / 2) % 2];
    rgba.insert(rgba.end(), color.begin(), color.end());
  }
  Texture texture = MakeTexture(std::move(name), kSide, kSide, std::move(rgba));
  texture.placeholder = true;
  return texture;
}

}  // namespace emberbox
