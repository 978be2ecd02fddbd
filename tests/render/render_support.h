#pragma once

#include <GL/glcorearb.h>
#include <gtest/gtest.h>

#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>

#include "emberbox/headless_gl.h"
#include "emberbox/player.h"
#include "emberbox/renderer.h"
#include "pictures/picture.h"

namespace emberbox::test {

using pictures::Color;
using pictures::Picture;

inline constexpr Color kRed{255, 0, 0, 255};
inline constexpr Color kGreen{0, 255, 0, 255};
inline constexpr Color kBlue{0, 0, 255, 255};
inline constexpr Color kWhite{255, 255, 255, 255};
inline constexpr Color kBlack{0, 0, 0, 255};

/// From the top left.
Color At(const Picture& picture, int x, int y);
int CountOf(const Picture& picture, const Color& color);
Picture Crop(const Picture& picture, int left, int top, int width, int height);

/// The box around the pixels that are not `background`; `right` and `bottom` are just outside.
struct Extent {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  friend bool operator==(const Extent&, const Extent&) = default;
};
Extent ExtentOf(const Picture& picture, const Color& background);

/// Whether each channel is within `levels` of `expected`, which is from 0 to 1 and is clamped.
::testing::AssertionResult IsNear(const Color& actual, const Vec4& expected, int levels = 2);

struct Gif {
  std::vector<Picture> frames;  ///< As a viewer shows them.
  std::vector<int> delays;      ///< Hundredths of a second.
  bool loops = false;
};
Gif DecodeGif(ByteView file);

TexturePtr MakeImage(std::uint32_t width, std::initializer_list<Color> pixels);
/// Both throw if the JSON has an error.
Asset LoadText(std::string_view json);
Player Play(std::string_view json, const PlayerOptions& options = {});

/// Plays the part of a game: it owns the context and a framebuffer, and calls OpenGL itself.
class GameTest : public ::testing::Test {
 protected:
  static constexpr int kSide = 64;
  /// Shows x and y from -1 to 1 m, at 32 px to the metre.
  static constexpr Camera kFront{.eye = {0, 0, 5}, .orthographic = true, .height = 2};

  void SetUp() override;

  /// Clears the framebuffer and begins a frame.
  void Begin(const Camera& camera = kFront, const Vec4& background = {0, 0, 0, 1},
             const FaceShading& shading = kNoShading, int samples = 0);
  /// The framebuffer's own bytes. It fails the test if OpenGL or the renderer has an error.
  Picture Read();

  template <typename Function>
  Function Gl(const char* name) const {
    return reinterpret_cast<Function>(context_->loader()(name));
  }

  std::unique_ptr<HeadlessGl> context_;
  std::unique_ptr<Renderer> renderer_;

 private:
  GLuint MakeFramebuffer(int samples);

  GLuint drawn_ = 0;
};

}  // namespace emberbox::test
