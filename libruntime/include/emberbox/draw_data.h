/// What a renderer needs of Emberbox, in C99: a view goes in, and a frame of batches comes out.
/// <emberbox/emberbox.h> includes this. docs/any-renderer.md shows how to draw each kind of batch.
///
/// The world is in metres, right-handed, with +Y up. Positions in a frame are measured from the
/// view's eye, along the world's axes. Colours are sRGB with straight alpha, and are blended as
/// they are, with no conversion to linear. Texture coordinates start at the top left.
#ifndef EMBERBOX_DRAW_DATA_H
#define EMBERBOX_DRAW_DATA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if !defined(_WIN32)
#define EBX_API __attribute__((visibility("default")))
#elif defined(EMBERBOX_EXPORTS)
#define EBX_API __declspec(dllexport)
#else
#define EBX_API
#endif

#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(modernize-use-using)

/// A place in the world. Doubles keep it exact far from the origin.
typedef struct ebx_position {
  double x, y, z;
} ebx_position;

typedef struct ebx_vec3 {
  float x, y, z;
} ebx_vec3;

typedef struct ebx_color {
  float r, g, b, a;
} ebx_color;

// ---- Vertex layouts. These never change. ------------------------------------------------------

/// A corner of a ready-made triangle: 44 bytes.
typedef struct ebx_vertex {
  float position[3];
  float uv[2];
  uint8_t color[4];
  uint8_t light[4];  ///< As ebx_quad's. Models, strips and weather have 255, 255, 255, 0.
  /// The least u and v to sample at, then the greatest. Clamping `uv` to them keeps neighbouring
  /// sprites out under linear filtering and multisampling; without those it may be ignored.
  float uv_limits[4];
} ebx_vertex;

/// One particle: 32 bytes. With x and y each -0.5 or 0.5, a corner lies at
///
///     p = (x * size[0], y * size[1]), turned anticlockwise by `angle`
///     position + p.x * axes.right + p.y * axes.up
///
/// and the corner (-0.5, 0.5) has the texture coordinates (u0, v0).
typedef struct ebx_quad {
  float position[3];
  float angle;  ///< Degrees.
  float size[2];
  uint8_t color[4];
  /// Sky level, block level with glow added, and self-illumination, each from 0 to 255; then 0.
  uint8_t light[4];
} ebx_quad;

typedef struct ebx_uv_rect {
  float u0, v0, u1, v1;
} ebx_uv_rect;

typedef struct ebx_axes {
  float right[3];
  float up[3];
} ebx_axes;

/// A corner of a triangle strip: 24 bytes. Ribbons are joined by triangles of no area.
typedef struct ebx_strip_vertex {
  float position[3];
  uint8_t color[4];
  float uv[2];
} ebx_strip_vertex;

/// A corner of a static mesh: 64 bytes. Triangles wind anticlockwise, seen from outside.
typedef struct ebx_mesh_vertex {
  float position[3];  ///< In its bone's space.
  float normal[3];
  float uv[2];
  uint32_t bone;
  float face_normal[3];  ///< Of the flat face, and of any length.
  float face_uvs[4];     ///< The least u and v of the face's corners, then the greatest.
} ebx_mesh_vertex;

/// The top three rows of a matrix that acts on (x, y, z, 1). A hidden bone's is all zeros.
typedef struct ebx_bone {
  float rows[3][4];
} ebx_bone;

/// One material of one model: 36 bytes.
typedef struct ebx_mesh_instance {
  uint32_t first_bone;  ///< A vertex moves with ebx_frame.bones[first_bone + vertex.bone].
  float uv_scale[2];    ///< Sample at uv * uv_scale + uv_offset.
  float uv_offset[2];
  float color[4];  ///< The material's colour, the model's tint and its light, multiplied.
} ebx_mesh_instance;

// ---- Resources ---------------------------------------------------------------------------------

/// Names a texture or a mesh. What it names never changes, so copy it to the GPU once.
typedef struct ebx_resource {
  uint64_t id;  ///< Never 0, and never used again by this process.
  /// Small, and unique among one context's live resources, to index an array of your own.
  uint32_t index;
} ebx_resource;

typedef struct ebx_texture {
  ebx_resource resource;
  const char* name;
  uint32_t width, height;
  /// RGBA, 8 bits each, rows from the top with no padding, and no mipmaps. NULL only for a texture
  /// that the game made without pixels.
  const uint8_t* pixels;
} ebx_texture;

typedef struct ebx_mesh {
  ebx_resource resource;
  const ebx_mesh_vertex* vertices;
  const uint32_t* indices;
  uint32_t vertex_count, index_count, bone_count;
} ebx_mesh;

// ---- Views -------------------------------------------------------------------------------------

/// One camera. Drawing never changes a world, so it may have any number of views.
typedef struct ebx_view {
  uint32_t struct_size;
  ebx_position eye;
  ebx_vec3 right, up;  ///< Unit vectors. The camera looks along up x right.
  bool orthographic;
  float field_of_view;  ///< Degrees from the bottom to the top, in perspective.
  float height;         ///< Metres from the bottom to the top, when orthographic.
  float aspect;         ///< Width over height.
  float near_plane, far_plane;
  /// Makes ebx_frame.view_projection give depths from 0 to 1, for Vulkan, Direct3D and Metal.
  bool depth_zero_to_one;

  /// Leaves out the models and quads that lie outside the view. Large batches of quads that are
  /// mostly inside it are left whole.
  bool cull;
  bool interpolate;  ///< Draws between the last two steps; otherwise the last step exactly.
  bool apply_light;  ///< Multiplies particles' colours by the world's light.
  /// These turn particles and models into EBX_BATCH_TRIANGLES, so that one shader draws all.
  bool ready_made_particles, ready_made_models;
  /// Orders blended particles around translucent models even when they are not ready-made. Their
  /// batches then repeat, and the renderer must honour ebx_batch.depth_range.
  bool depth_ranges;
  /// The brightness of faces that point along +X, +Y and +Z, and along -X, -Y and -Z. A face
  /// between axes mixes them by the squares of its normal's components.
  ebx_vec3 shade_positive, shade_negative;

  /// Optional memory of the game's, such as mapped GPU buffers, with `quad_capacity` entries each.
  /// Quads are written straight there and are not culled; those that do not fit are left out. Room
  /// for ebx_stats.particles is enough. Ready-made particles do not use it.
  ebx_quad* quads;
  ebx_uv_rect* quad_uvs;
  ebx_axes* quad_axes;
  size_t quad_capacity;
} ebx_view;

/// From the origin along -Z, in perspective.
static inline ebx_view ebx_default_view(void) {
  const ebx_vec3 positive = {0.75F, 1, 0.92F};
  const ebx_vec3 negative = {0.67F, 0.56F, 0.82F};
  ebx_view view;
  memset(&view, 0, sizeof view);
  view.struct_size = sizeof view;
  view.right.x = view.up.y = view.aspect = 1;
  view.field_of_view = 60;
  view.height = 2;
  view.near_plane = 0.05F;
  view.far_plane = 1000;
  view.cull = view.interpolate = view.apply_light = true;
  view.shade_positive = positive;
  view.shade_negative = negative;
  return view;
}

/// Sets `eye`, `right` and `up`, keeping the horizon level.
EBX_API void ebx_view_look_at(ebx_view* view, ebx_position eye, ebx_position target);

// ---- Batches -----------------------------------------------------------------------------------

/// With S the texel times the colour, held to at most 1, As its alpha and D what is already drawn.
typedef enum ebx_blend {
  EBX_BLEND_OPAQUE,         ///< S
  EBX_BLEND_CUTOUT,         ///< S where As is at least ebx_batch.alpha_cutoff, else D
  EBX_BLEND_MULTIPLY,       ///< S * D + D * (1 - As)
  EBX_BLEND_ALPHA,          ///< S * As + D * (1 - As)
  EBX_BLEND_PREMULTIPLIED,  ///< S + D * (1 - As)
  EBX_BLEND_SUBTRACT,       ///< D - S * As
  EBX_BLEND_SCREEN,         ///< S + D * (1 - S)
  EBX_BLEND_ADD             ///< S * As + D
} ebx_blend;

/// What a batch's `first` and `count` are of.
typedef enum ebx_batch_kind {
  EBX_BATCH_TRIANGLES,  ///< ebx_frame.indices, three a triangle, into ebx_frame.vertices.
  EBX_BATCH_MESH,       ///< ebx_frame.mesh_instances, each drawn with a range of `mesh`.
  EBX_BATCH_QUADS,      ///< ebx_frame.quads, and `quad_uvs` and `quad_axes` if the batch has them.
  EBX_BATCH_STRIP,      ///< ebx_frame.strip_vertices, as one triangle strip.
  EBX_BATCH_WEATHER     ///< `count` drops, from no stream.
} ebx_batch_kind;

/// Rain or snow that has no state. A vertex shader places drop i at
///
///     (fract(h + offsets[i % 4]) - 0.5) * area
///
/// where h is any three fixed random numbers from 0 to 1 for that drop.
typedef struct ebx_weather {
  float area[3];
  float offsets[4][3];
  float velocity[3];
  float size[2];
  float color[4];
  float sway;        ///< Metres from side to side,
  float sway_phase;  ///< and how far through that swing, from 0 to 1.
  bool streak;       ///< A drop's width lies along the velocity, rolled towards the eye.
} ebx_weather;

/// One draw call. Every batch tests depth, with "less or equal".
typedef struct ebx_batch {
  ebx_batch_kind kind;
  uint32_t first, count;

  const ebx_texture* texture;  ///< Never NULL.
  bool smooth;                 ///< Filter it linearly; otherwise take the nearest texel.
  bool wrap;                   ///< It repeats; otherwise coordinates are clamped to its edge.
  ebx_blend blend;
  float alpha_cutoff;  ///< Discard what has less alpha. It is 0 unless the blend is cutout.
  bool depth_write;
  bool depth_bias;  ///< Should win a tie in depth, as a footprint does with the ground.
  bool cull_back;   ///< Faces that are seen from behind are not drawn.
  bool lit;         ///< It takes the world's light and shading; otherwise it glows.

  const char* name;   ///< Of the emitter or the material.
  const char* layer;  ///< The emitter's, or "".
  const char* tag;    ///< What the file gives for choosing a shader of the game's own, or "".

  /// With ebx_view.depth_ranges, draw only the quads whose centres are at least [0] and less than
  /// [1] ahead of the eye, and that part of a strip. Otherwise it is -EBX_FAR to EBX_FAR.
  float depth_range[2];

  const ebx_mesh* mesh;  ///< For EBX_BATCH_MESH, with the range of its indices to draw.
  uint32_t first_index, index_count;

  bool has_uvs, has_axes;  ///< For quads: each has its own, in place of these two.
  ebx_uv_rect uv;
  ebx_axes axes;
  const ebx_weather* weather;  ///< For EBX_BATCH_WEATHER.
} ebx_batch;

#define EBX_FAR 1e9F

/// All that one view shows.
typedef struct ebx_frame {
  const ebx_view* view;
  /// Column-major, from positions in this frame to clip space, with +Y up.
  float view_projection[16];

  /// In the order to draw them. The first `solid_count` write depth, and the rest are blended.
  const ebx_batch* const* batches;
  uint32_t batch_count, solid_count;

  const ebx_vertex* vertices;
  const uint32_t* indices;
  uint32_t vertex_count, index_count;

  const ebx_mesh_instance* mesh_instances;
  const ebx_bone* bones;
  uint32_t mesh_instance_count, bone_count;

  const ebx_quad* quads;
  const ebx_uv_rect* quad_uvs;
  const ebx_axes* quad_axes;
  const ebx_strip_vertex* strip_vertices;
  uint32_t quad_count, strip_vertex_count;

  /// Resources that are gone for good: free their copies before drawing. Each is reported once, in
  /// the next frame of any world of its context.
  const ebx_resource* released;
  uint32_t released_count;
} ebx_frame;

// NOLINTEND(modernize-use-using)
#ifdef __cplusplus
}
#endif

#endif
