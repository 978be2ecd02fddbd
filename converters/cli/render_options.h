#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "command.h"
#include "pictures/film.h"

namespace emberbox::cli {

/// The options of `render` that say what the picture is to be like.
class RenderArguments {
 public:
  void Declare(Arguments& arguments);

  /// Throws UsageError if the options do not go together, or with the kind of `output`.
  void Check(const std::filesystem::path& output) const;
  /// The same, and then fills in the defaults for that kind of picture.
  [[nodiscard]] pictures::FilmOptions Resolve(const std::filesystem::path& output,
                                              bool contact) const;

  [[nodiscard]] const std::vector<pictures::Sweep>& sweeps() const { return sweeps_; }
  [[nodiscard]] bool uv_template() const { return uv_template_; }
  /// The template's material, and the most pixels that it may have.
  [[nodiscard]] std::string material() const { return material_.empty() ? "default" : material_; }
  [[nodiscard]] std::array<int, 2> template_size() const {
    return size_.value_or(std::array{1024, 1024});
  }
  [[nodiscard]] const std::string& focus() const { return film_.camera.focus; }

 private:
  void DeclareCamera(Arguments& arguments);

  pictures::FilmOptions film_;
  std::optional<std::array<int, 2>> size_;
  std::optional<std::array<int, 2>> sheet_;
  std::optional<Vec4> background_;
  pictures::Angle angle_;
  std::vector<pictures::Angle> views_;
  std::vector<pictures::Sweep> sweeps_;
  std::string antialias_ = "2";
  bool flat_ = false;
  bool uv_template_ = false;
  std::string material_;
};

}  // namespace emberbox::cli
