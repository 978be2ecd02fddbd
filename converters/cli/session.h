#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "command.h"
#include "emberbox/converters/inputs.h"
#include "emberbox/converters/open.h"
#include "emberbox/diagnostics.h"
#include "emberbox/internal/files.h"
#include "emberbox/load_options.h"

namespace emberbox::cli {

/// What all commands share: the options --from, --search, --threads, --strict and --diagnostics,
/// the two output streams, and the exit status. Only Open may be called from several threads.
class Session {
 public:
  void Declare(Arguments& arguments);

  /// What is put here is printed by the next Print, Write or Flush, or when the command ends. An
  /// error makes the exit status 1, as does a warning under --strict.
  [[nodiscard]] Diagnostics& diagnostics() { return pending_; }
  /// Prints a set of diagnostics of the caller's own, and counts them in the same way.
  void Report(const Diagnostics& diagnostics);
  void Flush();
  /// Whether these diagnostics hold an error or, under --strict, a warning.
  [[nodiscard]] bool Fails(const Diagnostics& diagnostics) const;
  /// The same for everything reported so far.
  [[nodiscard]] bool failed() const;

  /// Writes a result to stdout.
  void Print(std::string_view text);
  /// Writes all of `files` or none, and none if the run has failed or one of them is in `inputs`.
  bool Write(std::span<const OutputFile> files, std::span<const std::filesystem::path> inputs);

  /// Expands files, packs, folders and @lists. Finding no asset at all is an error.
  [[nodiscard]] converters::Inputs Find(std::span<const std::string> arguments,
                                        converters::FindOptions options = {});
  [[nodiscard]] converters::OpenedAsset Open(const converters::AssetSource& source,
                                             Diagnostics& diagnostics) const;
  /// The asset called `name` in `argument`, or with an empty name the only one. Nothing after an
  /// error; otherwise its `asset` is set.
  [[nodiscard]] std::optional<converters::OpenedAsset> OpenOne(const std::string& argument,
                                                               std::string_view name);
  [[nodiscard]] LoadOptions& load_options() { return load_; }

  /// Calls `work` for each index below `count`, on up to --threads threads, each call with
  /// diagnostics of its own. As they end, on this thread and in order of index, it calls `finish`,
  /// if there is one, and reports them. A terminal shows the progress. Returns how many failed.
  using Step = std::function<void(std::size_t index, Diagnostics& diagnostics)>;
  std::size_t ForEach(std::size_t count, const Step& work, const Step& finish = {});

  [[nodiscard]] std::size_t error_count() const { return errors_; }
  [[nodiscard]] std::size_t warning_count() const { return warnings_; }

  /// Prints what is pending and forgets all that was reported, for a command that runs many times.
  void Restart();
  [[nodiscard]] bool json_diagnostics() const { return diagnostics_format_ == "json"; }

  /// Prints what is pending, and returns the exit status.
  [[nodiscard]] int Finish();

 private:
  void Emit(const Diagnostics& diagnostics);

  LoadOptions load_;
  const converters::FileFormat* from_ = nullptr;
  int threads_ = 0;  // 0 is one for each core.
  bool strict_ = false;
  std::string diagnostics_format_;
  Diagnostics pending_;
  std::set<std::string> printed_;
  int stdout_error_ = 0;  // The first errno.
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

/// The value of an option that names an output. Throws UsageError for "-".
[[nodiscard]] std::filesystem::path OutputPath(const std::string& argument);

/// WriteFiles, with any request to stop held back until it is done, so that no temporary file
/// stays and the files fit together. For one thread at a time.
bool WriteUninterrupted(std::span<const OutputFile> files, Diagnostics& diagnostics);

/// What went wrong, for a message.
[[nodiscard]] std::string Describe(const std::exception& error);

/// "1 file" or "2 files".
[[nodiscard]] std::string Count(std::size_t count, std::string_view noun);

}  // namespace emberbox::cli
