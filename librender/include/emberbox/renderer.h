#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "emberbox/api.h"
#include "emberbox/camera.h"
#include "emberbox/frame_builder.h"

namespace emberbox {

/// Finds an OpenGL function of the current context by name, as SDL_GL_GetProcAddress does.
using GlLoader = std::function<void*(const char* name)>;

/// Pixels of the bound framebuffer, from its bottom left.
struct Viewport {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// The brightness of faces that point along each of the world's axes. A face between axes mixes
/// them by the squares of its normal's components.
struct FaceShading {
  Vec3 positive{0.75F, 1, 0.92F};
  Vec3 negative{0.67F, 0.56F, 0.82F};
};
inline constexpr FaceShading kNoShading{{1, 1, 1}, {1, 1, 1}};

struct Line {
  Position from{};
  Position to{};
  Vec4 from_color{1, 1, 1, 1};  ///< Straight alpha.
  Vec4 to_color{1, 1, 1, 1};
  float width = 1;  ///< Pixels.
};

/// Solid things write depth and blended things only test it, so draw all of a scene's solid things
/// first. kAll does the one and then the other.
enum class DrawPass : std::uint8_t { kAll, kSolid, kBlended };

struct RenderStats {
  std::size_t draw_calls = 0;  ///< Since BeginFrame, like `uploads`.
  std::size_t uploads = 0;     ///< Meshes and textures that were copied to the GPU.
  std::size_t meshes = 0;      ///< Held on the GPU now.
  std::size_t textures = 0;
};

/// Draws into the bound framebuffer of an OpenGL 3.3 core context, which must be current for every
/// call and for the destructor. Each call sets all the state that it needs and restores none.
///
/// The framebuffer's colour is treated as premultiplied by its alpha, which never affects colour.
/// Meshes and textures are copied to the GPU when first drawn, and freed after their assets are.
class EMBERBOX_API Renderer {
 public:
  /// Null, with the reason in `error`, if the context will not do.
  [[nodiscard]] static std::unique_ptr<Renderer> Create(const GlLoader& loader, std::string& error);
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  /// Draws what the C API gives, with one call for each batch, and starts a frame for DrawLines.
  /// It clears nothing. All the calls below that draw models and particles end here.
  void DrawFrame(const ebx_frame& frame, const Viewport& viewport, DrawPass pass = DrawPass::kAll);

  /// Starts a frame, or one view of a split screen. It clears nothing.
  void BeginFrame(const Camera& camera, const Viewport& viewport, const FaceShading& shading = {});

  /// One call for each model, material and texture, however many instances share them. Blended
  /// instances of a model go from back to front.
  void DrawModels(std::span<const ModelDraw> models, DrawPass pass = DrawPass::kAll);

  /// One call for each batch. `particles` was written for Camera::ToView().
  void DrawParticles(const ParticleDrawList& particles, DrawPass pass = DrawPass::kAll);

  /// Both of those, with blended particles in front of and behind translucent models as they lie.
  /// Each of the eight nearest such models costs another call for every blended batch.
  void Draw(std::span<const ModelDraw> models, const ParticleDrawList& particles,
            DrawPass pass = DrawPass::kAll);

  /// One call. Lines write no depth; with `on_top` they ignore it too.
  void DrawLines(std::span<const Line> lines, bool on_top = false);

  [[nodiscard]] RenderStats stats() const;
  /// Why something was left out of this frame, such as a texture too large for the GPU; or empty.
  [[nodiscard]] const std::string& error() const;

 private:
  struct State;
  explicit Renderer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace emberbox
