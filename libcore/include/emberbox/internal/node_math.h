#pragma once

#include <array>
#include <concepts>
#include <cstdint>

#include "emberbox/internal/graph.h"

/// Formulas on nodes. Any argument may be a plain number, so long as one is a node.
namespace emberbox::vm {

template <typename T>
concept Term = std::same_as<T, Node> || std::is_arithmetic_v<T>;
template <typename... T>
concept Terms = (Term<T> && ...) && (std::same_as<T, Node> || ...);

/// Applies `op`, with plain numbers made constants of the graph that the nodes belong to.
template <typename... T>
  requires Terms<T...>
Node Apply(Op op, T... terms) {
  Graph* graph = nullptr;
  const auto find_graph = [&]<typename U>(U term) {
    if constexpr (std::same_as<U, Node>) graph = term.graph;
  };
  (find_graph(terms), ...);
  const auto to_node = [&]<typename U>(U term) {
    if constexpr (std::same_as<U, Node>) {
      return term;
    } else {
      return graph->Constant(static_cast<float>(term));
    }
  };
  const std::array<Node, 3> nodes{to_node(terms)...};
  return graph->Apply(op, nodes[0], nodes[1], nodes[2]);
}

// clang-format off
template <Term A, Terms<A> B> Node operator+(A a, B b) { return Apply(Op::kAdd, a, b); }
template <Term A, Terms<A> B> Node operator-(A a, B b) { return Apply(Op::kSubtract, a, b); }
template <Term A, Terms<A> B> Node operator*(A a, B b) { return Apply(Op::kMultiply, a, b); }
template <Term A, Terms<A> B> Node operator/(A a, B b) { return Apply(Op::kDivide, a, b); }
template <Term A, Terms<A> B> Node operator<(A a, B b) { return Apply(Op::kLess, a, b); }
template <Term A, Terms<A> B> Node operator>(A a, B b) { return Apply(Op::kLess, b, a); }
template <Term A, Terms<A> B> Node operator<=(A a, B b) { return Apply(Op::kLessEqual, a, b); }
template <Term A, Terms<A> B> Node operator>=(A a, B b) { return Apply(Op::kLessEqual, b, a); }
template <Term A, Terms<A> B> Node Equal(A a, B b) { return Apply(Op::kEqual, a, b); }
template <Term A, Terms<A> B> Node NotEqual(A a, B b) { return Apply(Op::kNotEqual, a, b); }
template <Term A, Terms<A> B> Node And(A a, B b) { return Apply(Op::kAnd, a, b); }
template <Term A, Terms<A> B> Node Or(A a, B b) { return Apply(Op::kOr, a, b); }
template <Term A, Terms<A> B> Node Min(A a, B b) { return Apply(Op::kMin, a, b); }
template <Term A, Terms<A> B> Node Max(A a, B b) { return Apply(Op::kMax, a, b); }
template <Term A, Terms<A> B> Node Mod(A a, B b) { return Apply(Op::kMod, a, b); }
template <Term A, Terms<A> B> Node Pow(A a, B b) { return Apply(Op::kPow, a, b); }
template <Term A, Terms<A> B> Node Atan2(A y, B x) { return Apply(Op::kAtan2, y, x); }
template <Term A, Terms<A> B> Node CopySign(A a, B b) { return Apply(Op::kCopySign, a, b); }
template <Term A, Term B> Node Select(Node c, A a, B b) { return Apply(Op::kSelect, c, a, b); }
template <Term A, Term B> Node Clamp(Node x, A low, B high) { return Min(Max(x, low), high); }
template <Term A, Term B> Node Lerp(A a, B b, Node t) { return (b - a) * t + a; }
// clang-format on

inline Node operator-(Node a) { return Apply(Op::kNegate, a); }
inline Node Not(Node a) { return Equal(a, 0); }
inline Node Abs(Node a) { return Apply(Op::kAbs, a); }
inline Node Floor(Node a) { return Apply(Op::kFloor, a); }
inline Node Ceil(Node a) { return Apply(Op::kCeil, a); }
inline Node Trunc(Node a) { return Apply(Op::kTrunc, a); }
/// Halves go away from zero.
inline Node Round(Node a) { return Trunc(a + CopySign(0x1.fffffep-2F, a)); }
inline Node Sqrt(Node a) { return Apply(Op::kSqrt, a); }
inline Node Sin(Node degrees) { return Apply(Op::kSin, degrees); }
inline Node Cos(Node degrees) { return Apply(Op::kCos, degrees); }
inline Node Exp(Node a) { return Apply(Op::kExp, a); }
inline Node Ln(Node a) { return Apply(Op::kLn, a); }
inline Node Finite(Node a) { return Apply(Op::kFinite, a); }

inline Node Hash(Node key, Node salt) { return Apply(Op::kHash, key, salt); }
/// Uniform in [0, 1). `site` comes from random::HashName or random::Hash.
inline Node Random(Node key, std::uint32_t site) {
  return Apply(Op::kRandom, key, key.graph->Bits(site));
}

using Node3 = std::array<Node, 3>;

inline Node3 operator+(const Node3& a, const Node3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Node3 operator-(const Node3& a, const Node3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Node3 operator*(const Node3& a, const Node3& b) {
  return {a[0] * b[0], a[1] * b[1], a[2] * b[2]};
}
template <Term S>
Node3 operator*(const Node3& a, S scale) {
  return {a[0] * scale, a[1] * scale, a[2] * scale};
}
inline Node3 Select(Node condition, const Node3& a, const Node3& b) {
  return {Select(condition, a[0], b[0]), Select(condition, a[1], b[1]),
          Select(condition, a[2], b[2])};
}
inline Node Dot(const Node3& a, const Node3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Node3 Cross(const Node3& a, const Node3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline Node Length(const Node3& a) { return Sqrt(Dot(a, a)); }
/// Zero stays zero.
inline Node3 Normalize(const Node3& a) {
  const Node length = Length(a);
  return {a[0] / length, a[1] / length, a[2] / length};
}

}  // namespace emberbox::vm
