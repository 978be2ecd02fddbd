#include "pictures/film.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "emberbox/internal/image.h"
#include "emberbox/internal/json.h"
#include "pictures/gif_encoder.h"
#include "pictures/sheet.h"

namespace emberbox::pictures {
namespace {

using Kind = FilmOptions::Kind;

constexpr double kDefaultRate = 25;
constexpr double kContactSeconds = 3;
constexpr double kTurnSeconds = 4;
constexpr std::int64_t kMaxSide = 16384;
constexpr std::int64_t kMaxPixels = std::int64_t{1} << 27;
constexpr std::int64_t kMaxAnimationPixels = std::int64_t{1} << 31;

double Duration(const Timing& timing, const FilmOptions& options) {
  if (options.kind == Kind::kStill) return 0;
  if (options.duration) return *options.duration;
  if (options.kind == Kind::kFlipbook && options.rate) {
    return options.columns * options.rows / *options.rate;
  }
  if (options.contact) return options.camera.turntable ? kTurnSeconds : kContactSeconds;
  if (options.camera.turntable) {
    // A whole number of loops, so that the clip and the turn come round together.
    return timing.ends ? timing.duration * std::ceil(kTurnSeconds / timing.duration) : kTurnSeconds;
  }
  return timing.duration;
}

int FrameCount(double duration, const FilmOptions& options) {
  if (options.kind == Kind::kFlipbook) return options.columns * options.rows;
  const double frames = std::min(std::round(duration * options.rate.value_or(kDefaultRate)),
                                 std::floor(duration * GifEncoder::kMaxRate));
  return static_cast<int>(std::clamp(frames, 1.0, 1e9));
}

/// How many frames come before the first, for the last ones to fade into.
int LeadIn(const Shot& shot, const Film& film, const FilmOptions& options) {
  const Timing& timing = shot.timing();
  const bool whole =
      timing.ends && !options.time && std::abs(film.duration - timing.duration) < 1e-6;
  if (!options.loop || (whole && !options.contact)) return 0;
  const std::int64_t room = kMaxPixels / (std::int64_t{film.width} * film.height);
  return static_cast<int>(std::min<std::int64_t>(film.frames / 2, room));
}

std::vector<double> Times(const Shot& shot, const Film& film, const FilmOptions& options) {
  const Timing& timing = shot.timing();
  // Where the length is not the effect's own choice, one that ends is played again to fill it.
  const bool repeats = shot.asset().effect && timing.ends && film.duration > 0 && !options.time &&
                       (options.contact || options.camera.turntable);
  const double period =
      film.duration / std::max(std::floor(film.duration / timing.duration + 1e-6), 1.0);
  double start = options.time.value_or(options.contact && !repeats ? timing.telling : 0);
  // An endless effect is left to fill up first.
  if (options.loop && !options.time && !timing.ends) start = timing.duration;
  std::vector<double> times;
  for (int frame = 0; frame < film.frames + LeadIn(shot, film, options); ++frame) {
    const double elapsed = film.duration * frame / film.frames;
    times.push_back(start + (repeats ? std::fmod(elapsed, period) : elapsed));
  }
  return times;
}

Sheet Layout(std::span<const Shot> shots, const FilmOptions& options) {
  const PreviewOptions& cell = options.look;
  if (options.kind == Kind::kFlipbook) {
    return {cell.width, cell.height, options.columns * options.rows, options.columns, {}};
  }
  const int angles = static_cast<int>(options.camera.angles.size());
  const int cells = static_cast<int>(shots.size()) * angles;
  std::vector<std::string> labels;
  for (const Shot& shot : shots) {
    for (const Angle& angle : options.camera.angles) {
      if (angles > 1) {
        labels.push_back(options.contact ? shot.label() + ": " + angle.name : angle.name);
      } else if (options.contact) {
        labels.push_back(shot.label());
      }
    }
  }
  // Somewhat wider than high, with rows as even as they can be.
  const int group = options.contact ? angles : 1;
  const int groups = cells / group;
  const int widest = std::max(static_cast<int>(std::ceil(std::sqrt(cells * 1.5))), 4) / group;
  const int rows = (groups - 1) / std::max(widest, 1) + 1;
  const int columns =
      options.columns > 0 ? std::min(options.columns, groups) : (groups - 1) / rows + 1;
  return {cell.width, cell.height, cells, columns * group, labels};
}

Result<> CheckSize(const Sheet& sheet, int frames) {
  if (std::max(sheet.width(), sheet.height()) > kMaxSide ||
      sheet.width() * sheet.height() > kMaxPixels) {
    return Failure(fmt::format(
        "the picture would be {}x{} px, and the limit is {} a side and {} million in all; "
        "--size is the size of one cell",
        sheet.width(), sheet.height(), kMaxSide, kMaxPixels / 1'000'000));
  }
  if (sheet.width() * sheet.height() * frames > kMaxAnimationPixels) {
    return Failure(
        fmt::format("{} frames of {}x{} px are too many; lower --size, --fps or --duration", frames,
                    sheet.width(), sheet.height()));
  }
  return {};
}

}  // namespace

Result<Film> MakeFilm(std::span<Shot> shots, const FilmOptions& options, Preview& preview) {
  const bool animated = options.kind == Kind::kAnimation;
  Film film{.duration = Duration(shots.front().timing(), options)};
  film.frames = FrameCount(film.duration, options);
  const Sheet sheet = Layout(shots, options);
  if (const Result<> size = CheckSize(sheet, animated ? film.frames : 1); !size) {
    return Failure(size.error());
  }
  Picture picture = sheet.Blank();
  film.width = picture.width;
  film.height = picture.height;
  for (Shot& shot : shots) {
    shot.Plan(Times(shot, film, options), options.camera,
              options.kind == Kind::kStill && !options.contact);
  }

  std::optional<GifEncoder> gif;
  if (animated) gif.emplace();
  const int lead = LeadIn(shots.front(), film, options);
  std::deque<Picture> lead_in;  // Its cells, in the order that they were drawn.
  for (int frame = -lead; frame < film.frames; ++frame) {
    if (options.progress &&
        !options.progress(static_cast<double>(frame + lead) / (film.frames + lead))) {
      return Failure("it was cancelled");
    }
    int index = options.kind == Kind::kFlipbook ? frame : 0;
    const int faded = frame + 1 - (film.frames - lead);
    for (Shot& shot : shots) {
      for (std::size_t angle = 0; angle < options.camera.angles.size(); ++angle) {
        if (!shot.Draw(frame + lead, angle, preview, options.look)) return Failure(preview.error());
        Picture cell{options.look.width, options.look.height, preview.Read()};
        if (frame < 0) {
          lead_in.push_back(std::move(cell));
          continue;
        }
        if (faded > 0) {
          cell.FadeTo(lead_in.front(), static_cast<float>(faded) / static_cast<float>(lead + 1));
          lead_in.pop_front();
        }
        sheet.Put(cell, index++, picture);
      }
    }
    if (gif && frame >= 0) gif->Add(picture);
  }
  Result<Bytes> file =
      gif ? gif->Finish(film.duration)
          : EncodePng(MakeTexture({}, picture.width, picture.height, std::move(picture.rgba)));
  if (!file) return Failure(file.error());
  film.file = *std::move(file);
  return film;
}

std::string DescribeFlipbook(std::string_view image, const Film& film, const Shot& shot,
                             const FilmOptions& options) {
  const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4 + 0.0; };
  const double aspect = options.camera.fit.aspect;
  const double height = shot.camera(0).ViewHeight();
  const Camera camera = shot.camera(0).ToCamera();
  const std::array<float, 16> matrix = camera.ViewProjection(static_cast<float>(aspect));
  const auto origin = [&](std::size_t row) {
    return matrix[12 + row] - matrix[row] * camera.eye[0] - matrix[4 + row] * camera.eye[1] -
           matrix[8 + row] * camera.eye[2];
  };
  Json data;
  data.Set("image", image);
  data.Set("columns", options.columns);
  data.Set("rows", options.rows);
  data.Set("frames", film.frames);
  data.Set("frameSize", std::array{options.look.width, options.look.height});
  data.Set("duration", rounded(film.duration));
  data.Set("fps", rounded(film.frames / film.duration));
  data.Set("loop", options.loop);
  data.Set("worldSize", std::array{rounded(height * aspect), rounded(height)});
  data.Set("origin", std::array{rounded(0.5 + origin(0) / origin(3) / 2),
                                rounded(0.5 - origin(1) / origin(3) / 2)});
  return WriteJson(data);
}

}  // namespace emberbox::pictures
