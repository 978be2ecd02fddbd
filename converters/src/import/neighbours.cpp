#include "import/neighbours.h"

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include "emberbox/converters/names.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/image.h"
#include "emberbox/internal/text.h"

namespace emberbox::converters {

namespace fs = std::filesystem;

bool IsImagePath(const fs::path& path) {
  constexpr std::array<std::string_view, 6> kImages{".png", ".jpg", ".jpeg",
                                                    ".tga", ".bmp", ".gif"};
  return std::ranges::count(kImages, ToLower(PathToUtf8(path.extension()))) > 0;
}

bool IsRegularFile(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

std::vector<fs::path> FilesIn(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator it(folder.empty() ? "." : folder, error);
       !error && it != fs::directory_iterator(); it.increment(error)) {
    std::error_code ignored;
    if (it->is_regular_file(ignored)) files.push_back(folder / it->path().filename());
  }
  std::ranges::sort(files, {}, &fs::path::native);
  return files;
}

std::string FamilyName(const fs::path& path) {
  std::string name = ToLower(PathToUtf8(path.stem()));
  for (const std::string_view kind : {".geo", ".animation", ".animations", ".png", ".pck"}) {
    if (name.ends_with(kind)) name.resize(name.size() - kind.size());
  }
  std::erase_if(name, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return name;
}

std::optional<fs::path> FindImageFor(const fs::path& file, std::span<const fs::path> companions) {
  const auto given = std::ranges::find_if(companions, IsImagePath);
  if (given != companions.end()) return *given;
  const std::string family = FamilyName(file);
  std::optional<fs::path> found;
  for (const fs::path& path : FilesIn(file.parent_path())) {
    // A GIF or a JPEG of the same name is more likely a preview.
    const std::string extension = ToLower(PathToUtf8(path.extension()));
    if ((extension != ".png" && extension != ".tga") || FamilyName(path) != family) continue;
    if (PathToUtf8(file.filename()).starts_with(PathToUtf8(path.stem()) + ".")) return path;
    if (!found) found = path;
  }
  return found;
}

std::optional<Numbers<2>> ImageSize(const fs::path& path) {
  const Result<Bytes> bytes = ReadFile(path);
  if (!bytes) return std::nullopt;
  const Result<Texture> image = DecodeImage(*bytes, "");
  if (!image) return std::nullopt;
  return Numbers<2>{static_cast<double>(image->width), static_cast<double>(image->height)};
}

Json PathFrom(const Span& place, const fs::path& target) {
  const auto folder_of = [](const fs::path& file) {
    return FileIdentity(file.has_parent_path() ? file.parent_path() : ".");
  };
  const fs::path full = folder_of(target) / target.filename();
  const fs::path relative = full.lexically_relative(folder_of(place.source->path()));
  return Json(PathToUtf8(relative.empty() ? full : relative)).At(place);
}

Glimpse::Glimpse(const fs::path& path, std::span<const std::string> words) {
  const Result<Bytes> bytes = ReadFile(path);
  if (!bytes) return;
  Diagnostics ignored;
  source = std::make_unique<Source>(path, AsText(*bytes), ignored);
  const std::string text = ToLower(source->text());
  const auto is_there = [&](const std::string& word) {
    return text.find(word) != std::string::npos;
  };
  if (std::ranges::none_of(words, is_there)) return;
  content = ParseJson(*source, DuplicateKeys::kAllow, ignored).value_or(Json());
}

}  // namespace emberbox::converters
