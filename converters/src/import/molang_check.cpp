#include "import/molang_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "emberbox/internal/molang.h"
#include "emberbox/internal/text.h"
#include "import/import_tools.h"

namespace emberbox::converters {
namespace {

/// Knows every name.
class OpenScope final : public molang::Scope {
 public:
  explicit OpenScope(vm::Graph& graph) : zero_(graph.Constant(0)) {}

  std::optional<vm::Node> Read(molang::Space /*space*/, const std::string& /*name*/) override {
    return zero_;
  }
  bool Write(const std::string& /*name*/, vm::Node /*value*/) override { return true; }
  vm::Node RandomKey() override { return zero_; }

 private:
  vm::Node zero_;
};

void CheckValue(const Json& value, const std::string& where, Diagnostics& diagnostics) {
  for (Diagnostic& error : MolangErrors(value)) {
    error.message = fmt::format("{}: {}", where, error.message);
    diagnostics.Add(std::move(error));
  }
  for (const Json& item : value.items()) CheckValue(item, where, diagnostics);
  if (!value.is_object()) return;
  const std::string key = fmt::format("{} at {} s", where, value["time"].number());
  for (const char* field : {"value", "pre", "post"}) CheckValue(value[field], key, diagnostics);
}

}  // namespace

std::vector<Diagnostic> MolangErrors(const Json& text) {
  if (!text.is_string()) return {};
  vm::Graph graph;
  OpenScope scope(graph);
  Diagnostics problems;
  static_cast<void>(molang::Compile(text, 0, scope, graph, problems));
  std::vector<Diagnostic> errors;
  std::ranges::copy_if(problems.all(), std::back_inserter(errors), [](const Diagnostic& problem) {
    return problem.severity == Severity::kError;
  });
  return errors;
}

std::optional<Json> AsVariables(const Json& script) {
  Json variables;
  std::set<std::string> names;
  for (std::string_view rest = script.string(); !Trim(rest).empty();) {
    const std::string_view statement = rest.substr(0, rest.find(';'));
    rest.remove_prefix(std::min(statement.size() + 1, rest.size()));
    const std::size_t equals = statement.find('=');
    if (equals == std::string_view::npos) return std::nullopt;
    const std::vector<molang::NameUse> target = molang::FindNames(statement.substr(0, equals));
    const std::string_view formula = Trim(statement.substr(equals + 1));
    if (target.size() != 1 || target[0].space != molang::Space::kVariable ||
        statement.find_first_of("?{") < equals || !names.insert(target[0].name).second ||
        std::ranges::count(molang::FindNames(formula), target[0].name, &molang::NameUse::name) >
            0) {
      return std::nullopt;
    }
    const std::optional<double> number = ParseNumber(formula);
    Append(variables, target[0].name, (number ? Json(*number) : Json(formula)).At(script.span()));
  }
  return variables;
}

void CheckChannels(const Json& model, Diagnostics& diagnostics) {
  for (const JsonMember& clip : model["animations"].members()) {
    for (const JsonMember& part : clip.value["parts"].members()) {
      const std::string where =
          fmt::format("animation {}, bone {}", Quote(clip.key), Quote(part.key));
      for (const JsonMember& channel : part.value.members()) {
        CheckValue(channel.value, where, diagnostics);
      }
    }
  }
}

}  // namespace emberbox::converters
