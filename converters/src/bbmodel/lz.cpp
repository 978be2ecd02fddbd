#include "bbmodel/lz.h"

#include <fmt/core.h>

#include "emberbox/internal/limits.h"

namespace emberbox::converters::bbmodel {
namespace {

constexpr unsigned kEndOfEvenBlock = 0x8000;
constexpr unsigned kEndOfOddBlock = 0x8001;
constexpr unsigned kZero = 0x8002;

/// Removes the first character of `text` and returns it.
unsigned TakeCharacter(std::string_view& text) {
  const unsigned lead = static_cast<unsigned char>(text.front());
  const std::size_t extra = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
  unsigned code = extra == 0 ? lead : lead & (0x3FU >> extra);
  for (const char c : text.substr(1, extra)) code = code << 6 | (c & 0x3FU);
  text.remove_prefix(std::min(1 + extra, text.size()));
  return code;
}

/// Each character carries 15 bits, which make 16-bit words.
Result<Bytes> Unpack(std::string_view text) {
  Bytes bytes;
  unsigned bits = 0;
  int count = 0;
  std::size_t complete = 0;
  while (!text.empty()) {
    const unsigned code = TakeCharacter(text);
    if (code == kEndOfEvenBlock || code == kEndOfOddBlock) {
      if (code == kEndOfOddBlock && bytes.size() > complete) bytes.pop_back();
      complete = bytes.size();
      bits = 0;
      count = 0;
      if (text.find_first_not_of("\r\n") == std::string_view::npos) return bytes;
      continue;
    }
    if (code > kZero) return Failure("it is damaged");
    bits = bits << 15 | (code == kZero ? 0 : code);
    count += 15;
    if (count < 16) continue;
    count -= 16;
    bytes.push_back(static_cast<std::uint8_t>(bits >> (count + 8)));
    bytes.push_back(static_cast<std::uint8_t>(bits >> count));
    bits &= (1U << count) - 1;
  }
  return Failure("it is cut short");
}

}  // namespace

Result<std::string> Decompress(std::string_view text) {
  const Result<Bytes> unpacked = Unpack(text);
  if (!unpacked) return Failure(unpacked.error());
  const Bytes& in = *unpacked;
  std::string out;
  for (std::size_t i = 0; i < in.size();) {
    if (out.size() > limits::kFileBytes) {
      return Failure(fmt::format("it expands past the limit of {} MiB", limits::kFileBytes >> 20));
    }
    // What would start a UTF-8 sequence is a copy if the next byte cannot continue one.
    const std::uint8_t lead = in[i++];
    if (lead < 0xC0 || i == in.size() || in[i] >= 0x80) {
      out.push_back(static_cast<char>(lead));
      continue;
    }
    std::size_t distance = in[i++];
    if (lead >= 0xE0) {
      if (i == in.size()) return Failure("it is cut short");
      distance = distance << 8 | in[i++];
    }
    if (distance == 0 || distance > out.size()) return Failure("it is damaged");
    for (int left = lead & 0x1F; left > 0; --left) out.push_back(out[out.size() - distance]);
  }
  return out;
}

}  // namespace emberbox::converters::bbmodel
