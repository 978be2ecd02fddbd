#include "emberbox/converters/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters {
namespace {

constexpr std::size_t kLongestWord = 80;

bool IsSafe(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view("+-._").find(c) != std::string_view::npos ||
         static_cast<unsigned char>(c) >= 0x80;
}

}  // namespace

void UniqueNames::Expect(std::string_view name) { uses_.try_emplace(ToLower(name)); }

std::string UniqueNames::Claim(std::string_view name) {
  Use& use = uses_[ToLower(name)];
  if (!use.taken) {
    use.taken = true;
    return std::string(name);
  }
  while (true) {
    std::string other = fmt::format("{}_{}", name, use.next_suffix++);
    if (uses_.try_emplace(ToLower(other), Use{.taken = true}).second) return other;
  }
}

std::string SafeWord(std::string_view name) {
  std::size_t size = std::min(name.size(), kLongestWord);
  while (size > 0 && size < name.size() && (name[size] & 0xC0) == 0x80)
    --size;  // Whole characters.
  std::string word(name.substr(0, size));
  std::ranges::replace_if(word, [](char c) { return !IsSafe(c); }, '_');
  if (word.empty()) return "_";
  if (word.front() == '.') word.front() = '_';
  return word;
}

std::filesystem::path PathBelow(std::string_view name) {
  std::filesystem::path path;
  for (std::size_t begin = 0; begin <= name.size();) {
    const std::size_t end = std::min(name.find('/', begin), name.size());
    std::string step(name.substr(begin, end - begin));
    std::ranges::replace_if(
        step, [](char c) { return c == '\\' || c == ':' || static_cast<unsigned char>(c) < 0x20; },
        '_');
    if (step.find_first_not_of(". ") == std::string::npos) step = '_';
    path /= PathFromUtf8(step);
    begin = end + 1;
  }
  return path;
}

std::filesystem::path FileIdentity(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path identity =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  if (error) return path;
  return identity.has_filename() ? identity : identity.parent_path();
}

}  // namespace emberbox::converters
