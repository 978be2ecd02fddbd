#include "emberbox/diagnostics.h"

#include <fmt/core.h>

#include <utility>

#include "emberbox/internal/files.h"
#include "emberbox/internal/source.h"

namespace emberbox {

std::string Diagnostic::ToString() const {
  const char* label = severity == Severity::kError ? "error" : "warning";
  if (file.empty()) return fmt::format("{}: {}", label, message);
  if (line == 0) return fmt::format("{}: {}: {}", file, label, message);
  return fmt::format("{}:{}:{}: {}: {}", file, line, column, label, message);
}

void Diagnostics::Error(const Span& place, std::string message) {
  Report(Severity::kError, place, std::move(message));
}

void Diagnostics::Warning(const Span& place, std::string message) {
  Report(Severity::kWarning, place, std::move(message));
}

void Diagnostics::Report(Severity severity, const Span& place, std::string message) {
  Diagnostic diagnostic{.severity = severity, .message = std::move(message)};
  if (place.source != nullptr && !full(severity)) {
    const Source::LineColumn at = place.source->Locate(place.begin);
    diagnostic.file = PathToUtf8(place.source->path());
    diagnostic.line = at.line;
    diagnostic.column = at.column;
  }
  Add(std::move(diagnostic));
}

bool Diagnostics::full(Severity severity) const {
  return (severity == Severity::kError ? kept_errors_ : kept_.size() - kept_errors_) > kMaxKept;
}

void Diagnostics::Add(Diagnostic diagnostic) {
  const bool is_error = diagnostic.severity == Severity::kError;
  ++(is_error ? errors_ : warnings_);
  if (full(diagnostic.severity) || !seen_.insert(diagnostic.ToString()).second) return;
  kept_errors_ += is_error ? 1 : 0;
  kept_.push_back(std::move(diagnostic));
  if (full(kept_.back().severity)) {
    kept_.back().message = fmt::format("more than {} {}; the rest are not shown", kMaxKept,
                                       is_error ? "errors" : "warnings");
  }
}

std::string Diagnostics::ToString() const {
  std::string text;
  for (const Diagnostic& diagnostic : kept_) text += diagnostic.ToString() + "\n";
  return text;
}

}  // namespace emberbox
