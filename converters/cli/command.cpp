#include "command.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <utility>

#include "emberbox/asset.h"
#include "emberbox/internal/text.h"
#include "emberbox/simd.h"
#include "session.h"

namespace emberbox::cli {
namespace {

constexpr int kBadUsage = 2;

/// CLI11 reads "[a,b]" as two values, but it is a good name for a folder. A NUL, which no argument
/// can hold, hides the last bracket from it.
void GuardBrackets(std::string& argument) {
  if (argument.starts_with('[') && argument.ends_with(']')) argument.push_back('\0');
}

std::string Unguarded(const std::string& argument) {
  return argument.substr(0, argument.find('\0'));
}

/// The library ignores a value that it does not know, and then a test of one instruction set would
/// quietly run on another.
void CheckSimdSetting() {
  const char* setting = std::getenv("EMBERBOX_SIMD");
  if (setting == nullptr || *setting == '\0') return;
  std::vector<std::string_view> names;
  for (const Simd simd : {Simd::kScalar, Simd::kSse4, Simd::kAvx2, Simd::kAvx512, Simd::kNeon}) {
    if (SimdName(simd) == ToLower(setting)) return;
    names.push_back(SimdName(simd));
  }
  throw UsageError(
      fmt::format("EMBERBOX_SIMD takes one of {}, not {}", fmt::join(names, ", "), Quote(setting)));
}

/// Names the first word that is neither a command nor an option, with a hint.
void RejectLeftovers(const CLI::App& app) {
  const std::vector<std::string> leftovers = app.remaining(true);
  const auto word = std::ranges::find_if(leftovers, [](const auto& each) { return each != "--"; });
  if (word == leftovers.end()) return;
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  std::vector<std::string> known;
  if (word->starts_with('-')) {
    for (const CLI::Option* option : (chosen.empty() ? app : *chosen.front()).get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    throw UsageError("unknown option " + Quote(*word) + DidYouMean(*word, known));
  }
  if (!chosen.empty()) throw UsageError("unexpected argument " + Quote(*word));
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  throw UsageError("unknown command " + Quote(*word) + DidYouMean(*word, known));
}

void ParseAndRun(CLI::App& app, std::span<const std::unique_ptr<Command>> commands,
                 std::vector<std::string> arguments, Session& session) {
  CheckSimdSetting();
  app.allow_extras();
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(28);
  app.set_version_flag("--version",
                       fmt::format("emberbox {} ({})", Version(), SimdName(DefaultSimd())),
                       "Print the version and the instruction set in use");
  app.footer("\"emberbox COMMAND --help\" lists a command's options.");
  Arguments shared(app);
  session.Declare(shared);
  for (const std::unique_ptr<Command>& command : commands) {
    CLI::App& own =
        *app.add_subcommand(std::string(command->name()), std::string(command->summary()));
    own.group("Commands")->footer("");
    Arguments declared(own);
    command->Declare(declared);
    session.Declare(declared);
  }
  std::ranges::for_each(arguments, GuardBrackets);
  std::ranges::reverse(arguments);  // As CLI11 wants them.
  try {
    app.parse(arguments);
  } catch (const CLI::CallForVersion& version) {
    return session.Print(std::string(version.what()) + "\n");
  } catch (const CLI::Success&) {
    return session.Print(app.help());
  } catch (const CLI::ParseError& error) {
    if (dynamic_cast<const CLI::RequiredError*>(&error) != nullptr) RejectLeftovers(app);
    throw UsageError(error.what());
  }
  RejectLeftovers(app);
  for (const std::unique_ptr<Command>& command : commands) {
    if (app.got_subcommand(std::string(command->name()))) return command->Run(session);
  }
  std::fputs(app.help().c_str(), stderr);
  throw UsageError("a command is required");
}

}  // namespace

double ParseNumberIn(const std::string& text, double min, double max) {
  const std::optional<double> number = ParseNumber(text);
  if (number && *number >= min && *number <= max) return *number;
  throw UsageError(fmt::format("takes a number from {} to {}, not {}", min, max, Quote(text)));
}

void Arguments::Positional(std::string_view value, std::string& target, std::string_view help,
                           bool required) {
  const auto take = [&target](const CLI::results_t& given) {
    target = Unguarded(given.front());
    return true;
  };
  app_->add_option(std::string(value), take, std::string(help))->required(required);
}

void Arguments::Positionals(std::string_view value, std::vector<std::string>& target,
                            std::string_view help) {
  const auto add = [&target](const CLI::results_t& given) {
    std::ranges::transform(given, std::back_inserter(target), Unguarded);
    return true;
  };
  app_->add_option(std::string(value), add, std::string(help))
      ->required()
      ->expected(1, CLI::detail::expected_max_vector_size)
      ->allow_extra_args();
}

void Arguments::Flag(std::string_view names, bool& target, std::string_view help) {
  app_->add_flag_callback(std::string(names), [&target] { target = true; }, std::string(help));
}

void Arguments::Option(std::string_view names, std::string_view value, Reader read,
                       std::string_view help) {
  const auto read_all =
      [read = std::move(read),
       name = std::string(names.substr(names.rfind(',') + 1))](const CLI::results_t& given) {
        try {
          std::ranges::for_each(given, read, Unguarded);
        } catch (const UsageError& error) {
          throw UsageError(fmt::format("{} {}", name, error.what()));
        }
        return true;
      };
  app_->add_option(std::string(names), read_all, std::string(help))
      ->type_name(std::string(value))
      ->take_all();
}

void Arguments::Text(std::string_view names, std::string_view value, std::string& target,
                     std::string_view help, bool required) {
  const auto read = [&target](const std::string& text) {
    if (text.empty()) throw UsageError("cannot be empty");
    target = text;
  };
  Option(names, value, read, help);
  app_->get_options().back()->required(required);
}

void Arguments::Number(std::string_view names, std::string_view value, double& target, double min,
                       double max, std::string_view help) {
  const auto read = [=, &target](const std::string& text) {
    target = ParseNumberIn(text, min, max);
  };
  Option(names, value, read, help);
}

void Arguments::Integer(std::string_view names, std::string_view value, int& target, int min,
                        int max, std::string_view help) {
  const auto read = [=, &target](const std::string& text) {
    const double number = ParseNumberIn(text, min, max);
    if (number != std::floor(number)) throw UsageError("takes a whole number, not " + Quote(text));
    target = static_cast<int>(number);
  };
  Option(names, value, read, help);
}

void Arguments::Choice(std::string_view names, std::string_view value, std::string& target,
                       std::vector<std::string> choices, std::string_view help) {
  const std::string full_help = fmt::format("{}: {}", help, fmt::join(choices, ", "));
  const auto read = [choices = std::move(choices), &target](const std::string& text) {
    if (std::ranges::count(choices, text) == 0) throw NotOneOf(text, choices);
    target = text;
  };
  Option(names, value, read, full_help);
}

UsageError NotOneOf(std::string_view text, std::span<const std::string> choices) {
  return UsageError(fmt::format("takes one of {}, not {}{}", fmt::join(choices, ", "), Quote(text),
                                DidYouMean(text, choices)));
}

int RunProgram(std::vector<std::unique_ptr<Command>> commands, std::vector<std::string> arguments) {
  Session session;
  try {
    CLI::App app("Checks, converts, packs and shows box models and particle effects.", "emberbox");
    ParseAndRun(app, commands, std::move(arguments), session);
  } catch (const UsageError& error) {
    session.diagnostics().Add({.file = "emberbox", .message = error.what()});
    session.Flush();
    if (!session.json_diagnostics()) std::fputs("See \"emberbox --help\".\n", stderr);
    return kBadUsage;
  } catch (const std::exception& error) {
    session.diagnostics().Add({.file = "emberbox", .message = Describe(error)});
  }
  return session.Finish();
}

}  // namespace emberbox::cli
