#include "depfile.h"

#include <set>
#include <system_error>
#include <utility>

#include "emberbox/converters/names.h"
#include "emberbox/internal/text.h"

namespace emberbox::cli {
namespace {

namespace fs = std::filesystem;

std::string Escape(const fs::path& path, Diagnostics& diagnostics) {
  const std::string text = PathToUtf8(path);
  if (text.find_first_of("\r\n") != std::string::npos) {
    diagnostics.Add({.file = "emberbox",
                     .message = Quote(text) + " has a line break, which a depfile cannot hold"});
  }
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool is_drive = c == ':' && i == 1 && path.has_root_name();
    if (c == '$') out += '$';
    if (c == ' ' || c == '#' || (c == ':' && !is_drive)) out += '\\';
    out += c;
  }
  return out;
}

}  // namespace

void Depfile::Declare(Arguments& arguments) {
  arguments.Text("--depfile", "FILE", path_,
                 "Also write what the output depends on, for Make or Ninja");
}

bool Depfile::WriteWith(std::vector<OutputFile> outputs, std::span<const fs::path> targets,
                        std::span<const fs::path> inputs, Session& session) const {
  if (path_.empty()) return session.Write(outputs, inputs);
  std::error_code error;
  const fs::path path = PathFromUtf8(path_);
  std::string rule;
  for (const fs::path& target : targets) {
    if (converters::FileIdentity(target) == converters::FileIdentity(path)) {
      throw UsageError("--depfile names the output itself");
    }
    rule += (rule.empty() ? "" : " ") + Escape(target, session.diagnostics());
  }
  rule += ':';
  for (const fs::path& input : std::set(inputs.begin(), inputs.end())) {
    if (fs::exists(input, error)) rule += " \\\n  " + Escape(input, session.diagnostics());
  }
  rule += '\n';
  outputs.insert(outputs.begin(), {path, Bytes(rule.begin(), rule.end())});
  if (!session.Write(outputs, inputs)) return false;
  // Putting a file in place touches its folder, which may be an input, and would then look newer.
  for (const fs::path& target : targets) {
    fs::last_write_time(target, fs::file_time_type::clock::now(), error);
  }
  return true;
}

}  // namespace emberbox::cli
