// Contexts, packs and assets.

#include <fmt/core.h>

#include <cmath>
#include <type_traits>

#include "capi/boundary.h"
#include "capi/context.h"
#include "emberbox/aligned_vector.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/json.h"
#include "frame/resources.h"

namespace emberbox::capi {

void* HostMemory::do_allocate(std::size_t size, std::size_t alignment) {
  if (def_.allocate == nullptr) return ArrayHeap()->allocate(size, alignment);
  void* memory = def_.allocate(def_.user, size, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void HostMemory::do_deallocate(void* memory, std::size_t size, std::size_t alignment) {
  if (def_.deallocate != nullptr) return def_.deallocate(def_.user, memory, size, alignment);
  ArrayHeap()->deallocate(memory, size, alignment);
}

bool HostMemory::do_is_equal(const memory_resource& other) const noexcept { return this == &other; }

namespace {

template <typename Call>
auto WithContext(ebx_context* context, const char* function, const Call& call) {
  return Guard(context, function, [&] {
    Require(context != nullptr, "the context is NULL");
    return call();
  });
}

/// `call` gets the library of `handle`, and returns zero if the handle is stale there.
template <typename Handle, typename Call>
auto WithLibrary(Handle handle, const char* function, const Call& call) {
  auto* context = static_cast<ebx_context*>(handle.owner);
  return Guard(context, function, [&] {
    using Result = decltype(call(context->library));
    const Result result = context != nullptr ? call(context->library) : Result{};
    bool failed = false;
    if constexpr (std::is_same_v<Result, ebx_asset>) {
      failed = EBX_IS_NULL(result);
    } else {
      failed = !result;
    }
    if (failed) {
      Note(function, std::is_same_v<Handle, ebx_pack> ? "the pack handle is null or stale"
                                                      : "the asset handle is null or stale");
    }
    return result;
  });
}

ByteView BytesOf(const void* bytes, std::size_t size) {
  Require(bytes != nullptr || size == 0, "the bytes are NULL");
  return {static_cast<const std::uint8_t*>(bytes), size};
}

ebx_asset AddText(ebx_context& context, std::string_view json, const char* name) {
  return context.library.Add(
      {context.files.Open(name, AsBytes(json), PackAccess::kCopy, nullptr).single});
}

ebx_asset AddTexture(ebx_context& context, Texture texture) {
  std::string name = texture.name;
  return context.library.Add(
      {{std::move(name)}, std::make_shared<const Texture>(std::move(texture))});
}

Json EmitterJson(const ebx_emitter_def& def) {
  constexpr std::array kShapes{"point", "sphere", "cone", "disc", "box"};
  constexpr std::array kBlends{"opaque",        "cutout",   "multiply", "alpha",
                               "premultiplied", "subtract", "screen",   "add"};
  Require(static_cast<std::size_t>(def.shape) < kShapes.size(), "there is no such shape");
  Require(static_cast<std::size_t>(def.blend) < kBlends.size(), "there is no such blend");
  const auto number = [](float value) {
    Require(std::isfinite(value), kNotFinite);
    return Json(value);
  };
  const auto list = [&](const auto& value) {
    Json items;
    for (const float component : FromC(value)) items.Push(number(component));
    return items;
  };
  const auto range = [&](const ebx_range& r) {
    return r.min == r.max ? number(r.min)
                          : Json(Json::Object{{"min", number(r.min)}, {"max", number(r.max)}});
  };

  Json emitter = Json::Object{{"name", "emitter"}};
  Json& clock = emitter.Set("clock", Json::Object{{"space", def.local ? "local" : "world"}});
  if (def.duration != 0) clock.Set("duration", number(def.duration));
  Json& spawn = emitter.Set("spawn", Json::Object{{"max", def.max_particles}});
  if (def.rate != 0) spawn.Set("rate", number(def.rate));
  if (def.burst != 0) spawn.Set("bursts", {}).Push(Json::Object{{"count", def.burst}});
  Json& shape = emitter.Set("shape", Json::Object{{"type", kShapes[def.shape]}});
  if (def.shape == EBX_SHAPE_BOX) shape.Set("size", list(def.box_size));
  if (def.shape == EBX_SHAPE_CONE) shape.Set("angle", number(def.cone_angle));
  if (def.shape != EBX_SHAPE_BOX && def.shape != EBX_SHAPE_POINT)
    shape.Set("radius", number(def.radius));
  emitter.Set("init", Json::Object{{"lifetime", range(def.lifetime)},
                                   {"speed", range(def.speed)},
                                   {"velocity", list(def.velocity)},
                                   {"size", range(def.size)},
                                   {"angle", range(def.angle)},
                                   {"spin", range(def.spin)}});
  emitter.Set("motion",
              Json::Object{{"acceleration", list(def.acceleration)}, {"drag", number(def.drag)}});
  Json& look = emitter.Set("look", Json::Object{{"blend", kBlends[def.blend]}});
  const auto over_life = [](const char* kind, const Json& start, const Json& end) {
    if (start == end) return start;
    return Json(Json::Object{{kind, Json::Array{Json::Array{0, start}, Json::Array{1, end}}}});
  };
  look.Set("size", over_life("curve", 1, number(def.end_size)));
  look.Set("color", over_life("gradient", list(def.start_color), list(def.end_color)));
  if (def.texture != nullptr) look.Set("texture", def.texture);
  Json effect = Json::Object{{"version", 1}};
  effect.Set("emitters", {}).Push(std::move(emitter));
  return effect;
}

std::span<const ebx_item> ItemsOf(ebx_asset asset, ebx_item_kind kind, const char* function) {
  const Description* description =
      WithLibrary(asset, function, [&](Library& library) { return library.Describe(asset); });
  if (description == nullptr || static_cast<std::size_t>(kind) >= description->items.size())
    return {};
  return description->items[kind];
}

}  // namespace
}  // namespace emberbox::capi

using namespace emberbox;
using namespace emberbox::capi;

ebx_context::ebx_context(const ebx_context_def& def)
    : memory(def),
      files(def),
      library(this, files),
      resources(std::make_shared<frame::Resources>()) {}

ebx_context* ebx_context_create(const ebx_context_def* def) {
  return Guard(nullptr, __func__, [&] {
    const ebx_context_def own = Complete(def, ebx_default_context_def());
    Require((own.allocate == nullptr) == (own.deallocate == nullptr),
            "allocate and deallocate go together");
    return new ebx_context(own);
  });
}

void ebx_context_destroy(ebx_context* context) { delete context; }

ebx_pack ebx_pack_open(ebx_context* context, const char* path) {
  return WithContext(context, __func__,
                     [&] { return context->library.Open(PathFromUtf8(Text(path)), {}, false); });
}

ebx_pack ebx_pack_watch(ebx_context* context, const char* path) {
  return WithContext(context, __func__,
                     [&] { return context->library.Open(PathFromUtf8(Text(path)), {}, true); });
}

ebx_pack ebx_pack_open_memory(ebx_context* context, const void* bytes, size_t size,
                              const char* path) {
  return WithContext(context, __func__, [&] {
    return context->library.Open(PathFromUtf8(Text(path)), BytesOf(bytes, size), false);
  });
}

bool ebx_pack_close(ebx_pack pack) {
  return WithLibrary(pack, __func__, [&](Library& library) { return library.Close(pack); });
}

uint32_t ebx_pack_asset_count(ebx_pack pack) {
  return WithLibrary(pack, __func__, [&](Library& library) { return library.Count(pack); })
      .value_or(0);
}

ebx_asset ebx_pack_asset(ebx_pack pack, uint32_t index) {
  return WithLibrary(pack, __func__, [&](Library& library) { return library.At(pack, index); });
}

bool ebx_pack_reload(ebx_pack pack) {
  return WithLibrary(pack, __func__, [&](Library& library) { return library.Reload(pack, {}); });
}

bool ebx_pack_reload_memory(ebx_pack pack, const void* bytes, size_t size) {
  return WithLibrary(pack, __func__,
                     [&](Library& library) { return library.Reload(pack, BytesOf(bytes, size)); });
}

uint32_t ebx_context_poll(ebx_context* context) {
  return WithContext(context, __func__, [&] {
    return static_cast<uint32_t>(
        std::ranges::count_if(context->library.Changed(), ebx_pack_reload));
  });
}

ebx_asset ebx_asset_find(ebx_context* context, const char* name) {
  return WithContext(context, __func__, [&] { return context->library.Find(Text(name)); });
}

bool ebx_asset_is_valid(ebx_asset asset) {
  auto* context = static_cast<ebx_context*>(asset.owner);
  return Guard(context, __func__,
               [&] { return context != nullptr && context->library.Get(asset).has_value(); });
}

ebx_asset ebx_asset_create_from_json(ebx_context* context, const char* json) {
  return WithContext(context, __func__, [&] { return AddText(*context, Text(json), "text.json"); });
}

ebx_asset ebx_asset_create_emitter(ebx_context* context, const ebx_emitter_def* def) {
  return WithContext(context, __func__, [&] {
    return AddText(*context, WriteJson(EmitterJson(Complete(def, ebx_default_emitter_def()))),
                   "emitter.fx.json");
  });
}

ebx_asset ebx_asset_create_texture(ebx_context* context, const char* name, uint32_t width,
                                   uint32_t height, const uint8_t* pixels) {
  return WithContext(context, __func__, [&] {
    if (std::min(width, height) < 1 || std::max(width, height) > limits::kTextureSide)
      Refuse(fmt::format("a texture's sides must be from 1 to {} px", limits::kTextureSide));
    const std::size_t size = pixels != nullptr ? std::size_t{4} * width * height : 0;
    const Blob copy = Blob::Own(Bytes(pixels, pixels + size));
    return AddTexture(*context, {.name = std::string(Text(name)),
                                 .width = width,
                                 .height = height,
                                 .rgba = copy.bytes,
                                 .storage = copy.owner});
  });
}

ebx_asset ebx_asset_create_image(ebx_context* context, const char* name, const void* bytes,
                                 size_t size) {
  return WithContext(context, __func__, [&] {
    Result<Texture> texture = DecodeImage(BytesOf(bytes, size), std::string(Text(name)));
    if (!texture) Refuse(fmt::format("cannot use {}: {}", name, texture.error()));
    return AddTexture(*context, std::move(*texture));
  });
}

bool ebx_asset_destroy(ebx_asset asset) {
  return WithLibrary(asset, __func__, [&](Library& library) { return library.Destroy(asset); });
}

const ebx_asset_info* ebx_asset_describe(ebx_asset asset) {
  const Description* description =
      WithLibrary(asset, __func__, [&](Library& library) { return library.Describe(asset); });
  return description != nullptr ? &description->info : nullptr;
}

const ebx_item* ebx_asset_item(ebx_asset asset, ebx_item_kind kind, uint32_t index) {
  const std::span<const ebx_item> items = ItemsOf(asset, kind, __func__);
  return index < items.size() ? &items[index] : nullptr;
}

const ebx_item* ebx_asset_find_item(ebx_asset asset, ebx_item_kind kind, const char* name) {
  for (const ebx_item& item : ItemsOf(asset, kind, __func__)) {
    if (name != nullptr && std::strcmp(item.name, name) == 0) return &item;
  }
  return nullptr;
}
