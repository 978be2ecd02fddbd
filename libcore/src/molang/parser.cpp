#include "molang/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "emberbox/internal/limits.h"
#include "emberbox/internal/text.h"

namespace emberbox::molang {
namespace {

using Kind = Syntax::Kind;

/// In the order of Space.
constexpr std::array<std::string_view, 4> kPrefixes{"variable", "query", "context", "temp"};

/// Binary operators, loosest first.
constexpr std::array<std::array<std::string_view, 4>, 6> kLevels{
    {{"||"}, {"&&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/"}}};

/// Recursive descent. After the first error it sees only the end of the text, and so unwinds.
class Parser {
 public:
  explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  tl::expected<Syntax, SyntaxError> Program() {
    bool has_semicolon = false;
    Syntax block = Statements(has_semicolon);
    if (Next().kind != Token::Kind::kEnd) Expected("an operator");
    if (error_) return tl::unexpected(*error_);
    if (!has_semicolon && block.children.size() == 1) return std::move(block.children[0]);
    return block;
  }

 private:
  /// Counts one level of nesting while it lives.
  class Nesting {
   public:
    explicit Nesting(Parser& parser) : depth_(parser.depth_) {
      if (++depth_ <= limits::kExpressionDepth + 1) return;
      parser.Fail(parser.Next().offset, fmt::format("the expression is nested more than {} deep",
                                                    limits::kExpressionDepth));
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    int& depth_;
  };

  [[nodiscard]] const Token& Next() const { return tokens_[at_]; }

  [[nodiscard]] bool Sees(std::string_view symbol) const {
    return Next().kind == Token::Kind::kSymbol && Next().text == symbol;
  }

  bool Accept(std::string_view symbol) {
    if (!Sees(symbol)) return false;
    ++at_;
    return true;
  }

  void Fail(std::size_t offset, std::string message) {
    if (!error_) error_ = SyntaxError{offset, std::move(message)};
    at_ = tokens_.size() - 1;
  }

  void Expected(std::string_view what) {
    const bool ended = Next().kind == Token::Kind::kEnd;
    const bool decimal_comma = Sees(",") && tokens_[at_ + 1].kind == Token::Kind::kNumber;
    Fail(Next().offset,
         fmt::format("expected {}, {}{}", what,
                     ended ? "but the expression ends here" : "found " + Quote(Next().text),
                     decimal_comma ? "; decimals take a point, as in 1.5" : ""));
  }

  void Require(std::string_view symbol) {
    if (!Accept(symbol)) Expected(Quote(symbol));
  }

  Syntax Statements(bool& has_semicolon) {
    Syntax block{Kind::kBlock, Next().offset};
    while (Next().kind != Token::Kind::kEnd && !Sees("}")) {
      if (!Sees(";")) block.children.push_back(Expression());
      const bool after_brace =
          at_ > 0 && tokens_[at_ - 1].kind == Token::Kind::kSymbol && tokens_[at_ - 1].text == "}";
      if (Accept(";")) {
        has_semicolon = true;
      } else if (!after_brace) {
        break;
      }
    }
    return block;
  }

  Syntax Expression() {
    const Nesting nesting(*this);
    Syntax left = Coalesce();
    if (!Accept("=")) return left;
    const bool writable = left.kind == Kind::kName && left.children.empty() &&
                          (left.space == Space::kVariable || left.space == Space::kTemp);
    if (writable) {
      left.kind = Kind::kAssign;
    } else if (left.kind != Kind::kNeedsEntities) {
      Fail(left.offset, R"(only v. and t. names can be assigned; compare with "==")");
    }
    left.children.push_back(Expression());
    return left;
  }

  Syntax Coalesce() {
    Syntax left = Condition();
    if (!Accept("??")) return left;
    const Nesting nesting(*this);
    Syntax result = Wrap(Kind::kCoalesce, std::move(left));
    result.children.push_back(Coalesce());
    return result;
  }

  Syntax Condition() {
    Syntax test = Chain(0);
    if (!Accept("?")) return test;
    Syntax result = Wrap(Kind::kCondition, std::move(test));
    result.children.push_back(Expression());
    if (Accept(":")) {
      const Nesting nesting(*this);
      const bool assigns = Next().kind == Token::Kind::kName && tokens_[at_ + 1].text == "=";
      result.children.push_back(assigns ? Expression() : Condition());
    }
    return result;
  }

  Syntax Chain(std::size_t level) {
    if (level == kLevels.size()) return Unary();
    const auto sees_operator = [&] {
      return std::ranges::any_of(kLevels[level], [&](std::string_view s) { return Sees(s); });
    };
    Syntax first = Chain(level + 1);
    if (!sees_operator()) return first;
    Syntax chain = Wrap(Kind::kChain, std::move(first));
    while (sees_operator()) {
      std::string joiner = tokens_[at_++].text;
      chain.children.push_back(Chain(level + 1));
      chain.children.back().joiner = std::move(joiner);
    }
    return chain;
  }

  Syntax Unary() {
    if (!Sees("-") && !Sees("!") && !Sees("+")) return Postfix();
    const Nesting nesting(*this);
    if (Accept("+")) return Unary();
    if (Accept("-")) return Wrap(Kind::kNegate, Unary());
    return Accept("!") ? Wrap(Kind::kNot, Unary()) : Syntax();
  }

  Syntax Postfix() {
    Syntax value = Primary();
    while (Sees("->") || Sees("[")) {
      value = {Kind::kNeedsEntities, Next().offset, Sees("[") ? "an array" : R"("->")"};
      if (Accept("->")) {
        Primary();
      } else {
        Require("[");
        Expression();
        Require("]");
      }
    }
    return value;
  }

  Syntax Primary() {
    const Token token = Next();
    if (Accept("(")) {
      Syntax inner = Expression();
      Require(")");
      return inner;
    }
    if (Accept("{")) {
      bool has_semicolon = false;
      Syntax block = Statements(has_semicolon);
      Require("}");
      return block;
    }
    if (token.kind == Token::Kind::kSymbol || token.kind == Token::Kind::kEnd) {
      Expected("a value");
      return {};
    }
    ++at_;
    if (token.kind == Token::Kind::kName) return Word(token);
    return {token.kind == Token::Kind::kNumber ? Kind::kNumber : Kind::kString, token.offset,
            token.text, token.number};
  }

  Syntax Word(const Token& token) {
    const std::string& word = token.text;
    Syntax node{Kind::kNumber, token.offset};
    if (word == "true" || word == "false") {
      node.number = word == "true" ? 1 : 0;
    } else if (word == "this") {
      node.kind = Kind::kThis;
    } else if (word == "break" || word == "continue") {
      node.kind = word == "break" ? Kind::kBreak : Kind::kContinue;
      if (loops_ == 0) Fail(token.offset, Quote(word) + " is not inside a loop");
    } else if (word == "return") {
      node.kind = Kind::kReturn;
      node.children.push_back(Expression());
    } else if (word == "loop") {
      node.kind = Kind::kLoop;
      Require("(");
      node.children.push_back(Expression());
      Require(",");
      node.children.push_back(InLoop([&] { return Expression(); }));
      Require(")");
    } else if (word == "for_each") {
      node = {Kind::kNeedsEntities, token.offset, "for_each"};
      InLoop([&] { return Syntax{.children = Arguments()}; });
    } else {
      return Name(token);
    }
    return node;
  }

  Syntax Name(const Token& token) {
    const std::size_t dot = token.text.find('.');
    const std::string prefix = token.text.substr(0, dot);
    Syntax node{Kind::kName, token.offset, token.text.substr(dot + 1)};
    const auto* space = std::ranges::find_if(kPrefixes, [&](std::string_view candidate) {
      return prefix == candidate || prefix == candidate.substr(0, 1);
    });
    if (dot == std::string::npos || !IsName(node.text)) {
      Fail(token.offset, fmt::format("unknown word {}; names start with v., q., t., c. or math.",
                                     Quote(token.text)));
    } else if (prefix == "math") {
      node.kind = Kind::kCall;
    } else if (prefix == "array") {
      node = {Kind::kNeedsEntities, token.offset, "an array"};
    } else if (space != kPrefixes.end()) {
      node.space = static_cast<Space>(space - kPrefixes.begin());
    } else {
      const std::array<std::string, 5> known{"variable", "query", "context", "temp", "math"};
      Fail(token.offset, "unknown prefix " + Quote(prefix) + DidYouMean(prefix, known));
    }
    if (node.kind == Kind::kCall || node.space == Space::kQuery) node.children = Arguments();
    return node;
  }

  std::vector<Syntax> Arguments() {
    std::vector<Syntax> arguments;
    if (!Accept("(") || Accept(")")) return arguments;
    do {
      arguments.push_back(Expression());
    } while (Accept(","));
    Require(")");
    return arguments;
  }

  template <typename Body>
  Syntax InLoop(const Body& body) {
    ++loops_;
    Syntax parsed = body();
    --loops_;
    return parsed;
  }

  static Syntax Wrap(Kind kind, Syntax child) {
    Syntax parent{kind, child.offset};
    parent.children.push_back(std::move(child));
    return parent;
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  int depth_ = 0;
  int loops_ = 0;
  std::optional<SyntaxError> error_;
};

}  // namespace

tl::expected<Syntax, SyntaxError> Parse(std::string_view text) {
  if (text.size() > limits::kExpressionBytes) {
    return tl::unexpected(SyntaxError{
        0, fmt::format("the expression is longer than {} KiB", limits::kExpressionBytes >> 10)});
  }
  auto tokens = Tokenize(text);
  if (!tokens) return tl::unexpected(tokens.error());
  return Parser(std::move(*tokens)).Program();
}

std::string Spell(Space space, std::string_view name) {
  return fmt::format("{}.{}", kPrefixes[static_cast<std::size_t>(space)][0], name);
}

}  // namespace emberbox::molang
