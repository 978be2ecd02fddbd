#include "emberbox/internal/source.h"

#include <algorithm>
#include <utility>

#include "emberbox/internal/spelling.h"
#include "emberbox/internal/text.h"

namespace emberbox {
namespace {

constexpr std::size_t kLandmarkBytes = 4096;

bool IsContinuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

/// The offset of the first byte that is not well-formed UTF-8, or npos.
std::size_t FindInvalidUtf8(std::string_view text) {
  for (std::size_t i = 0; i < text.size();) {
    const auto lead = static_cast<unsigned char>(text[i]);
    if (lead < 0x80) {
      ++i;
      continue;
    }
    const std::size_t extra = 1 + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC2 || lead > 0xF4 || text.size() - i <= extra) return i;
    char32_t code = lead & (0x3F >> extra);
    for (std::size_t k = 1; k <= extra; ++k) {
      if (!IsContinuation(text[i + k])) return i;
      code = code << 6 | (text[i + k] & 0x3F);
    }
    const bool overlong = (extra == 2 && code < 0x800) || (extra == 3 && code < 0x10000);
    if (overlong || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return i;
    i += extra + 1;
  }
  return std::string_view::npos;
}

std::string FromUtf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t i) -> char32_t {
    return static_cast<unsigned char>(bytes[i + !big_endian]) << 8 |
           static_cast<unsigned char>(bytes[i + big_endian]);
  };
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t code = unit(i);
    if (code >> 10 == 0x36 && i + 3 < bytes.size() && unit(i + 2) >> 10 == 0x37) {
      i += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(i) & 0x3FF));
    }
    AppendUtf8(text, code);
  }
  return text;
}

std::string FromWindows1252(std::string_view bytes) {
  constexpr std::u16string_view kFrom80 =
      u"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
  std::string text;
  for (const char c : bytes) {
    const char32_t byte = static_cast<unsigned char>(c);
    AppendUtf8(text, byte >= 0x80 && byte < 0xA0 ? kFrom80[byte - 0x80] : byte);
  }
  return text;
}

Source::LineColumn Advance(Source::LineColumn at, std::string_view text, std::size_t from,
                           std::size_t to) {
  for (std::size_t i = from; i < to; ++i) {
    const bool lone_return = text[i] == '\r' && text.substr(i + 1, 1) != "\n";
    if (text[i] == '\n' || lone_return) {
      at = {at.line + 1, 1};
    } else if (!IsContinuation(text[i])) {
      ++at.column;
    }
  }
  return at;
}

}  // namespace

std::string ToUtf8(std::string_view bytes) {
  return FindInvalidUtf8(bytes) == std::string_view::npos ? std::string(bytes)
                                                          : FromWindows1252(bytes);
}

Source::Source(std::filesystem::path path, std::string_view bytes, Diagnostics& diagnostics)
    : path_(std::move(path)) {
  const auto take_mark = [&](std::string_view mark) {
    has_byte_order_mark_ = bytes.starts_with(mark);
    if (has_byte_order_mark_) bytes.remove_prefix(mark.size());
    return has_byte_order_mark_;
  };
  // Our files start with an ASCII character, so a zero beside it gives away unmarked UTF-16.
  const auto only_zero_at = [&](std::size_t i) {
    return bytes.size() >= 2 && bytes[i] == '\0' && bytes[1 - i] != '\0';
  };
  std::size_t invalid = std::string_view::npos;
  if (take_mark("\xFF\xFE") || only_zero_at(1)) {
    encoding_ = Encoding::kUtf16Le;
    text_ = FromUtf16(bytes, false);
  } else if (take_mark("\xFE\xFF") || only_zero_at(0)) {
    encoding_ = Encoding::kUtf16Be;
    text_ = FromUtf16(bytes, true);
  } else {
    take_mark("\xEF\xBB\xBF");
    invalid = FindInvalidUtf8(bytes);
    encoding_ = invalid == std::string_view::npos ? Encoding::kUtf8 : Encoding::kWindows1252;
    text_ = encoding_ == Encoding::kUtf8 ? std::string(bytes) : FromWindows1252(bytes);
  }

  landmarks_.push_back({1, 1});
  for (std::size_t end = kLandmarkBytes; end <= text_.size(); end += kLandmarkBytes) {
    landmarks_.push_back(Advance(landmarks_.back(), text_, end - kLandmarkBytes, end));
  }
  if (invalid != std::string_view::npos) {
    const auto at = static_cast<std::uint32_t>(FromWindows1252(bytes.substr(0, invalid)).size());
    diagnostics.Warning({this, at, at},
                        "this is not UTF-8, so the file is read as Windows-1252; save it as UTF-8");
  }
}

Source::LineColumn Source::Locate(std::uint32_t offset) const {
  const std::size_t end = std::min<std::size_t>(offset, text_.size());
  const std::size_t landmark = end / kLandmarkBytes;
  return Advance(landmarks_[landmark], text_, landmark * kLandmarkBytes, end);
}

}  // namespace emberbox
