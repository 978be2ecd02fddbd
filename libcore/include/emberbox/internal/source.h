#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "emberbox/diagnostics.h"

namespace emberbox {

enum class Encoding : std::uint8_t { kUtf8, kUtf16Le, kUtf16Be, kWindows1252 };

/// The text of one file as UTF-8, with comments, layout and line ends as they were written.
/// Spans point at their source, so it never moves.
class Source {
 public:
  struct LineColumn {
    int line;
    int column;
  };

  /// Decodes `bytes`. Warns if they are not Unicode, and then reads them as Windows-1252.
  Source(std::filesystem::path path, std::string_view bytes, Diagnostics& diagnostics);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Encoding encoding() const { return encoding_; }
  [[nodiscard]] bool has_byte_order_mark() const { return has_byte_order_mark_; }

  /// Both from 1. Columns count characters.
  [[nodiscard]] LineColumn Locate(std::uint32_t offset) const;

 private:
  std::filesystem::path path_;
  std::string text_;
  Encoding encoding_ = Encoding::kUtf8;
  bool has_byte_order_mark_ = false;
  std::vector<LineColumn> landmarks_;  // One every kLandmarkBytes, so that Locate is quick.
};

}  // namespace emberbox
