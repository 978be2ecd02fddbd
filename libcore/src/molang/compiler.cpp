// Lowers Molang to a graph. Lanes cannot branch apart, so both sides of a condition are computed,
// and assignments, `return`, `break` and `continue` act through a mask of the running lanes.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <utility>

#include "emberbox/internal/limits.h"
#include "emberbox/internal/molang.h"
#include "emberbox/internal/node_math.h"
#include "emberbox/internal/random.h"
#include "emberbox/internal/text.h"
#include "molang/functions.h"
#include "molang/parser.h"

namespace emberbox::molang {
namespace {

using Kind = Syntax::Kind;
using vm::Node;
using Name = std::pair<Space, std::string>;

template <typename Visitor>
void Visit(const Syntax& syntax, const Visitor& visitor) {
  visitor(syntax);
  for (const Syntax& child : syntax.children) Visit(child, visitor);
}

std::set<Name> AssignedIn(const Syntax& syntax) {
  std::set<Name> names;
  Visit(syntax, [&](const Syntax& s) {
    if (s.kind == Kind::kAssign) names.emplace(s.space, s.text);
  });
  return names;
}

class Compiler {
 public:
  Compiler(const Json& text, std::uint32_t site, Scope& scope, vm::Graph& graph,
           Diagnostics& diagnostics)
      : text_(text), site_(site), scope_(scope), graph_(graph), diagnostics_(diagnostics) {}

  Node Run(const Syntax& program) {
    for (const Name& name : AssignedIn(program)) {
      const std::optional<Node> value =
          name.first == Space::kTemp ? std::nullopt : scope_.Read(name.first, name.second);
      assigned_[name] = value.value_or(graph_.Constant(kUnset));
    }
    const Node value = Lower(program);
    Visit(program, [&](const Syntax& s) {
      if (s.kind != Kind::kAssign || s.space == Space::kTemp) return;
      if (scope_.Write(s.text, assigned_[{s.space, s.text}])) return;
      Report(Severity::kError, s, Quote(Spell(s.space, s.text)) + " cannot be assigned here");
    });
    return Finite(Select(returned_, result_, value));
  }

 private:
  void Report(Severity severity, const Syntax& at, std::string message) {
    const Span place = diagnostics_.full(severity) ? Span() : text_.SpanInString(at.offset);
    diagnostics_.Report(severity, place, std::move(message));
  }

  Node Lower(const Syntax& s) {
    switch (s.kind) {
      case Kind::kNumber:
        return graph_.Constant(s.number);
      case Kind::kString:
        return graph_.Constant(StringValue(s.text));
      case Kind::kName:
        return Finite(Read(s, true));
      case Kind::kThis:
        if (const std::optional<Node> value = scope_.This()) return *value;
        Report(Severity::kWarning, s, R"("this" has no value here, and reads as 0)");
        return zero_;
      case Kind::kCall:
        return LowerCall(s);
      case Kind::kNegate:
        return -Number(s.children[0]);
      case Kind::kNot:
        return Not(Number(s.children[0]));
      case Kind::kChain:
        return LowerChain(s);
      case Kind::kCondition:
        return LowerCondition(s);
      case Kind::kCoalesce:
        return LowerCoalesce(s);
      case Kind::kNeedsEntities:
        Report(Severity::kWarning, s, s.text + " needs a game's entities, and gives 0 here");
        return zero_;
      default:
        return LowerStatement(s);
    }
  }

  Node LowerStatement(const Syntax& s) {
    if (s.kind == Kind::kLoop) {
      Repeat(Number(s.children[0]), AssignedIn(s.children[1]), {}, [&] { Lower(s.children[1]); });
      if (s.children[0].number > limits::kLoopTurns) {
        Report(Severity::kError, s.children[0],
               fmt::format("a loop has at most {} turns", limits::kLoopTurns));
      }
      return zero_;
    }
    Node value = zero_;
    for (const Syntax& child : s.children) value = Lower(child);
    if (s.kind == Kind::kBlock) return zero_;
    if (s.kind == Kind::kAssign) {
      Node& variable = assigned_[{s.space, s.text}];
      variable = Select(running_, Finite(value), variable);
      return Finite(value);
    }
    if (s.kind == Kind::kReturn) {
      result_ = Select(running_, value, result_);
      returned_ = Or(returned_, running_);
    } else if (s.kind == Kind::kBreak) {
      broken_ = Or(broken_, running_);
    }
    running_ = zero_;
    return zero_;
  }

  Node Number(const Syntax& s) {
    if (s.kind == Kind::kString) {
      Report(Severity::kError, s, R"(a string can only be compared, with "==" or "!=")");
    }
    return Lower(s);
  }

  /// The name's value, which may be kUnset.
  Node Read(const Syntax& s, bool warn_if_unknown) {
    if (const auto found = assigned_.find({s.space, s.text}); found != assigned_.end()) {
      return found->second;
    }
    if (!s.children.empty()) {
      Report(Severity::kWarning, s,
             fmt::format("the arguments of {} are ignored", Quote(Spell(s.space, s.text))));
    }
    if (s.space != Space::kTemp) {
      if (const std::optional<Node> value = scope_.Read(s.space, s.text)) return *value;
    }
    if (warn_if_unknown && !diagnostics_.full(Severity::kWarning)) {
      Report(Severity::kWarning, s,
             fmt::format("{} is never set, and reads as 0{}", Quote(Spell(s.space, s.text)),
                         DidYouMean(s.text, scope_.Names(s.space))));
    }
    return graph_.Constant(kUnset);
  }

  /// Lowers `s` for the running lanes where `condition` holds.
  Node LowerWhere(Node condition, const Syntax& s) {
    const Node before = running_;
    const Node entered = running_ = And(before, condition);
    const Node value = Lower(s);
    running_ = running_.SameAs(entered) ? before : Or(running_, And(before, Not(condition)));
    return value;
  }

  Node LowerCondition(const Syntax& s) {
    const Node test = Number(s.children[0]);
    const Node then = LowerWhere(test, s.children[1]);
    const Node otherwise = s.children.size() > 2 ? LowerWhere(Not(test), s.children[2]) : zero_;
    return Select(test, then, otherwise);
  }

  Node LowerCoalesce(const Syntax& s) {
    const Syntax& left = s.children[0];
    Node value = graph_.Constant(kUnset);
    if (left.kind != Kind::kNeedsEntities) {
      value = left.kind == Kind::kName ? Read(left, false) : Lower(left);
    }
    const Node is_set = Equal(value, value);
    return Select(is_set, Finite(value), LowerWhere(Not(is_set), s.children[1]));
  }

  Node LowerChain(const Syntax& s) {
    const bool compares = s.children[1].joiner == "==" || s.children[1].joiner == "!=";
    Node a = compares ? Lower(s.children[0]) : Number(s.children[0]);
    for (const Syntax& right : std::span(s.children).subspan(1)) {
      if (right.joiner == "&&") {
        a = And(a, LowerWhere(a, right));
      } else if (right.joiner == "||") {
        a = Or(a, LowerWhere(Not(a), right));
      } else {
        a = Join(right.joiner, a, compares ? Lower(right) : Number(right));
      }
    }
    return a;
  }

  static Node Join(std::string_view joiner, Node a, Node b) {
    if (joiner == "+") return a + b;
    if (joiner == "-") return a - b;
    if (joiner == "*") return a * b;
    if (joiner == "/") return a / b;
    if (joiner == "<") return a < b;
    if (joiner == "<=") return a <= b;
    if (joiner == ">") return a > b;
    if (joiner == ">=") return a >= b;
    return joiner == "==" ? Equal(a, b) : NotEqual(a, b);
  }

  Node LowerCall(const Syntax& s) {
    std::vector<Node> arguments;
    arguments.reserve(s.children.size());
    for (const Syntax& child : s.children) arguments.push_back(Number(child));
    const Function* function = FindFunction(s.text);
    if (function == nullptr) {
      Report(Severity::kError, s,
             "unknown function " + Quote("math." + s.text) + DidYouMean(s.text, FunctionNames()));
      return zero_;
    }
    if (function->arity != arguments.size()) {
      Report(Severity::kError, s,
             fmt::format("math.{} takes {} argument{}, not {}", s.text, function->arity,
                         function->arity == 1 ? "" : "s", arguments.size()));
      return zero_;
    }
    if (!function->draws) return function->build({graph_, arguments});
    const std::uint32_t site = random::Hash(site_, draws_++);
    if (!function->rolls) return function->build({graph_, arguments, Key(), site});
    Node sum = zero_;
    Repeat(arguments[0], {}, {&sum}, [&] {
      const Node roll = function->build({graph_, std::span(arguments).subspan(1), Key(), site});
      sum = Select(running_, sum + roll, sum);
    });
    return sum;
  }

  Node Key() {
    Node key = scope_.RandomKey();
    for (const Node turn : turns_) key = Hash(key, turn);
    return key;
  }

  /// Runs `body` `times` times in each running lane. `carried` and `names` are what it changes.
  template <typename Body>
  void Repeat(Node times, const std::set<Name>& names, std::vector<Node*> carried,
              const Body& body) {
    const Node count = Min(Floor(times), limits::kLoopTurns);
    const Node outer_running = running_;
    const Node outer_broken = std::exchange(broken_, zero_);
    Node turn = zero_;
    Node looping = And(running_, And(count > 0, turns_left_ > 0));
    carried.insert(carried.end(), {&turn, &looping, &turns_left_, &returned_, &result_});
    for (const Name& name : names) carried.push_back(&assigned_[name]);
    const auto values = [&] {
      std::vector<Node> nodes;
      nodes.reserve(carried.size());
      for (const Node* node : carried) nodes.push_back(*node);
      return nodes;
    };
    const auto assign = [&](const std::vector<Node>& nodes) {
      for (std::size_t i = 0; i < nodes.size(); ++i) *carried[i] = nodes[i];
    };

    assign(graph_.BeginLoop(values()));
    running_ = looping;
    turns_left_ = turns_left_ - looping;
    turns_.push_back(turn);
    body();
    turns_.pop_back();
    turn = turn + 1;
    const Node stopped = Or(broken_, returned_);
    looping = And(And(looping, Not(stopped)), And(turn < count, turns_left_ > 0));
    assign(graph_.EndLoop(values(), looping));
    running_ = And(outer_running, Not(returned_));
    broken_ = outer_broken;
  }

  const Json& text_;
  std::uint32_t site_;
  Scope& scope_;
  vm::Graph& graph_;
  Diagnostics& diagnostics_;
  std::map<Name, Node> assigned_;
  std::vector<Node> turns_;  // Of the enclosing loops.
  std::uint32_t draws_ = 0;
  Node zero_ = graph_.Constant(0);
  Node running_ = graph_.Constant(1);
  Node broken_ = zero_;
  Node returned_ = zero_;
  Node result_ = zero_;
  Node turns_left_ = graph_.Constant(limits::kTurnsPerEvaluation);
};

}  // namespace

float StringValue(std::string_view text) {
  // From 2^96 to 2^112, where no number that a file computes is likely to land.
  return std::bit_cast<float>((223U << 23) + (random::HashName(text) >> 5));
}

Node Compile(const Json& value, std::uint32_t site, Scope& scope, vm::Graph& graph,
             Diagnostics& diagnostics) {
  if (value.is_bool()) return graph.Constant(value.boolean() ? 1 : 0);
  if (!value.is_string()) return graph.Constant(value.real());
  const auto syntax = Parse(value.string());
  if (!syntax) {
    diagnostics.Error(value.SpanInString(syntax.error().offset), syntax.error().message);
    return graph.Constant(0);
  }
  const std::size_t errors = diagnostics.error_count();
  const Node result = Compiler(value, site, scope, graph, diagnostics).Run(*syntax);
  return diagnostics.error_count() == errors ? result : graph.Constant(0);
}

std::vector<NameUse> FindNames(std::string_view text) {
  std::vector<NameUse> uses;
  if (const auto syntax = Parse(text)) {
    Visit(*syntax, [&](const Syntax& s) {
      if ((s.kind == Kind::kName || s.kind == Kind::kAssign) && s.space != Space::kTemp) {
        uses.push_back({s.space, s.text, s.kind == Kind::kAssign});
      }
    });
  }
  return uses;
}

}  // namespace emberbox::molang
