#include "capi/files.h"

#include <cstdio>
#include <memory>

#include "capi/boundary.h"
#include "emberbox/internal/asset_io.h"
#include "emberbox/internal/file_overlay.h"
#include "emberbox/internal/files.h"
#include "emberbox/internal/text.h"
#include "linker.h"

namespace emberbox::capi {
namespace {

namespace fs = std::filesystem;

void ThrowErrors(const Diagnostics& diagnostics) {
  std::string errors;
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (diagnostic.severity == Severity::kError)
      errors.append(errors.empty() ? "" : "\n").append(diagnostic.ToString());
  }
  if (!errors.empty()) throw FileProblem(errors);
}

}  // namespace

std::vector<std::string> Archive::Names() const {
  if (!pack) return {single.name};
  std::vector<std::string> names;
  for (const PackEntry& entry : pack->entries()) names.push_back(entry.name);
  return names;
}

Asset Archive::Load(const std::string& name) const {
  if (!pack) return single;
  Diagnostics diagnostics;
  std::optional<Asset> asset = pack->Load(name, diagnostics);
  ThrowErrors(diagnostics);
  return std::move(asset).value();
}

Stamps::Stamp Stamps::StampOf(const fs::path& path) {
  std::error_code missing;
  return {fs::last_write_time(path, missing), fs::file_size(path, missing)};
}

void Stamps::Add(const fs::path& path) { stamps_.try_emplace(path, StampOf(path)); }

void Stamps::Merge(const Stamps& other) {
  for (const auto& [path, stamp] : other.stamps_) stamps_.try_emplace(path, stamp);
}

bool Stamps::Refresh() {
  bool changed = false;
  for (auto& [path, stamp] : stamps_) {
    const Stamp now = StampOf(path);
    changed |= std::exchange(stamp, now) != now;
  }
  return changed;
}

Files::Files(const ebx_context_def& def) : def_(def) {
  for (std::size_t i = 0; i < def.search_count; ++i)
    options_.search.push_back(PathFromUtf8(Text((&Needed(def.search))[i])));
  if (def.shipped != nullptr) options_.shipped = PathFromUtf8(def.shipped);
  options_.require_textures = def.require_textures;
  if (def.read_file == nullptr) return;
  options_.overlay = std::make_shared<const FileOverlay>(
      FileOverlay{.read = [this](const fs::path& path) { return Read(path); }});
}

void Files::Log(ebx_severity severity, const char* message) const noexcept {
  if (def_.log != nullptr) return def_.log(def_.user, severity, message);
  std::fprintf(stderr, "%s\n", message);
}

void Files::Conclude(const Diagnostics& diagnostics) const {
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (diagnostic.severity == Severity::kWarning) Log(EBX_WARNING, diagnostic.ToString().c_str());
  }
  ThrowErrors(diagnostics);
}

Result<Bytes> Files::Read(const fs::path& path) const {
  if (def_.read_file == nullptr) return ReadFile(path);
  std::size_t size = 0;
  const auto release = [&](const void* bytes) {
    if (def_.release_file != nullptr) def_.release_file(def_.user, bytes);
  };
  const std::unique_ptr<const void, decltype(release)> file(
      def_.read_file(def_.user, PathToUtf8(path).c_str(), &size), release);
  if (!file) return Failure("the game has no such file");
  const auto* first = static_cast<const std::uint8_t*>(file.get());
  return Bytes(first, first + size);
}

Archive Files::Open(const fs::path& path, std::optional<ByteView> bytes, PackAccess access,
                    Stamps* stamps) const {
  if (stamps != nullptr) stamps->Add(path);
  Diagnostics diagnostics;
  Result<Bytes> own;
  const std::string extension = ToLower(PathToUtf8(path.extension()));
  if (!bytes && (def_.read_file != nullptr || extension == ".json")) {
    own = Read(path);
    if (!own) throw FileProblem(FileError(path, "cannot read: " + own.error()).ToString());
    bytes = *own;
  }
  Archive archive;
  if (!bytes) {
    archive.pack = Pack::Open(path, diagnostics, access);
  } else if (extension == ".ebpack" || LooksLikePack(*bytes)) {
    archive.pack = Pack::Open(own->empty() ? Bytes(bytes->begin(), bytes->end()) : std::move(*own),
                              path, diagnostics);
  } else {
    LoadContext context(options_, diagnostics);
    archive.single = CompileText(AsText(*bytes), path, context).value_or(Asset());
    for (const fs::path& file : context.dependencies()) {
      if (stamps != nullptr) stamps->Add(file);
    }
  }
  Conclude(diagnostics);
  return archive;
}

}  // namespace emberbox::capi
