#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "emberbox/internal/program.h"

namespace emberbox::vm {

class Graph;

/// One float a lane, yet to be computed. Write formulas on nodes with node_math.h.
struct Node {
  Graph* graph = nullptr;
  std::uint32_t id = 0;

  /// The value, if it is known while compiling.
  [[nodiscard]] std::optional<float> constant() const;
  [[nodiscard]] bool Is(float value) const { return constant() == value; }
  /// Whether both are the same computation.
  [[nodiscard]] bool SameAs(Node other) const { return id == other.id; }
};

/// The values that a node can take. By default, any.
struct Interval {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
};

[[nodiscard]] Interval operator+(const Interval& a, const Interval& b);
[[nodiscard]] Interval operator*(const Interval& a, const Interval& b);
[[nodiscard]] Interval Hull(const Interval& a, const Interval& b);

/// Builds a program from formulas. It folds constants with the interpreter's own arithmetic, shares
/// repeated terms, and drops whatever no Store needs, so an unused feature costs nothing.
class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;  // Nodes point at their graph.
  Graph& operator=(const Graph&) = delete;

  Node Constant(float value);
  /// A constant for kHash and kRandom, which read their operands as integers.
  Node Bits(std::uint32_t bits);

  /// The value that slot `id` has when the program starts, whatever is stored to it.
  Node Load(std::uint32_t id);
  /// As Load, for a slot whose owner keeps it free of NaN and infinity.
  Node LoadFinite(std::uint32_t id);
  /// The value that slot `id` has when the program ends. The last store wins.
  void Store(std::uint32_t id, Node value);

  Node Apply(Op op, Node a, Node b = {}, Node c = {});
  /// For the operations that read a table. `rows` holds TableRows(op) rows of equal size.
  Node ApplyTable(Op op, std::span<const float> rows, Node a, Node b = {});

  /// Starts a loop whose body runs at least once. Returns the values that the turn starts with.
  std::vector<Node> BeginLoop(std::span<const Node> initial);
  /// Ends the innermost loop, which goes round again while `again` is true in any lane; the body
  /// must leave finished lanes as they are. Returns the final values. Nodes that were made from
  /// the turn's values must not be used afterwards.
  std::vector<Node> EndLoop(std::span<const Node> next, Node again);

  /// The ids of the slots that `values` depend on.
  [[nodiscard]] std::vector<std::uint32_t> SlotsUsedBy(std::span<const Node> values) const;

  /// For each node, by id: an interval that holds it, up to rounding, given those of the slots.
  [[nodiscard]] std::vector<Interval> Intervals(
      const std::function<Interval(std::uint32_t slot)>& of_slot) const;

  /// How many nodes there are, for callers that expand their input and must stop somewhere.
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  /// Computes `value` now, with every slot at 0.
  [[nodiscard]] float Evaluate(Node value) const;

  /// Fails only if more than kMaxRegisters values are needed at once.
  [[nodiscard]] Result<Program> Finish() const;

 private:
  friend struct Node;
  friend class Assembler;

  enum class Role : std::uint8_t { kConstant, kLoad, kCompute, kCarried, kLoopBegin, kLoopEnd };

  struct Entry {
    Role role = Role::kCompute;
    Op op = Op::kCopy;
    bool finite = false;
    std::array<std::uint32_t, 3> operands{};
    std::uint32_t detail = 0;  // A constant's bits, or the number of a slot, table or loop.
  };

  struct Loop {
    std::vector<std::uint32_t> carried;
    std::vector<std::uint32_t> next;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t again = 0;
  };

  using Key = std::array<std::uint32_t, 5>;
  struct KeyHash {
    std::size_t operator()(const Key& key) const;
  };
  using Stores = std::map<std::uint32_t, std::uint32_t>;

  Node Append(const Entry& entry);
  Node Intern(const Entry& entry);
  Node Compute(Op op, const std::array<Node, 3>& operands, std::uint32_t table);
  std::optional<Node> Simplify(Op op, Node a, Node b, Node c);
  [[nodiscard]] std::vector<bool> Needed(std::vector<std::uint32_t> roots) const;

  std::vector<Entry> entries_;
  std::unordered_map<Key, std::uint32_t, KeyHash> known_;
  std::map<std::vector<std::uint32_t>, std::uint32_t> table_numbers_;
  std::vector<std::vector<float>> tables_;
  std::vector<Loop> loops_;
  std::vector<std::uint32_t> open_loops_;
  Stores stores_;
};

}  // namespace emberbox::vm
