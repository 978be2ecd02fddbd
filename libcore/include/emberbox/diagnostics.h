#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "emberbox/api.h"

namespace emberbox {

class Source;

/// Bytes [begin, end) of a source's text. Values made in code have no source.
struct Span {
  const Source* source = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

enum class Severity : std::uint8_t { kWarning, kError };

struct EMBERBOX_API Diagnostic {
  Severity severity = Severity::kError;
  std::string file;
  int line = 0;    ///< From 1; 0 when the problem is with the file as a whole.
  int column = 0;  ///< From 1, in characters.
  std::string message;

  /// "file:line:column: error: message"
  [[nodiscard]] std::string ToString() const;
};

/// Collects the problems of a load or a conversion. A repeated report is kept once.
class EMBERBOX_API Diagnostics {
 public:
  /// How many of each severity are kept. One more says that the rest were left out.
  static constexpr std::size_t kMaxKept = 500;

  void Error(const Span& place, std::string message);
  void Warning(const Span& place, std::string message);
  void Report(Severity severity, const Span& place, std::string message);
  void Add(Diagnostic diagnostic);

  [[nodiscard]] std::span<const Diagnostic> all() const { return kept_; }

  /// Rises with every report, repeats included, so that a step can tell whether it failed.
  [[nodiscard]] std::size_t error_count() const { return errors_; }
  [[nodiscard]] std::size_t warning_count() const { return warnings_; }

  /// Whether further reports of this severity are only counted.
  [[nodiscard]] bool full(Severity severity) const;

  /// One line a problem.
  [[nodiscard]] std::string ToString() const;

 private:
  std::vector<Diagnostic> kept_;
  std::set<std::string> seen_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
  std::size_t kept_errors_ = 0;
};

}  // namespace emberbox
