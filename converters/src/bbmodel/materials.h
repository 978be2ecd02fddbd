#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bbmodel/project.h"
#include "emberbox/converters/names.h"

namespace emberbox::converters::bbmodel {

/// Turns a project's textures into materials and skins, as its faces ask for them.
class Materials {
 public:
  static constexpr std::string_view kDefault = "default";

  explicit Materials(const Project& project);

  /// The name of the material for `face`; nothing if the face has been removed. An `inside_out`
  /// shell only works as an outline if its back faces are not drawn.
  [[nodiscard]] std::optional<std::string> ForFace(const Json& face, bool inside_out);

  /// Sets `texture`, `texSize`, `materials` and `skins`, and hands embedded images to the context.
  void WriteTo(Json& model);

 private:
  static constexpr std::size_t kUntextured = static_cast<std::size_t>(-1);

  [[nodiscard]] std::size_t MostUsed() const;
  [[nodiscard]] std::size_t IndexOf(const Json& face) const;
  const std::string& Use(std::size_t texture, bool one_sided);
  [[nodiscard]] bool IsOneSided(std::size_t texture, bool inside_out) const;
  [[nodiscard]] std::string Stem(std::size_t texture) const;
  [[nodiscard]] Numbers<2> UvSize(std::size_t texture) const;
  const Json& Reference(std::size_t texture);
  [[nodiscard]] Json FindOnDisk(const Json& texture) const;
  [[nodiscard]] Json Describe(std::size_t texture, bool one_sided);
  void DescribeStrip(std::size_t texture, Json& material);
  void KeepUnused(Json& skins);

  const Project& project_;
  std::span<const Json> textures_;
  std::map<std::string, std::size_t> by_uuid_;
  std::size_t main_ = kUntextured;                            // The file's own texture.
  std::map<std::pair<std::size_t, bool>, std::string> used_;  // By texture and one-sidedness.
  std::vector<Json> references_;
  UniqueNames material_names_;
  UniqueNames file_names_;
};

}  // namespace emberbox::converters::bbmodel
