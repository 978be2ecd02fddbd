#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
}

namespace emberbox::cli {

class Session;

/// Thrown for a command line that makes no sense. The program prints it and exits with status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// For an Arguments::Reader: `text` as a number from `min` to `max`, or else it throws.
[[nodiscard]] double ParseNumberIn(const std::string& text, double min, double max);
/// For an Arguments::Reader to throw.
[[nodiscard]] UsageError NotOneOf(std::string_view text, std::span<const std::string> choices);

/// Declares a command's arguments. `names` is like "-o,--output", and `value` is the word that
/// stands for the value in the help, such as "FILE". What is passed by reference is written to
/// while the command line is parsed. It keeps CLI11, which is slow to compile, in one file.
class Arguments {
 public:
  /// Takes an option's value. Throws UsageError with the cause; the option's name is put before it.
  using Reader = std::function<void(const std::string&)>;

  explicit Arguments(CLI::App& app) : app_(&app) {}

  void Positional(std::string_view value, std::string& target, std::string_view help,
                  bool required = true);
  /// One or more.
  void Positionals(std::string_view value, std::vector<std::string>& target, std::string_view help);

  void Flag(std::string_view names, bool& target, std::string_view help);
  void Text(std::string_view names, std::string_view value, std::string& target,
            std::string_view help, bool required = false);
  /// Refuses what is not a finite number from `min` to `max`.
  void Number(std::string_view names, std::string_view value, double& target, double min,
              double max, std::string_view help);
  void Integer(std::string_view names, std::string_view value, int& target, int min, int max,
               std::string_view help);
  void Choice(std::string_view names, std::string_view value, std::string& target,
              std::vector<std::string> choices, std::string_view help);
  /// Calls `read` each time that the option is given, in order.
  void Option(std::string_view names, std::string_view value, Reader read, std::string_view help);

 private:
  CLI::App* app_;
};

/// One verb of the program. To add one, list its maker in main.cpp.
class Command {
 public:
  virtual ~Command() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual std::string_view summary() const = 0;
  /// Declares its own arguments. The session's are added to every command.
  virtual void Declare(Arguments& arguments) = 0;
  /// Fails by reporting an error to the session, or by throwing UsageError.
  virtual void Run(Session& session) = 0;
};

/// Parses the command line, runs the command that it names, and returns the exit status.
int RunProgram(std::vector<std::unique_ptr<Command>> commands, std::vector<std::string> arguments);

}  // namespace emberbox::cli
