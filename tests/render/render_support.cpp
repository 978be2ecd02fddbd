#include "render_support.h"

#include <gif_lib.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <string>

#include "emberbox/internal/image.h"

namespace emberbox::test {

Color At(const Picture& picture, int x, int y) {
  const std::size_t i = (static_cast<std::size_t>(y) * picture.width + x) * 4;
  return {picture.rgba.at(i), picture.rgba[i + 1], picture.rgba[i + 2], picture.rgba[i + 3]};
}

int CountOf(const Picture& picture, const Color& color) {
  int count = 0;
  for (std::size_t i = 0; i < picture.rgba.size(); i += 4) {
    count += std::memcmp(&picture.rgba[i], color.data(), 4) == 0 ? 1 : 0;
  }
  return count;
}

Picture Crop(const Picture& picture, int left, int top, int width, int height) {
  Picture part = Picture::Filled(width, height, {});
  part.Paste(picture, -left, -top);
  return part;
}

Extent ExtentOf(const Picture& picture, const Color& background) {
  Extent box{picture.width, picture.height, 0, 0};
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      if (At(picture, x, y) == background) continue;
      box = {std::min(box.left, x), std::min(box.top, y), std::max(box.right, x + 1), y + 1};
    }
  }
  return box.right == 0 ? Extent{} : box;
}

::testing::AssertionResult IsNear(const Color& actual, const Vec4& expected, int levels) {
  for (std::size_t c = 0; c < 4; ++c) {
    const long wanted = std::lround(std::clamp(expected[c], 0.0F, 1.0F) * 255);
    if (std::abs(actual[c] - wanted) > levels) {
      return ::testing::AssertionFailure()
             << "channel " << c << " is " << int{actual[c]} << ", not " << wanted;
    }
  }
  return ::testing::AssertionSuccess();
}

Gif DecodeGif(ByteView file) {
  const auto read = [](GifFileType* gif, GifByteType* out, int wanted) {
    auto& rest = *static_cast<ByteView*>(gif->UserData);
    const std::size_t count = std::min<std::size_t>(wanted, rest.size());
    std::copy_n(rest.begin(), count, out);
    rest = rest.subspan(count);
    return static_cast<int>(count);
  };
  const std::shared_ptr<GifFileType> gif(DGifOpen(&file, read, nullptr),
                                         [](GifFileType* g) { DGifCloseFile(g, nullptr); });
  if (!gif || DGifSlurp(gif.get()) != GIF_OK) throw std::runtime_error("not a GIF");
  Gif result;
  Picture screen = Picture::Filled(gif->SWidth, gif->SHeight, {});
  for (int i = 0; i < gif->ImageCount; ++i) {
    const SavedImage& image = gif->SavedImages[i];
    const GifImageDesc& box = image.ImageDesc;
    for (const ExtensionBlock& block :
         std::span(image.ExtensionBlocks, image.ExtensionBlockCount)) {
      result.loops |= AsText(ByteView(block.Bytes, block.ByteCount)) == "NETSCAPE2.0";
    }
    GraphicsControlBlock control{};
    DGifSavedExtensionToGCB(gif.get(), i, &control);
    for (int n = 0; n < box.Width * box.Height; ++n) {
      if (image.RasterBits[n] == control.TransparentColor) continue;
      const GifColorType& c = gif->SColorMap->Colors[image.RasterBits[n]];
      screen.Fill(box.Left + n % box.Width, box.Top + n / box.Width, 1, 1,
                  {c.Red, c.Green, c.Blue, 255});
    }
    result.frames.push_back(screen);
    result.delays.push_back(control.DelayTime);
    if (control.DisposalMode == DISPOSE_BACKGROUND)
      screen.Fill(box.Left, box.Top, box.Width, box.Height, {});
  }
  return result;
}

TexturePtr MakeImage(std::uint32_t width, std::initializer_list<Color> pixels) {
  Bytes rgba;
  for (const Color& pixel : pixels) rgba.insert(rgba.end(), pixel.begin(), pixel.end());
  const auto height = static_cast<std::uint32_t>(pixels.size() / width);
  return std::make_shared<const Texture>(MakeTexture("image", width, height, std::move(rgba)));
}

Asset LoadText(std::string_view json) {
  Diagnostics diagnostics;
  const bool effect = json.find("\"emitters\"") != std::string_view::npos;
  auto asset = LoadAssetFromText(json, effect ? "test.fx.json" : "test.model.json", diagnostics);
  if (!asset) throw std::runtime_error(diagnostics.ToString());
  return *std::move(asset);
}

Player Play(std::string_view json, const PlayerOptions& options) {
  Diagnostics diagnostics;
  auto player = Player::Create(LoadText(json), options, diagnostics);
  if (!player) throw std::runtime_error(diagnostics.ToString());
  return *std::move(player);
}

void GameTest::SetUp() {
  std::string error;
  context_ = HeadlessGl::Create(error);
  ASSERT_TRUE(context_) << error;
  renderer_ = Renderer::Create(context_->loader(), error);
  ASSERT_TRUE(renderer_) << error;
}

// The context frees these when the test ends.
GLuint GameTest::MakeFramebuffer(int samples) {
  GLuint framebuffer = 0;
  Gl<PFNGLGENFRAMEBUFFERSPROC>("glGenFramebuffers")(1, &framebuffer);
  Gl<PFNGLBINDFRAMEBUFFERPROC>("glBindFramebuffer")(GL_FRAMEBUFFER, framebuffer);
  for (const bool depth : {false, true}) {
    GLuint buffer = 0;
    Gl<PFNGLGENRENDERBUFFERSPROC>("glGenRenderbuffers")(1, &buffer);
    Gl<PFNGLBINDRENDERBUFFERPROC>("glBindRenderbuffer")(GL_RENDERBUFFER, buffer);
    Gl<PFNGLRENDERBUFFERSTORAGEMULTISAMPLEPROC>("glRenderbufferStorageMultisample")(
        GL_RENDERBUFFER, samples, depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8, kSide, kSide);
    Gl<PFNGLFRAMEBUFFERRENDERBUFFERPROC>("glFramebufferRenderbuffer")(
        GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
        buffer);
  }
  return framebuffer;
}

void GameTest::Begin(const Camera& camera, const Vec4& background, const FaceShading& shading,
                     int samples) {
  drawn_ = MakeFramebuffer(samples);
  Gl<PFNGLDEPTHMASKPROC>("glDepthMask")(GL_TRUE);
  Gl<PFNGLCLEARCOLORPROC>("glClearColor")(background[0], background[1], background[2],
                                          background[3]);
  Gl<PFNGLCLEARPROC>("glClear")(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  renderer_->BeginFrame(camera, {.width = kSide, .height = kSide}, shading);
}

Picture GameTest::Read() {
  const GLuint flipped = MakeFramebuffer(0);
  const GLuint resolved = MakeFramebuffer(0);
  const auto bind = Gl<PFNGLBINDFRAMEBUFFERPROC>("glBindFramebuffer");
  const auto blit = Gl<PFNGLBLITFRAMEBUFFERPROC>("glBlitFramebuffer");
  bind(GL_READ_FRAMEBUFFER, drawn_);
  blit(0, 0, kSide, kSide, 0, 0, kSide, kSide, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  bind(GL_READ_FRAMEBUFFER, resolved);
  bind(GL_DRAW_FRAMEBUFFER, flipped);
  blit(0, 0, kSide, kSide, 0, kSide, kSide, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  bind(GL_READ_FRAMEBUFFER, flipped);
  Picture picture = Picture::Filled(kSide, kSide, {});
  Gl<PFNGLREADPIXELSPROC>("glReadPixels")(0, 0, kSide, kSide, GL_RGBA, GL_UNSIGNED_BYTE,
                                          picture.rgba.data());
  EXPECT_EQ(Gl<PFNGLGETERRORPROC>("glGetError")(), GLenum{GL_NO_ERROR});
  EXPECT_EQ(renderer_->error(), "");
  return picture;
}

}  // namespace emberbox::test
