#include "render_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include "emberbox/internal/color.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"
#include "pictures/gif_encoder.h"

namespace emberbox::cli {
namespace {

using pictures::Angle;
using Kind = pictures::FilmOptions::Kind;

struct NamedView {
  std::string_view name;
  double yaw;
  double pitch;
  bool orthographic;
};

/// Left and right are the creature's. "all" is the first eight.
constexpr std::array<NamedView, 11> kViews{{{"front-left", 30, 20, false},
                                            {"front", 0, 0, true},
                                            {"left", 90, 0, true},
                                            {"top", 0, 90, true},
                                            {"back-right", 210, 20, false},
                                            {"back", 180, 0, true},
                                            {"right", 270, 0, true},
                                            {"bottom", 0, -90, true},
                                            {"front-right", -30, 20, false},
                                            {"back-left", 150, 20, false},
                                            {"below", 30, -30, false}}};

/// Two numbers with `separator` between them.
std::optional<std::array<double, 2>> ParsePair(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return std::nullopt;
  const std::optional<double> first = ParseNumber(text.substr(0, at));
  const std::optional<double> second = ParseNumber(text.substr(at + 1));
  if (!first || !second) return std::nullopt;
  return std::array{*first, *second};
}

std::array<int, 2> ReadGrid(const std::string& text, int max, std::string_view example) {
  const auto pair = ParsePair(ToLower(text), 'x');
  const auto valid = [&](double n) { return n >= 1 && n <= max && n == std::floor(n); };
  if (!pair || !std::ranges::all_of(*pair, valid)) {
    throw UsageError(fmt::format("expected two whole numbers from 1 to {}, such as {}, not {}", max,
                                 example, Quote(text)));
  }
  return {static_cast<int>((*pair)[0]), static_cast<int>((*pair)[1])};
}

Arguments::Reader NumberReader(std::optional<double>& target, double min, double max) {
  return [&target, min, max](const std::string& text) {
    target = ParseNumber(text);
    if (!target || *target < min || *target > max) {
      throw UsageError(
          fmt::format("expected a number from {} to {}, not {}", min, max, Quote(text)));
    }
  };
}

Vec4 ReadBackground(const std::string& text) {
  const std::string name = ToLower(text);
  if (name == "transparent") return {};
  if (name == "default") return kPreviewBackground;
  if (name == "black") return {0, 0, 0, 1};
  if (name == "white") return {1, 1, 1, 1};
  if (const auto color = ParseHexColor(name.starts_with('#') ? name : "#" + name)) return *color;
  throw UsageError("expected #rrggbb, #rrggbbaa, black, white, default or transparent, not " +
                   Quote(text));
}

void ReadView(std::string_view name, std::vector<Angle>& views) {
  std::vector<std::string> names{"all"};
  for (const NamedView& view : kViews) {
    if (name == view.name || (name == "all" && names.size() <= 8)) {
      views.push_back({std::string(view.name), view.yaw, view.pitch, view.orthographic});
    }
    names.emplace_back(view.name);
  }
  if (std::ranges::find(names, name) != names.end()) return;
  const auto angles = ParsePair(name, ':');
  if (!angles || std::abs((*angles)[1]) > 90) {
    throw UsageError(fmt::format("expected {} or YAW:PITCH, not {}{}", fmt::join(names, ", "),
                                 Quote(name), DidYouMean(name, names)));
  }
  views.push_back({std::string(name), (*angles)[0], (*angles)[1]});
}

std::vector<Angle> ReadViews(std::string_view list) {
  std::vector<Angle> views;
  for (std::size_t begin = 0; begin <= list.size();) {
    const std::size_t end = std::min(list.find(',', begin), list.size());
    ReadView(ToLower(Trim(list.substr(begin, end - begin))), views);
    begin = end + 1;
  }
  return views;
}

pictures::Sweep ReadSweep(std::string_view text) {
  const std::size_t equals = text.find('=');
  const auto range = ParsePair(text.substr(equals + 1), ':');
  if (equals == 0 || equals == std::string_view::npos || !range) {
    throw UsageError("expected NAME=FROM:TO, such as walk_distance=0:2, not " + Quote(text));
  }
  return {std::string(text.substr(0, equals)), (*range)[0], (*range)[1]};
}

std::string Extension(const std::filesystem::path& path) {
  return ToLower(PathToUtf8(path.extension()));
}

}  // namespace

void RenderArguments::Declare(Arguments& arguments) {
  arguments.Option(
      "--size", "WxH", [this](const std::string& text) { size_ = ReadGrid(text, 8192, "640x480"); },
      "Pixels of the picture, or of each cell of a sheet (default 512x512; less in sheets)");
  arguments.Option(
      "--sheet", "COLSxROWS",
      [this](const std::string& text) { sheet_ = ReadGrid(text, 64, "4x4"); },
      "Bake a flipbook: frames in rows, on a transparent background");
  arguments.Option("--duration", "SECONDS", NumberReader(film_.duration, 0.01, 600),
                   "Length of a GIF or flipbook, from --time on (default: the clip's or effect's)");
  arguments.Option("--fps", "N", NumberReader(film_.rate, 0.1, 240),
                   "Frames a second (a GIF has 25 by default and 50 at most)");
  arguments.Option(
      "--sweep", "NAME=FROM:TO",
      [this](const std::string& text) { sweeps_.push_back(ReadSweep(text)); },
      "Change a param or input over the frames; repeatable");
  arguments.Flag("--loop", film_.loop, "Fade the end of a GIF or flipbook into its start");
  arguments.Flag("--uv-template", uv_template_, "Draw a model's labelled UV layout, to paint on");
  arguments.Text("--material", "NAME", material_, "The material that --uv-template shows");
  arguments.Integer("--columns", "N", film_.columns, 1, 256,
                    "Assets in each row of a contact sheet, or else views");
  DeclareCamera(arguments);
  arguments.Option(
      "--background", "COLOR",
      [this](const std::string& text) { background_ = ReadBackground(text); },
      "#rrggbb, black, white, default, or transparent, which also hides the stage");
  arguments.Flag("--grid", film_.look.grid, "Draw a grid on the ground");
  arguments.Flag("--flat", flat_, "Show textures as painted, with no shading of faces");
  arguments.Choice("--antialias", "N", antialias_, {"1", "2", "4"},
                   "Samples along each side of a pixel (default 2; 1 gives hard pixels)");
}

void RenderArguments::DeclareCamera(Arguments& arguments) {
  arguments.Option("--yaw", "DEGREES", NumberReader(angle_.yaw, -3600, 3600),
                   "Camera around the asset: 0 is its front and 90 its left (default 30)");
  arguments.Option("--pitch", "DEGREES", NumberReader(angle_.pitch, -90, 90),
                   "Camera above the horizon (default 20; 15 for effects)");
  arguments.Number("--zoom", "FACTOR", film_.camera.zoom, 0.001, 1000,
                   "Magnify the automatic framing");
  arguments.Flag("--ortho", angle_.orthographic, "Draw with no perspective");
  arguments.Text("--focus", "PART", film_.camera.focus, "Frame one part of a model");
  arguments.Flag("--turntable", film_.camera.turntable, "Turn the asset once over the frames");
  arguments.Option(
      "--views", "LIST", [this](const std::string& text) { views_ = ReadViews(text); },
      "Several sides in one picture: all, or any of front, back, left, right, top, bottom, "
      "front-left, front-right, back-left, back-right, below and YAW:PITCH");
}

void RenderArguments::Check(const std::filesystem::path& output) const {
  const auto refuse = [](bool wrong, const char* message) {
    if (wrong) throw UsageError(message);
  };
  const bool gif = Extension(output) == ".gif";
  refuse(!gif && Extension(output) != ".png", "the output must be a .png or a .gif");
  refuse(gif && sheet_, "--sheet makes a .png, not a .gif");
  refuse(gif && film_.rate > pictures::GifEncoder::kMaxRate, "a GIF cannot have --fps above 50");
  refuse(!gif && !sheet_ &&
             (film_.duration || film_.rate || film_.camera.turntable || !sweeps_.empty()),
         "--duration, --fps, --turntable and --sweep need a .gif or --sheet");
  refuse(film_.loop && !gif && !sheet_, "--loop needs a .gif or --sheet");
  refuse(film_.loop && (film_.camera.turntable || !sweeps_.empty()),
         "--loop cannot go with --turntable or --sweep, which come round by themselves");
  refuse(uv_template_ && (gif || sheet_ || !views_.empty()),
         "--uv-template makes one .png, with no --sheet or --views");
  refuse(!uv_template_ && !material_.empty(), "--material needs --uv-template");
  refuse(sheet_ && film_.duration && film_.rate,
         "with --sheet, give --duration or --fps, not both");
  refuse(sheet_ && (views_.size() > 1 || film_.columns > 0),
         "--sheet cannot go with --columns or several --views");
  refuse(!views_.empty() && (angle_.yaw || angle_.pitch),
         "--views cannot go with --yaw or --pitch; a view may be YAW:PITCH");
}

pictures::FilmOptions RenderArguments::Resolve(const std::filesystem::path& output,
                                               bool contact) const {
  Check(output);
  if (sheet_ && contact) throw UsageError("--sheet bakes one asset; give one file, or --asset");
  pictures::FilmOptions film = film_;
  film.contact = contact;
  film.camera.angles = views_.empty() ? std::vector{angle_} : views_;
  for (Angle& angle : film.camera.angles) angle.orthographic |= angle_.orthographic;

  int side = views_.size() > 1 ? 360 : 512;
  if (contact) side = 224;
  if (Extension(output) == ".gif") film.kind = Kind::kAnimation;
  if (sheet_) {
    side = 256;
    film.kind = Kind::kFlipbook;
    film.columns = (*sheet_)[0];
    film.rows = (*sheet_)[1];
    // A game shows the whole of each frame, so nothing may be cut off and little may be wasted.
    film.camera.fit = {.fill = 0.94, .strays = 0};
  }
  PreviewOptions& look = film.look;
  look.width = size_ ? (*size_)[0] : side;
  look.height = size_ ? (*size_)[1] : side;
  look.background = background_.value_or(sheet_ ? Vec4{} : kPreviewBackground);
  look.scenery = look.background[3] > 0;
  look.shading = !flat_;
  look.antialias = std::stoi(antialias_);
  film.camera.fit.aspect = static_cast<double>(look.width) / look.height;
  return film;
}

}  // namespace emberbox::cli
