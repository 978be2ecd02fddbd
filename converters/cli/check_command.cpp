#include <fmt/core.h>

#include "commands.h"
#include "session.h"

namespace emberbox::cli {
namespace {

class CheckCommand final : public Command {
 public:
  [[nodiscard]] std::string_view name() const override { return "check"; }
  [[nodiscard]] std::string_view summary() const override {
    return "Validate and lint files or folders";
  }

  void Declare(Arguments& arguments) override {
    arguments.Positionals("PATH", paths_, "Files, packs, folders or @LISTFILE");
  }

  void Run(Session& session) override {
    const converters::Inputs inputs = session.Find(paths_);
    session.ForEach(inputs.assets.size(), [&](std::size_t i, Diagnostics& diagnostics) {
      static_cast<void>(session.Open(inputs.assets[i], diagnostics));
    });
    session.Flush();
    session.Print(fmt::format("Checked {}: {}, {}\n", Count(inputs.assets.size(), "asset"),
                              Count(session.error_count(), "error"),
                              Count(session.warning_count(), "warning")));
  }

 private:
  std::vector<std::string> paths_;
};

}  // namespace

std::unique_ptr<Command> MakeCheckCommand() { return std::make_unique<CheckCommand>(); }

}  // namespace emberbox::cli
