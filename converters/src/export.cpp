#include "emberbox/converters/export.h"

#include <fmt/format.h>

#include "emberbox/converters/names.h"
#include "export_job.h"

namespace emberbox::converters {

namespace fs = std::filesystem;

std::optional<std::vector<OutputFile>> PrepareExport(const OpenedAsset& opened,
                                                     const fs::path& path,
                                                     const ExportOptions& options,
                                                     Diagnostics& diagnostics) {
  const FileFormat* format = options.format != nullptr ? options.format : FormatOfPath(path);
  if (format == nullptr || !format->writable()) {
    diagnostics.Add(FileError(path, fmt::format("the formats that can be written are {}",
                                                fmt::join(WritableFormatNames(), ", "))));
    return std::nullopt;
  }
  const std::size_t errors = diagnostics.error_count();
  ExportJob job(opened, path, options, diagnostics);
  if (!opened.asset) {
    job.Error("it has errors, so it cannot be exported");
  } else if (!format->Holds(opened.asset->model ? AssetKind::kModel : AssetKind::kEffect)) {
    job.Error(fmt::format("this is {}, which a {} file cannot hold",
                          opened.asset->model ? "a model" : "an effect", format->extension));
  }
  if (diagnostics.error_count() == errors) format->write(job);
  if (diagnostics.error_count() != errors) return std::nullopt;
  return job.TakeFiles();
}

bool ExportAsset(const OpenedAsset& opened, const fs::path& path, const ExportOptions& options,
                 Diagnostics& diagnostics) {
  const auto files = PrepareExport(opened, path, options, diagnostics);
  return files && WriteFiles(*files, diagnostics);
}

ProtectedFiles::ProtectedFiles(std::span<const fs::path> files) {
  for (const fs::path& file : files) Add(file);
}

void ProtectedFiles::Add(const fs::path& file) { identities_.insert(FileIdentity(file)); }

bool ProtectedFiles::Contains(const fs::path& file) const {
  std::error_code error;
  return fs::exists(file, error) && identities_.contains(FileIdentity(file));
}

bool ProtectedFiles::CheckOutput(const fs::path& output, Diagnostics& diagnostics) const {
  if (!Contains(output)) return true;
  diagnostics.Add(FileError(output, "cannot write: it is one of the inputs"));
  return false;
}

}  // namespace emberbox::converters
