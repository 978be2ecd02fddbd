#include "mesh/mesh_reader.h"

#include <algorithm>
#include <string>
#include <utility>

#include "emberbox/internal/files.h"
#include "import/neighbours.h"

#ifdef EMBERBOX_MESH_READER
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#endif

namespace emberbox::converters::mesh {
namespace {

namespace fs = std::filesystem;

#ifdef EMBERBOX_MESH_READER

std::string ReadToEnd(int descriptor) {
  std::string text;
  std::array<char, 1 << 16> buffer{};
  while (true) {
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return text;
    if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
  }
}

/// All that the reader prints for `file`.
Result<std::string> RunReader(const fs::path& file) {
  Diagnostics ignored;
  const fs::path prefix = LoadContext({}, ignored).ShippedFolder().parent_path().parent_path();
  std::string program = prefix / EMBERBOX_MESH_READER;
  if (!IsRegularFile(program)) return Failure(program + " is missing");

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return Failure(std::generic_category().message(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::string argument = file;
  const std::array<char*, 3> arguments{program.data(), argument.data(), nullptr};
  pid_t child = 0;
  const int error =
      posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output = ReadToEnd(ends[0]);
  close(ends[0]);
  if (error != 0) return Failure(program + ": " + std::generic_category().message(error));

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status)) return Failure("it is damaged in a way that stops Assimp");
  if (WEXITSTATUS(status) != 0) return Failure(program + " failed");
  return output;
}

#else

Result<std::string> RunReader(const fs::path& /*file*/) {
  return Failure("this Emberbox was built without Assimp");
}

#endif

void PlaceAll(Json& value, const Span& place) {
  value.set_span(place);
  if (value.is_array()) {
    for (Json& item : value.MutableItems()) PlaceAll(item, place);
  } else if (value.is_object()) {
    for (JsonMember& member : value.MutableMembers()) {
      member.key_span = place;
      PlaceAll(member.value, place);
    }
  }
}

/// The output is a line of JSON, and then the bytes of the images that it lists.
Result<Json> Unpack(std::string_view output, const fs::path& path, LoadContext& context) {
  const std::string_view line = output.substr(0, output.find('\n'));
  output.remove_prefix(std::min(line.size() + 1, output.size()));
  Diagnostics ignored;
  const Source text(path, line, ignored);
  Json report = ParseJson(text, DuplicateKeys::kAllow, ignored).value_or(Json());
  const Span place{&context.AddSource(path, "")};
  for (const Json& name : report["files"].items()) {
    context.Watch(path.parent_path() / PathFromUtf8(name.string()));
  }
  for (const Json& warning : report["warnings"].items()) {
    context.diagnostics().Warning(place, warning.string());
  }
  Json* const model = report.Find("model");
  if (model == nullptr) return Failure(report["error"].string());
  for (const JsonMember& image : report["images"].members()) {
    const ByteView bytes =
        AsBytes(output.substr(0, static_cast<std::size_t>(image.value.integer())));
    context.Embed(*place.source, image.key, {bytes.begin(), bytes.end()});
    output.remove_prefix(bytes.size());
  }
  PlaceAll(*model, place);
  return std::move(*model);
}

}  // namespace

std::optional<Json> Read(const fs::path& path, LoadContext& context) {
  if (!context.ReadBytes(path)) return std::nullopt;
  Result<Json> model = RunReader(path).and_then(
      [&](const std::string& output) { return Unpack(output, path, context); });
  if (model) return std::move(*model);
  context.diagnostics().Add(FileError(path, "cannot read this mesh: " + model.error()));
  return std::nullopt;
}

}  // namespace emberbox::converters::mesh
