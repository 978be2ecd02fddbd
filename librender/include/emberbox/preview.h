#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "emberbox/api.h"
#include "emberbox/camera.h"
#include "emberbox/player.h"
#include "emberbox/renderer.h"

namespace emberbox {

/// Light enough to show dark smoke, and dark enough to show added light.
inline constexpr Vec4 kPreviewBackground{72 / 255.0F, 80 / 255.0F, 96 / 255.0F, 1};

struct PreviewOptions {
  int width = 512;
  int height = 512;
  Vec4 background = kPreviewBackground;  ///< Straight alpha.
  /// Samples along each side of a pixel: 1, 2 or 4. Very large pictures get fewer.
  int antialias = 2;
  bool shading = true;
  bool scenery = true;  ///< Draws the stage, if the player has one.
  bool grid = false;

  float line_width = 1;  ///< Of the grid, in pixels.
  /// May change the particles' draw data before it is drawn, such as to leave an emitter out.
  std::function<void(ParticleDrawList&, const Camera&)> filter_particles;
};

/// What an editor puts into the picture. It need only last for the call.
struct PreviewExtras {
  /// In place of the player's own, to show it with other textures or with parts left out.
  const ModelInstance* instance = nullptr;
  const ModelPose* pose = nullptr;
  bool model = true;  ///< False leaves the model out.
  /// Their widths are in units of PreviewOptions::line_width.
  std::span<const Line> lines;
  std::span<const Line> lines_on_top;
};

/// Pictures of a Player. The editor and `emberbox render` both draw through this, so they agree on
/// every pixel. As with Renderer, its context must be current for every call.
class EMBERBOX_API Preview {
 public:
  /// Null, with the reason in `error`, if the context will not do.
  [[nodiscard]] static std::unique_ptr<Preview> Create(const GlLoader& loader, std::string& error);
  ~Preview();
  Preview(const Preview&) = delete;
  Preview& operator=(const Preview&) = delete;

  /// Draws the stage, the model and the particles off screen; with no player, just the backdrop.
  /// False if error() has something to say.
  bool Draw(const Player* player, const OrbitCamera& camera, const PreviewOptions& options,
            const PreviewExtras& extras = {});

  /// Copies the last picture to the bottom left of a framebuffer that has one sample a pixel.
  void Present(std::uint32_t framebuffer);

  /// The last picture as RGBA rows from the top, with straight alpha. Added light gets the least
  /// alpha that can carry its colour.
  [[nodiscard]] std::vector<std::uint8_t> Read();

  [[nodiscard]] RenderStats stats() const;
  [[nodiscard]] const std::string& error() const;

 private:
  struct State;
  explicit Preview(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace emberbox
