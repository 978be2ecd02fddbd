#pragma once

#include <optional>
#include <string>

#include "command.h"
#include "emberbox/converters/open.h"
#include "emberbox/player.h"

namespace emberbox::cli {

/// The options that choose what to show of an asset, shared by dump, render and convert.
class PlayArguments {
 public:
  /// --asset, --time, --clip, --set and --seed.
  void Declare(Arguments& arguments);
  /// --stage, --light, --height, --motion and --limits.
  void DeclareStage(Arguments& arguments);

  [[nodiscard]] const std::string& asset() const { return asset_; }
  /// Nothing unless --time was given.
  [[nodiscard]] const std::optional<double>& time() const { return time_; }

  /// Makes an absent --stage mean "preview" instead of "none".
  void PreferPreviewStage() { preview_by_default_ = true; }

  [[nodiscard]] PlayerOptions Resolve(const Asset& asset) const;

  /// A player at time 0 for `opened`, whose `asset` must be set. Nothing after an error, such as a
  /// clip that the asset does not have.
  [[nodiscard]] std::optional<Player> MakePlayer(const converters::OpenedAsset& opened,
                                                 Diagnostics& diagnostics) const;

 private:
  enum class StageChoice : std::uint8_t { kDefault, kNone, kPreview, kListed };

  void ReadStage(const std::string& text);

  std::string asset_;
  std::optional<double> time_;
  PlayerOptions options_;
  StageChoice stage_choice_ = StageChoice::kDefault;
  bool preview_by_default_ = false;
  StageOptions listed_;
  std::optional<float> light_;
  std::optional<float> height_;
  std::optional<StageOptions::Motion> motion_;
};

}  // namespace emberbox::cli
