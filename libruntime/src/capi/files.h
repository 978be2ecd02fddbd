#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "emberbox/emberbox.h"
#include "emberbox/internal/result.h"
#include "emberbox/pack.h"

namespace emberbox::capi {

/// Its message is one or more diagnostics, a line each.
struct FileProblem : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A pack, or the one asset of a JSON file.
struct Archive {
  [[nodiscard]] std::vector<std::string> Names() const;
  /// Throws FileProblem if it is damaged.
  [[nodiscard]] Asset Load(const std::string& name) const;

  std::optional<Pack> pack;
  Asset single;
};

/// What some files looked like on disk; missing ones too.
class Stamps {
 public:
  /// A file that is here already keeps its stamp.
  void Add(const std::filesystem::path& path);
  /// Adds the files of `other` that are not here.
  void Merge(const Stamps& other);
  /// Takes new stamps, and returns whether any differs.
  bool Refresh();

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  static Stamp StampOf(const std::filesystem::path& path);

  std::map<std::filesystem::path, Stamp> stamps_;
};

/// A context's way to files and to the log. It never changes, so any thread may use it.
class Files {
 public:
  explicit Files(const ebx_context_def& def);
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;

  void Log(ebx_severity severity, const char* message) const noexcept;
  /// Logs the warnings, and throws FileProblem if there are errors.
  void Conclude(const Diagnostics& diagnostics) const;

  [[nodiscard]] Result<Bytes> Read(const std::filesystem::path& path) const;

  /// From `bytes` if there are any. `stamps`, which may be null, gets every file that mattered,
  /// even when this throws.
  [[nodiscard]] Archive Open(const std::filesystem::path& path, std::optional<ByteView> bytes,
                             PackAccess access, Stamps* stamps) const;

 private:
  ebx_context_def def_;
  LoadOptions options_;
};

}  // namespace emberbox::capi
