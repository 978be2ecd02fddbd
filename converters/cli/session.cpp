#include "session.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <new>
#include <system_error>
#include <thread>
#include <utility>

#include "emberbox/converters/export.h"
#include "emberbox/converters/names.h"
#include "emberbox/internal/json.h"
#include "emberbox/internal/text.h"
#include "ordered_work.h"
#include "progress.h"

namespace emberbox::cli {
namespace {

std::string ToJsonLine(const Diagnostic& diagnostic) {
  return WriteJsonLine(
      Json::Object{{"severity", diagnostic.severity == Severity::kError ? "error" : "warning"},
                   {"file", diagnostic.file},
                   {"line", diagnostic.line},
                   {"column", diagnostic.column},
                   {"message", diagnostic.message}});
}

#ifdef SIGHUP
constexpr std::array kStopSignals{SIGINT, SIGTERM, SIGHUP};
#else
constexpr std::array kStopSignals{SIGINT, SIGTERM};
#endif

std::atomic<int> held_signal = 0;

/// Holds back the signals that ask to stop, and raises the last of them when it goes.
class SignalHold {
 public:
  SignalHold() {
    for (std::size_t i = 0; i < kStopSignals.size(); ++i) {
      before_[i] = std::signal(kStopSignals[i], [](int signal) { held_signal = signal; });
    }
  }
  SignalHold(const SignalHold&) = delete;
  SignalHold& operator=(const SignalHold&) = delete;

  ~SignalHold() {
    for (std::size_t i = 0; i < kStopSignals.size(); ++i) std::signal(kStopSignals[i], before_[i]);
    if (const int signal = held_signal.exchange(0)) std::raise(signal);
  }

 private:
  std::array<void (*)(int), kStopSignals.size()> before_{};
};

}  // namespace

std::filesystem::path OutputPath(const std::string& argument) {
  if (argument == "-") throw UsageError("an output must be a file, not standard output");
  return PathFromUtf8(argument);
}

bool WriteUninterrupted(std::span<const OutputFile> files, Diagnostics& diagnostics) {
  const SignalHold hold;
  return WriteFiles(files, diagnostics);
}

std::string Describe(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

std::string Count(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void Session::Declare(Arguments& arguments) {
  const auto read_format = [this](const std::string& name) {
    from_ = converters::FindFormat(name);
    if (from_ == nullptr || !from_->readable()) {
      throw NotOneOf(name, converters::ReadableFormatNames());
    }
  };
  arguments.Option(
      "--from", "FORMAT", read_format,
      fmt::format("Read the inputs as: {}", fmt::join(converters::ReadableFormatNames(), ", ")));
  arguments.Option(
      "--search", "DIR",
      [this](const std::string& dir) {
        std::error_code error;
        if (!is_directory(load_.search.emplace_back(PathFromUtf8(dir)), error))
          pending_.Add(
              {.severity = Severity::kWarning, .file = dir, .message = "--search names no folder"});
      },
      "Also look here for textures, bases and child effects (repeatable)");
  arguments.Integer("--threads", "N", threads_, 1, 4096, "Use at most this many threads");
  arguments.Flag("--strict", strict_, "Fail on warnings too");
  arguments.Choice("--diagnostics", "STYLE", diagnostics_format_, {"text", "json"},
                   "How problems are printed, one a line");
}

void Session::Flush() {
  const Diagnostics pending = std::exchange(pending_, {});
  Emit(pending);
}

void Session::Report(const Diagnostics& diagnostics) {
  Flush();
  Emit(diagnostics);
}

void Session::Emit(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    // A base that many files extend has its problems said once.
    const auto [line, is_new] = printed_.insert(
        (json_diagnostics() ? ToJsonLine(diagnostic) : diagnostic.ToString()) + "\n");
    if (!is_new) continue;
    ++(diagnostic.severity == Severity::kError ? errors_ : warnings_);
    std::fwrite(line->data(), 1, line->size(), stderr);
  }
}

bool Session::Fails(const Diagnostics& diagnostics) const {
  return diagnostics.error_count() > 0 || (strict_ && diagnostics.warning_count() > 0);
}

bool Session::failed() const {
  return Fails(pending_) || errors_ > 0 || (strict_ && warnings_ > 0);
}

void Session::Print(std::string_view text) {
  Flush();
  if (stdout_error_ != 0) return;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    stdout_error_ = errno != 0 ? errno : EIO;
  }
}

bool Session::Write(std::span<const OutputFile> files,
                    std::span<const std::filesystem::path> inputs) {
  // Finding out what each input really is takes long, and a new file can be none of them.
  std::error_code error;
  const bool replaces = std::ranges::any_of(
      files, [&](const OutputFile& file) { return std::filesystem::exists(file.path, error); });
  converters::ProtectedFiles protected_files;
  if (replaces) {
    for (const auto& input : std::set(inputs.begin(), inputs.end())) protected_files.Add(input);
  }
  std::set<std::filesystem::path> targets;
  for (const OutputFile& file : files) {
    protected_files.CheckOutput(file.path, pending_);
    if (!targets.insert(converters::FileIdentity(file.path)).second)
      pending_.Add(FileError(file.path, "cannot write: two of the outputs have this name"));
  }
  const bool written = !failed() && WriteUninterrupted(files, pending_);
  Flush();
  return written;
}

converters::Inputs Session::Find(std::span<const std::string> arguments,
                                 converters::FindOptions options) {
  options.format = from_;
  converters::Inputs inputs = converters::FindAssets(arguments, options, pending_);
  if (inputs.assets.empty() && inputs.failures == 0) {
    ++inputs.failures;
    pending_.Add({.file = fmt::format("{}", fmt::join(arguments, ", ")),
                  .message = "there is no model or effect here"});
  }
  return inputs;
}

converters::OpenedAsset Session::Open(const converters::AssetSource& source,
                                      Diagnostics& diagnostics) const {
  return converters::OpenAsset(source, load_, diagnostics);
}

std::optional<converters::OpenedAsset> Session::OpenOne(const std::string& argument,
                                                        std::string_view name) {
  const converters::Inputs inputs = Find({&argument, 1});
  if (inputs.failures > 0) return std::nullopt;
  const auto source = converters::ChooseAsset(inputs, name, PathFromUtf8(argument), pending_);
  if (!source) return std::nullopt;
  converters::OpenedAsset opened = Open(*source, pending_);
  if (!opened.asset) return std::nullopt;
  return opened;
}

std::size_t Session::ForEach(std::size_t count, const Step& work, const Step& finish) {
  std::vector<Diagnostics> reports(count);
  const auto attempt = [&](const Step& step, std::size_t i) {
    try {
      if (step) step(i, reports[i]);
    } catch (const std::exception& error) {
      reports[i].Add({.file = "emberbox", .message = Describe(error)});
    }
  };
  std::size_t failures = 0;
  const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  Progress progress(count);
  RunInOrder(
      count, threads_ > 0 ? std::min<std::size_t>(threads_, cores) : cores,
      [&](std::size_t i) { attempt(work, i); },
      [&](std::size_t i) {
        progress.Hide();
        attempt(finish, i);
        failures += Fails(reports[i]) ? 1 : 0;
        Report(std::exchange(reports[i], {}));
        progress.Show(i + 1, failures);
      });
  return failures;
}

void Session::Restart() {
  Flush();
  printed_.clear();
  errors_ = warnings_ = 0;
}

int Session::Finish() {
  if (stdout_error_ != 0) {
    pending_.Add({.file = "emberbox",
                  .message = "cannot write to standard output: " +
                             std::generic_category().message(stdout_error_)});
  }
  Flush();
  if (strict_ && errors_ == 0 && warnings_ > 0) {
    pending_.Add({.file = "emberbox", .message = "--strict does not allow warnings"});
    Flush();
  }
  return failed() ? 1 : 0;
}

}  // namespace emberbox::cli
