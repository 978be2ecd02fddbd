#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "emberbox/internal/result.h"
#include "emberbox/preview.h"
#include "pictures/shot.h"

namespace emberbox::pictures {

/// What to make of some shots. Several shots, or several angles, go side by side with labels.
struct FilmOptions {
  enum class Kind : std::uint8_t {
    kStill,      ///< A PNG of one instant.
    kAnimation,  ///< A looping GIF.
    kFlipbook,   ///< A PNG of `columns` by `rows` frames of one shot from one angle.
  };

  Kind kind = Kind::kStill;
  /// A contact sheet: shots are named, and each shows its telling instant unless `time` is set.
  bool contact = false;
  int columns = 0;  ///< Shots in a row, or else angles or frames. 0 chooses.
  int rows = 0;
  std::optional<double> time;
  std::optional<double> duration;
  std::optional<double> rate;  ///< Frames a second.
  bool loop = false;           ///< The end fades into what comes just before the start.
  CameraPlan camera;
  PreviewOptions look;  ///< Its size is that of one cell.
  /// Told the share that is done, before each frame. False gives up, with an error.
  std::function<bool(double)> progress;
};

struct Film {
  Bytes file;
  int width = 0;
  int height = 0;
  int frames = 1;
  double duration = 0;  ///< Seconds; 0 for a still.
};

/// Plans `shots`, of which there is at least one, draws them with `preview` and encodes the file.
[[nodiscard]] Result<Film> MakeFilm(std::span<Shot> shots, const FilmOptions& options,
                                    Preview& preview);

/// JSON that tells a game how to cut up, time, size and place the flipbook in the file `image`.
[[nodiscard]] std::string DescribeFlipbook(std::string_view image, const Film& film,
                                           const Shot& shot, const FilmOptions& options);

}  // namespace emberbox::pictures
