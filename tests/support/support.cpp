#include "support/support.h"

#include <cstdlib>
#include <fstream>
#include <random>

#include "emberbox/internal/files.h"

namespace emberbox::test {

namespace fs = std::filesystem;

fs::path SourcePath(std::string_view relative) { return fs::path(EMBERBOX_SOURCE_DIR) / relative; }

std::optional<fs::path> CorpusFolder() {
  const char* folder = std::getenv("EMBERBOX_CORPUS");
  if (folder == nullptr || !fs::is_directory(folder)) return std::nullopt;
  return fs::canonical(folder);
}

std::string ReadText(const fs::path& path) {
  const Result<Bytes> bytes = ReadFile(path);
  EXPECT_TRUE(bytes) << path << ": " << bytes.error();
  return bytes ? std::string(AsText(*bytes)) : std::string();
}

Json ParseText(LoadContext& context, std::string_view text, const fs::path& name) {
  std::optional<Json> value =
      ParseJson(context.AddSource(name, text), DuplicateKeys::kWarn, context.diagnostics());
  EXPECT_TRUE(value) << context.diagnostics().ToString();
  return std::move(value).value_or(Json());
}

std::vector<Simd> SupportedSimd() {
  std::vector<Simd> all{Simd::kScalar, Simd::kSse4, Simd::kAvx2, Simd::kAvx512, Simd::kNeon};
  std::erase_if(all, [](Simd simd) { return !IsSupported(simd); });
  return all;
}

::testing::AssertionResult Contains(std::string_view text, std::string_view part) {
  const bool found = text.find(part) != std::string_view::npos;
  return ::testing::AssertionResult(found) << "looked for\n  " << part << "\nin\n  " << text;
}

::testing::AssertionResult IsUpToDate(std::string_view relative, std::string_view expected) {
  const fs::path path = SourcePath(relative);
  if (std::getenv("EMBERBOX_UPDATE") != nullptr) std::ofstream(path, std::ios::binary) << expected;
  return ::testing::AssertionResult(ReadText(path) == expected)
         << relative << " is stale; run this test with EMBERBOX_UPDATE=1 to rewrite it";
}

TempFolder::TempFolder() {
  do {
    path_ = fs::temp_directory_path() / ("emberbox-test-" + std::to_string(std::random_device()()));
  } while (!fs::create_directory(path_));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempFolder::operator/(std::string_view relative) const {
  return path_ / PathFromUtf8(relative);
}

fs::path TempFolder::Write(std::string_view relative, std::string_view bytes) const {
  fs::path file = *this / relative;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace emberbox::test
