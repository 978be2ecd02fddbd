#include "depfile.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "emberbox/converters/names.h"
#include "emberbox/internal/text.h"

namespace emberbox::cli {
namespace {

namespace fs = std::filesystem;

/// The first character that has no escape which both Make and Ninja know. Make would run what
/// follows a ";" as a command.
std::size_t FindUnwritable(std::string_view text) {
  std::size_t at = text.find_first_of(";|\t\r\n");
  for (const std::string_view pair : {"\\ ", "\\#", "\\:"}) at = std::min(at, text.find(pair));
  return text.ends_with('\\') ? std::min(at, text.size() - 1) : at;
}

std::string Escape(const fs::path& path, Diagnostics& diagnostics) {
  const std::string text = PathToUtf8(path);
  if (const std::size_t at = FindUnwritable(text); at != std::string::npos) {
    diagnostics.Add({.file = "emberbox",
                     .message = fmt::format("{} has {} where a depfile cannot hold it; rename it",
                                            Quote(text), Quote(text.substr(at, 1)))});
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

fs::path FolderOf(const fs::path& file) { return converters::FileIdentity(file).parent_path(); }

std::set<fs::path> Prerequisites(std::span<const fs::path> inputs, const fs::path& depfile) {
  // The build itself keeps changing these two.
  const std::set<fs::path> busy{converters::FileIdentity("."), FolderOf(depfile)};
  std::set<fs::path> found;
  std::error_code error;
  for (fs::path input : std::set(inputs.begin(), inputs.end())) {
    const bool is_missing = !fs::exists(input, error);
    while (input.has_relative_path() && !fs::exists(input, error)) input = input.parent_path();
    if (is_missing &&
        (!input.has_relative_path() || busy.contains(converters::FileIdentity(input))))
      continue;
    found.insert(input.has_filename() || !input.has_relative_path() ? input : input.parent_path());
  }
  return found;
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
  std::string rule;
  for (const fs::path& target : targets) {
    if (converters::FileIdentity(target) == converters::FileIdentity(path())) {
      throw UsageError("--depfile names the output itself");
    }
    rule += (rule.empty() ? "" : " ") + Escape(target, session.diagnostics());
  }
  rule += ':';
  // A rule of its own for each input lets Make go on when that one has been deleted.
  std::string empty_rules;
  const std::set<fs::path> prerequisites = Prerequisites(inputs, path());
  for (const fs::path& input : prerequisites) {
    const std::string word = Escape(input, session.diagnostics());
    rule += " \\\n  " + word;
    // To Make, these would begin an assignment and a pattern rule.
    if (word.find_first_of("=%") == std::string::npos) empty_rules += word + ":\n";
  }
  rule += "\n\n" + empty_rules;
  outputs.insert(outputs.begin(), {path(), Bytes(rule.begin(), rule.end())});
  if (!session.Write(outputs, inputs)) return false;
  // A target is as old as the start of this run, so that an input saved meanwhile counts as newer.
  // But putting a file in place touches its folder, which may be an input.
  std::set<fs::path> touched;
  for (const fs::path& target : targets) touched.insert(FolderOf(target));
  for (const OutputFile& output : outputs) touched.insert(FolderOf(output.path));
  const bool touched_an_input = std::ranges::any_of(prerequisites, [&](const fs::path& input) {
    return fs::is_directory(input, error) && touched.contains(converters::FileIdentity(input));
  });
  const fs::file_time_type time = touched_an_input ? fs::file_time_type::clock::now() : started_;
  for (const fs::path& target : targets) fs::last_write_time(target, time, error);
  return true;
}

}  // namespace emberbox::cli
