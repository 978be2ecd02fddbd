#pragma once

#include <array>
#include <vector>

#include "emberbox/asset.h"
#include "emberbox/emberbox.h"
#include "text_arena.h"

namespace emberbox::capi {

/// What an ebx_asset names: one of a model, an effect and a texture.
struct Content {
  Asset asset;
  TexturePtr texture;
};

/// An asset's facts and named things, as C reads them.
struct Description {
  explicit Description(const Content& content);
  Description(const Description&) = delete;
  Description& operator=(const Description&) = delete;

  TextArena text;
  ebx_asset_info info{};
  std::array<std::vector<ebx_item>, EBX_EMITTER + 1> items;

 private:
  ebx_item& Add(ebx_item_kind kind, std::string_view name, std::string_view words = {},
                std::string_view parent = {});
  void SetBounds(const Bounds& bounds);
  void Describe(const ModelPtr& model);
  void Describe(const Effect& effect);
};

}  // namespace emberbox::capi
