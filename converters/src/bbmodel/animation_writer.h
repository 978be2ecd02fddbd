#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "editable/figure.h"

namespace emberbox::converters::bbmodel {

/// The same for the same model each time, but unlike another model's, so that projects can merge.
class Uuids {
 public:
  explicit Uuids(std::string_view model_name);
  [[nodiscard]] std::string Next();

 private:
  std::uint32_t key_;
  std::uint32_t count_ = 0;
};

/// A project's "animations". `groups` has the uuid of each bone.
[[nodiscard]] Json WriteAnimations(const editable::Figure& figure,
                                   std::span<const std::string> groups, Uuids& ids, ExportJob& job);

}  // namespace emberbox::converters::bbmodel
