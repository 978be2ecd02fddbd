#include "play_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "emberbox/internal/text.h"

namespace emberbox::cli {
namespace {

/// A day. An effect takes every step on the way there.
constexpr double kLatestTime = 86'400;

/// A negative seed is the unsigned one with the same bits.
std::uint64_t ParseSeed(const std::string& text) {
  const bool negative = text.starts_with('-');
  const char* const end = text.data() + text.size();
  std::uint64_t seed = 0;
  const auto [stop, error] = std::from_chars(text.data() + (negative ? 1 : 0), end, seed);
  if (error != std::errc() || stop != end) {
    throw UsageError("takes a whole number of up to 64 bits, not " + Quote(text));
  }
  return negative ? 0 - seed : seed;
}

std::pair<std::string, std::string> ParseSetting(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
    throw UsageError("takes NAME=VALUE, not " + Quote(text));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

StageOptions::Motion ParseMotion(const std::string& text) {
  const std::vector<std::string> names{"still", "circle", "shuttle"};
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) throw NotOneOf(text, names);
  return static_cast<StageOptions::Motion>(found - names.begin());
}

bool IsShader(const std::string& text) {
  const std::vector<std::string> names{"shader", "particles"};
  if (std::ranges::count(names, text) == 0) throw NotOneOf(text, names);
  return text == names[0];
}

WorldLimits ParseLimits(const std::string& text) {
  std::optional<WorldLimits> limits = WorldLimits::Preset(text);
  if (!limits) throw NotOneOf(text, WorldLimits::PresetNames());
  return std::move(*limits);
}

}  // namespace

void PlayArguments::Declare(Arguments& arguments) {
  using Text = const std::string&;
  arguments.Text("--asset", "NAME", asset_, "The asset to take from a pack or folder");
  arguments.Option(
      "--time", "SECONDS", [this](Text text) { time_ = ParseNumberIn(text, 0, kLatestTime); },
      "The instant to show");
  arguments.Text("--clip", "NAME", options_.clip, "Play this clip on top of the automatic ones");
  arguments.Option(
      "--set", "NAME=VALUE", [this](Text text) { options_.settings.push_back(ParseSetting(text)); },
      "Set a param or an input (repeatable)");
  arguments.Option(
      "--seed", "N", [this](Text text) { options_.seed = ParseSeed(text); },
      "Seed the random numbers (default 0)");
}

void PlayArguments::DeclareStage(Arguments& arguments) {
  using Text = const std::string&;
  arguments.Option(
      "--stage", "LIST", [this](Text text) { ReadStage(text); },
      "An effect's surroundings: a comma list of ground, blocks and water; preview; or none");
  arguments.Option(
      "--light", "LEVEL",
      [this](Text text) { light_ = static_cast<float>(ParseNumberIn(text, 0, 15)); },
      "The stage's light level, from 0 to 15");
  arguments.Option(
      "--height", "METRES",
      [this](Text text) { height_ = static_cast<float>(ParseNumberIn(text, -10'000, 10'000)); },
      "The emitter's height on the stage");
  arguments.Option(
      "--motion", "PATH", [this](Text text) { motion_ = ParseMotion(text); },
      "How the emitter moves: still, circle, shuttle");
  arguments.Option(
      "--weather", "HOW", [this](Text text) { options_.shader_weather = IsShader(text); },
      "How weather is made: shader, or particles as in a game with no such shader");
  arguments.Option(
      "--limits", "PRESET", [this](Text text) { options_.limits = ParseLimits(text); },
      fmt::format("The world's limits: {}", fmt::join(WorldLimits::PresetNames(), ", ")));
}

void PlayArguments::ReadStage(const std::string& text) {
  stage_choice_ = text == "none"      ? StageChoice::kNone
                  : text == "preview" ? StageChoice::kPreview
                                      : StageChoice::kListed;
  if (stage_choice_ != StageChoice::kListed) return;
  const std::vector<std::string> names{"ground", "blocks", "water"};
  const std::array<bool*, 3> flags{&listed_.ground, &listed_.blocks, &listed_.water};
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(',', begin), text.size());
    const std::string_view item = Trim(std::string_view(text).substr(begin, end - begin));
    const auto found = std::ranges::find(names, item);
    if (found == names.end()) {
      throw UsageError(fmt::format("takes preview, none or a list of {}, not {}{}",
                                   fmt::join(names, ", "), Quote(item), DidYouMean(item, names)));
    }
    *flags.at(found - names.begin()) = true;
    begin = end + 1;
  }
}

PlayerOptions PlayArguments::Resolve(const Asset& asset) const {
  PlayerOptions options = options_;
  const bool preview = stage_choice_ == StageChoice::kPreview ||
                       (stage_choice_ == StageChoice::kDefault && preview_by_default_);
  if (preview && asset.effect) options.stage = asset.effect->preview().stage;
  if (stage_choice_ == StageChoice::kListed) options.stage = listed_;
  if (!options.stage && (light_ || height_ || motion_)) options.stage.emplace();
  if (light_) options.stage->light = *light_;
  if (height_) options.stage->height = *height_;
  if (motion_) options.stage->motion = *motion_;
  return options;
}

std::optional<Player> PlayArguments::MakePlayer(const converters::OpenedAsset& opened,
                                                Diagnostics& diagnostics) const {
  return converters::MakePlayer(opened, Resolve(*opened.asset), diagnostics);
}

}  // namespace emberbox::cli
