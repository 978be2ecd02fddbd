#pragma once

#include <map>
#include <string>

#include "export_job.h"
#include "luanti/export_values.h"

namespace emberbox::luanti {

/// The images beside an exported table. Each is written once.
class ImageShelf {
 public:
  explicit ImageShelf(converters::ExportJob& job) : job_(job) {}

  /// What the table calls it.
  std::string Add(const Texture& image);

 private:
  converters::ExportJob& job_;
  std::map<Bytes, std::string> names_;
};

/// The emitter's `look` as Luanti's textures: one, or a pool. `lifetime` is in seconds.
[[nodiscard]] std::vector<Sprite> ExportSprites(ValueExporter& values, const Range<float>& lifetime,
                                                ImageShelf& shelf);

}  // namespace emberbox::luanti
