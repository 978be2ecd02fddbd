#include "emberbox/internal/curve.h"

#include <algorithm>
#include <array>
#include <vector>

#include "emberbox/internal/node_math.h"

namespace emberbox::vm {
namespace {

/// p + u * (q + u * (r + u * s)), where u is the time since `start`.
struct Piece {
  float start;
  std::array<Node, 4> terms;
};

Piece Hold(float start, Node value) {
  const Node zero = value.graph->Constant(0);
  return {start, {value, zero, zero, zero}};
}

Piece Join(const CurveKey& from, const CurveKey& to) {
  Piece piece = Hold(from.time, from.right);
  const float width = to.time - from.time;
  if (from.to_next == Interpolation::kStep) return piece;
  const Node chord = (to.left - from.right) / width;
  if (from.to_next == Interpolation::kLinear) {
    piece.terms[1] = chord;
    return piece;
  }
  piece.terms[1] = from.right_slope;
  piece.terms[2] = (3 * chord - 2 * from.right_slope - to.left_slope) / width;
  piece.terms[3] = (from.right_slope + to.left_slope - 2 * chord) / width / width;
  return piece;
}

Node SampleBySelecting(std::span<const Piece> pieces, Node x) {
  Node value = pieces[0].terms[0];
  for (const auto& [start, terms] : pieces.subspan(1)) {
    const Node u = x - start;
    value = Select(x >= start, ((terms[3] * u + terms[2]) * u + terms[1]) * u + terms[0], value);
  }
  return value;
}

Node SampleFromTable(std::span<const Piece> pieces, Node x) {
  std::size_t term_count = 1;
  std::vector<float> rows;
  for (const Piece& piece : pieces) {
    rows.push_back(piece.start);
    if (!piece.terms[1].Is(0)) term_count = std::max<std::size_t>(term_count, 2);
    if (!piece.terms[2].Is(0) || !piece.terms[3].Is(0)) term_count = 4;
  }
  Graph& graph = *x.graph;
  const Node index = graph.ApplyTable(Op::kSearch, std::span(rows).subspan(1), x);
  if (term_count == 1) rows.clear();
  for (std::size_t term = 0; term < term_count; ++term) {
    for (const Piece& piece : pieces) rows.push_back(*piece.terms[term].constant());
  }
  if (term_count == 1) return graph.ApplyTable(Op::kLookup, rows, index);
  return graph.ApplyTable(term_count == 2 ? Op::kLinear : Op::kCubic, rows, index, x);
}

}  // namespace

Node SampleCurve(std::span<const CurveKey> keys, Node x) {
  std::vector<Piece> pieces{Hold(keys[0].time, keys[0].left)};
  for (std::size_t i = 0; i + 1 < keys.size(); ++i) pieces.push_back(Join(keys[i], keys[i + 1]));
  pieces.push_back(Hold(keys.back().time, keys.back().right));

  bool constant = true;
  bool flat = true;
  for (const Piece& piece : pieces) {
    for (std::size_t term = 0; term < piece.terms.size(); ++term) {
      constant = constant && piece.terms[term].constant();
      flat = flat && (term == 0 ? piece.terms[0].SameAs(keys[0].left) : piece.terms[term].Is(0));
    }
  }
  if (flat) return keys[0].left;
  if (!constant || x.constant()) return SampleBySelecting(pieces, x);
  // Holding x does the work of the first piece, so the usual four keys make a table of four.
  const bool continuous =
      keys.size() > 1 && keys[0].left.SameAs(keys[0].right) && keys[0].time < keys[1].time;
  return SampleFromTable(std::span(pieces).subspan(continuous ? 1 : 0),
                         continuous ? Max(x, keys[0].time) : x);
}

}  // namespace emberbox::vm
