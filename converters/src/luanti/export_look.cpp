// Luanti has no tint, rectangle or frame formula. So a sprite is played through one life, and what
// it shows becomes an image, a texture modifier and two tweens.

#include "luanti/export_look.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "emberbox/internal/image.h"
#include "emberbox/internal/luanti_translation.h"

namespace emberbox::luanti {
namespace {

constexpr int kSteps = 120;  // In the life that is watched.
constexpr int kWatched = 8;  // Particles, and so the most random variants of a sprite.
constexpr std::size_t kMostFrames = 60;
constexpr float kLargestFrame = 128;
constexpr float kLeastFrameTime = 0.002F;  // Clients hang on one that rounds to 0 ms.
constexpr double kTolerance = 0.05;

/// kSteps states of each watched particle.
using Lives = std::vector<std::vector<ParticleState>>;

struct Fit {
  Tween<Vec2> tween;
  double error = 1e30;
};

/// Least squares for the ends of a tween that has gone `shares` of the way at each sample.
Fit FitEnds(std::span<const Vec2> samples, std::span<const double> shares, float most) {
  const auto count = static_cast<double>(samples.size());
  Fit fit{.error = 0};
  for (std::size_t c = 0; c < 2; ++c) {
    double x = 0, y = 0, xx = 0, xy = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      x += shares[i] / count;
      y += samples[i][c] / count;
      xx += shares[i] * shares[i] / count;
      xy += shares[i] * samples[i][c] / count;
    }
    const double slope = xx - x * x > 1e-9 ? (xy - x * y) / (xx - x * x) : 0;
    const auto end = [&](double share) {
      const double value = std::clamp<double>(y + slope * (share - x), 0, most);
      return static_cast<float>(std::round(value * 1e4) / 1e4);
    };
    fit.tween.first[c] = end(0);
    fit.tween.last[c] = end(1);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const double value = end(0) + (end(1) - end(0)) * shares[i];
      fit.error = std::max(fit.error, std::abs(value - samples[i][c]));
    }
  }
  return fit;
}

/// The tween, as Luanti plays it over `lifetime`, that comes nearest to `samples`.
Fit FitTween(std::span<const Vec2> samples, double lifetime, float most) {
  Fit best;
  std::vector<double> shares(samples.size());
  for (const TweenStyle style : {TweenStyle::kForward, TweenStyle::kPulse}) {
    for (int tenths = 0; tenths < 10; ++tenths) {
      const double start = tenths / 10.0;
      for (std::size_t i = 0; i < shares.size(); ++i) {
        const double t = static_cast<double>(i) / kSteps * lifetime / (lifetime + kTweenSlack);
        const double share = std::max(t - start, 0.0) / (1 - start);
        shares[i] = style == TweenStyle::kPulse ? 1 - std::abs(2 * share - 1) : share;
      }
      Fit fit = FitEnds(samples, shares, most);
      fit.tween.style = style;
      fit.tween.start = static_cast<float>(start);
      if (fit.error + 1e-3 < best.error) best = fit;
    }
  }
  return best;
}

/// `cells` of `image`, each at the size of the first, stacked from the top.
Texture Cut(const Texture& image, std::span<const Vec4> cells) {
  const auto side = [&](std::size_t axis, std::uint32_t whole) {
    const float texels = std::abs(cells[0][axis + 2] - cells[0][axis]) * static_cast<float>(whole);
    const float most = cells.size() > 1 ? kLargestFrame : 2048;
    return static_cast<std::uint32_t>(std::round(texels) >= 1 ? std::min(std::round(texels), most)
                                                              : 1);
  };
  const std::uint32_t width = side(0, image.width);
  const std::uint32_t height = side(1, image.height);
  const auto texel = [](float from, float to, std::uint32_t at, std::uint32_t of,
                        std::uint32_t whole) {
    const double place = from + (to - from) * (at + 0.5) / of;
    const double wrapped = std::isfinite(place) ? place - std::floor(place) : 0;
    return std::min<std::size_t>(static_cast<std::size_t>(wrapped * whole), whole - 1);
  };
  Bytes rgba;
  for (const Vec4& cell : cells) {
    for (std::uint32_t y = 0; y < height; ++y) {
      const std::size_t row = texel(cell[1], cell[3], y, height, image.height) * image.width;
      for (std::uint32_t x = 0; x < width; ++x) {
        const auto found =
            image.rgba.subspan(4 * (row + texel(cell[0], cell[2], x, width, image.width)), 4);
        rgba.insert(rgba.end(), found.begin(), found.end());
      }
    }
  }
  const auto count = static_cast<std::uint32_t>(cells.size());
  return MakeTexture(image.name, width, height * count, std::move(rgba));
}

/// One life's frames at even intervals.
std::vector<Vec4> EvenFrames(std::span<const ParticleState> life) {
  std::size_t runs = 1;
  std::size_t last_change = 0;
  for (std::size_t i = 1; i < life.size(); ++i) {
    if (life[i].uv == life[i - 1].uv) continue;
    ++runs;
    last_change = i;
  }
  if (runs == 1) return {life[0].uv};
  // The last frame may be held for long, so the pace is that of the others.
  const std::size_t count =
      std::min((life.size() * (runs - 1) + last_change / 2) / last_change, kMostFrames);
  std::vector<Vec4> frames;
  frames.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    frames.push_back(life[(2 * i + 1) * life.size() / (2 * count)].uv);
  }
  return frames;
}

class SpriteExporter {
 public:
  /// `entry` is one of the pool, or null.
  SpriteExporter(ValueExporter& values, const Json& entry, const Range<float>& lifetime,
                 ImageShelf& shelf)
      : values_(values),
        entry_(entry),
        shelf_(shelf),
        lifetime_(std::clamp(lifetime.min / 2 + lifetime.max / 2, 0.12F, 120.0F)),
        lifetime_varies_(lifetime.min != lifetime.max) {}

  /// With `vary`, random colours and cells become several entries of a pool.
  std::vector<Sprite> Export(bool vary) {
    if (!Watch()) {
      values_.Warn("look", "cannot be given this look, so it is a plain square");
      return {{shelf_.Add(MakeTexture("white", 1, 1, Bytes(4, 255)))}};
    }
    WarnOfFields();
    Sprite shared{.blend = ExportBlend()};
    const Tween<Vec2> alpha = OverLife("alpha", "alpha", 1);
    shared.alpha = {alpha.first[0], alpha.last[0], alpha.style, alpha.reps, alpha.start};
    shared.scale = OverLife("size", "scale", 1000);
    std::vector<Sprite> variants;
    for (const std::vector<ParticleState>& life : lives_) {
      Sprite sprite = shared;
      if (!UseWholeImage(sprite)) UseCells(life, sprite);
      sprite.name += Tint(life);
      if (std::ranges::count(variants, sprite) > 0) continue;
      if (!variants.empty()) {
        values_.Warn("look", vary ? "has no random colours or cells, so a few become a pool"
                                  : "has no random colours or cells in a pool, so one is used");
        if (!vary) break;
      }
      variants.push_back(std::move(sprite));
    }
    return variants;
  }

 private:
  [[nodiscard]] const Json& Look() const { return values_.Field("look"); }
  [[nodiscard]] const Json& Get(std::string_view key) const {
    return entry_.Has(key) ? entry_[key] : Look()[key];
  }

  bool Watch() {
    Json look = Pick(Look(), {"size", "color", "alpha", "brightness", "texture", "rect", "texSize",
                              "slot", "sheet", "frames", "patch"});
    if (!entry_.is_null()) look.Set("sprites", Json::Array{entry_});
    Json init = Pick(values_.Field("init"), {"speed", "direction", "spread", "velocity"});
    init.Set("lifetime", lifetime_);
    Json emitter = Pick(values_.emitter(), {"vars", "shape"});
    emitter.Set("init", std::move(init));
    emitter.Set("look", std::move(look));
    const double rate = std::clamp(kSteps / static_cast<double>(lifetime_), 1.0, 1000.0);
    world_ = values_.probe().Start(std::move(emitter), kWatched, rate);
    if (!world_) return false;
    ParticleDrawList drawn;
    world_->Draw({}, drawn);
    if (drawn.batches.empty() || world_->particle_count() != kWatched) return false;
    image_ = *drawn.batches[0].texture;
    lives_.resize(kWatched);
    for (int step = 0; step < kSteps; ++step) {
      world_->AdvanceTo((step + 0.01) / rate);
      for (const ParticleState& particle : world_->Particles()) {
        lives_[particle.index].push_back(particle);
      }
    }
    return std::ranges::all_of(lives_, [](const auto& life) { return life.size() == kSteps; });
  }

  void WarnOfFields() const {
    values_.WarnOfOthers(entry_, "look.sprites",
                         {"texture", "tile", "rect", "texSize", "slot", "sheet", "frames", "patch",
                          "filter", "wrap", "blend", "weight", "alpha", "scale"});
    if (Get("filter").string() == "linear") values_.Warn("look.filter", "shows the nearest texel");
    if (!Get("tile").is_null()) {
      values_.Warn("look.tile", "names nodes, so the stand-in is used; set `node` in the table");
    }
  }

  [[nodiscard]] Blend ExportBlend() const {
    const std::string& blend = Get("blend").string();
    if (blend == "add") return Blend::kAdd;
    if (blend == "subtract") return Blend::kSubtract;
    if (blend == "screen") return Blend::kScreen;
    if (blend == "cutout") return Blend::kClip;
    if (blend.empty() || blend == "alpha") return Blend::kAlpha;
    const bool opaque = blend == "opaque";
    values_.Warn("look.blend",
                 fmt::format(R"(has no "{}", so it is "{}")", blend, opaque ? "clip" : "alpha"));
    return opaque ? Blend::kClip : Blend::kAlpha;
  }

  /// Alpha or size: the product of the look's field and the entry's.
  Tween<Vec2> OverLife(const std::string& key, std::string_view entry_key, float most) {
    const bool is_alpha = key == "alpha";
    const Json& color = Look()["color"];
    const bool color_fades = is_alpha && !color.is_null() && color.string().size() != 7;
    if (!color_fades && !(Look().Has(key) && entry_.Has(entry_key))) {
      const std::optional<Line> line =
          values_.AsLine(Look().Has(key) ? Look()[key] : entry_[entry_key], true);
      if (line && line->input == Line::Input::kLife &&
          (line->has_slack || line->tween.reps != 1 || line->tween.style == TweenStyle::kFlicker)) {
        const Tween<Vec3>& t = line->tween;
        const auto held = [&](const Vec3& v) {
          return Vec2{std::clamp(v[0], 0.0F, most), std::clamp(v[1], 0.0F, most)};
        };
        return {held(t.first), held(t.last), t.style, t.reps, t.start};
      }
    }
    const auto sample = [&](const ParticleState& particle) {
      return is_alpha ? Vec2{particle.color[3], particle.color[3]} : particle.size;
    };
    std::vector<Vec2> means(kSteps);
    double peak = 0;
    double spread = 0;
    for (std::size_t step = 0; step < means.size(); ++step) {
      for (std::size_t c = 0; c < 2; ++c) {
        for (const auto& life : lives_) means[step][c] += sample(life[step])[c] / kWatched;
        for (const auto& life : lives_) {
          spread = std::max<double>(spread, std::abs(sample(life[step])[c] - means[step][c]));
        }
        peak = std::max<double>(peak, means[step][c]);
      }
    }
    const Fit fit = FitTween(means, lifetime_, most);
    if (const double error = std::max(fit.error, spread); error > kTolerance * peak) {
      values_.Warn(
          color_fades && !Look().Has(key) ? "look.color" : "look." + key,
          fmt::format("has one straight tween for {}, and the nearest is up to {:.0f}% off", key,
                      100 * error / std::max(peak, 1e-9)));
    }
    return fit.tween;
  }

  /// The modifier for the mean of the colours that are seen.
  [[nodiscard]] std::string Tint(std::span<const ParticleState> life) const {
    std::array<int, 3> tint{};
    for (std::size_t c = 0; c < 3; ++c) {
      double sum = 0;
      double weight = 0;
      for (const ParticleState& state : life) {
        sum += std::clamp(state.color[c], 0.0F, 1.0F) * (std::abs(state.color[3]) + 1e-6);
        weight += std::abs(state.color[3]) + 1e-6;
        if (std::abs(state.color[c] - life[0].color[c]) > kTolerance) {
          values_.Warn("look.color", "cannot change a particle's colour, so it has the mean");
        }
      }
      tint[c] = static_cast<int>(std::lround(255 * sum / weight));
    }
    if (tint == std::array{255, 255, 255}) return "";
    return fmt::format("^[multiply:#{:02x}", fmt::join(tint, ""));
  }

  /// Where Luanti can find the cells by itself, the image stays as the artist made it.
  bool UseWholeImage(Sprite& sprite) {
    if (!Get("rect").is_null() || !Get("patch").is_null()) return false;
    const Json& slot = Get("slot");
    const Json& frames = Get("frames");
    std::string cell;
    if (!slot.is_null()) {
      const int columns = Get("sheet")[0].integer(16);
      const int rows = Get("sheet")[1].integer(16);
      const bool even = image_.width % columns == 0 && image_.height % rows == 0;
      const int index = slot.is_number() ? slot.integer() : -1;
      if (!frames.is_null() || !(even || image_.placeholder) || index < 0 ||
          index >= columns * rows) {
        return false;
      }
      cell = fmt::format("^[sheet:{}x{}:{},{}", columns, rows, index % columns, index / columns);
    }
    if (!frames.is_null() && !Animate(frames, sprite.animation)) return false;
    // The mod may well have an image that we could not find.
    sprite.name = (image_.placeholder && IsMediaName(image_.name) ? image_.name + ".png"
                                                                  : shelf_.Add(image_)) +
                  cell;
    return true;
  }

  static bool IsMediaName(std::string_view name) {
    return name.find_first_not_of(
               "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-") ==
           std::string_view::npos;
  }

  bool Animate(const Json& frames, Animation& animation) {
    const bool paced = frames.Has("fps") || frames.Has("duration") || frames.Has("loops");
    if (frames.Has("count") || frames.Has("index") || frames["reverse"].boolean() ||
        (paced && !frames["loop"].boolean(true))) {
      return false;
    }
    std::uint32_t count = 0;
    if (frames.Has("grid")) {
      const auto columns = static_cast<std::uint16_t>(frames["grid"][0].integer());
      const auto rows = static_cast<std::uint16_t>(frames["grid"][1].integer());
      const bool even = image_.width % columns == 0 && image_.height % rows == 0;
      if (columns > 255 || rows > 255 || !(even || image_.placeholder)) return false;
      animation = {Animation::Type::kSheet, columns, rows};
      count = columns * rows;
    } else if (frames.Has("strip")) {
      const Vec4& uv = lives_[0][0].uv;
      const auto height = static_cast<std::uint16_t>(
          std::max(std::lround((uv[3] - uv[1]) * static_cast<float>(image_.height)), 1L));
      if (image_.height % height != 0) return false;
      animation = {Animation::Type::kStrip, static_cast<std::uint16_t>(image_.width), height};
      count = image_.height / height;
    } else {
      return false;
    }
    const auto frame_count = static_cast<float>(count);
    float seconds = 0;
    if (frames.Has("fps")) {
      seconds = 1 / values_.Number(frames["fps"], "look.frames.fps", 1);
    } else if (frames.Has("duration")) {
      seconds = values_.Number(frames["duration"], "look.frames.duration", 1) / frame_count;
    } else {
      seconds = lifetime_ / values_.Number(frames["loops"], "look.frames.loops", 1) / frame_count;
      WarnOfPace();
    }
    seconds = FrameTime(seconds);
    // A client cuts a frame's time down to whole milliseconds, so a sheet gets the nearest.
    animation.length = animation.type == Animation::Type::kSheet ? std::round(seconds * 1000) / 1000
                                                                 : seconds * frame_count;
    return true;
  }

  void UseCells(std::span<const ParticleState> life, Sprite& sprite) {
    const std::vector<Vec4> frames = EvenFrames(life);
    const Texture strip = Cut(image_, frames);
    sprite.name = shelf_.Add(strip);
    sprite.animation = {};
    if (frames.size() == 1) return;
    WarnOfPace();
    const auto count = static_cast<float>(frames.size());
    sprite.animation = {Animation::Type::kStrip, static_cast<std::uint16_t>(strip.width),
                        static_cast<std::uint16_t>(strip.height / frames.size()),
                        FrameTime(lifetime_ / count) * count};
  }

  /// Luanti's own way to follow life is a negative length, on which older clients hang.
  void WarnOfPace() const {
    if (!lifetime_varies_) return;
    values_.Warn("look.frames",
                 "plays frames at one speed, so they are timed for the mean lifetime");
  }

  [[nodiscard]] float FrameTime(float seconds) const {
    if (!(seconds >= kLeastFrameTime)) {
      values_.Warn("look.frames", "clients hang on frames this short, so each takes 2 ms");
      return kLeastFrameTime;
    }
    return std::min(seconds, 1000.0F);
  }

  ValueExporter& values_;
  const Json& entry_;
  ImageShelf& shelf_;
  float lifetime_;
  bool lifetime_varies_;
  std::optional<EffectWorld> world_;  // Keeps the pixels of `image_` alive.
  Texture image_;
  Lives lives_;
};

}  // namespace

std::string ImageShelf::Add(const Texture& image) {
  const auto [entry, is_new] = names_.try_emplace(EncodePng(image));
  if (is_new) {
    const std::string label = names_.size() > 1 ? std::to_string(names_.size()) : "";
    entry->second = job_.Attach(label, ".png", entry->first);
    if (std::ranges::any_of(entry->second, [](unsigned char c) { return c > '~'; })) {
      job_.Warning(
          "Luanti takes only ASCII in the names of textures, so choose another output name");
    }
  }
  return entry->second;
}

std::vector<Sprite> ExportSprites(ValueExporter& values, const Range<float>& lifetime,
                                  ImageShelf& shelf) {
  const std::span<const Json> pool = values.Field("look.sprites").items();
  if (pool.empty()) return SpriteExporter(values, Json(), lifetime, shelf).Export(true);
  std::vector<float> weights;
  float least = 0;
  for (const Json& entry : pool) {
    const float weight = weights.emplace_back(values.Number(entry["weight"], "look.sprites", 1));
    if (weight > 0 && (least == 0 || weight < least)) least = weight;
  }
  // A pool is drawn from evenly, so a heavier entry is in it more than once.
  std::vector<Sprite> sprites;
  for (std::size_t i = 0; i < pool.size(); ++i) {
    const float share = least > 0 ? weights[i] / least : 1;
    const float copies = std::clamp(std::round(share), 0.0F, 16.0F);
    if (share > 0 && std::abs(share - copies) > kTolerance * share) {
      values.Warn("look.sprites", "has no weights, so entries are repeated to come near them");
    }
    if (copies == 0) continue;
    Json entry = pool[i];
    entry.Erase("weight");
    const Sprite sprite = SpriteExporter(values, entry, lifetime, shelf).Export(false).front();
    sprites.insert(sprites.end(), static_cast<std::size_t>(copies), sprite);
  }
  return sprites;
}

}  // namespace emberbox::luanti
