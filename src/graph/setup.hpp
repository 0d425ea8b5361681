#pragma once

// The first phase: expands conveniences, checks each node against its stage, and numbers what is
// left in the order of a walk from the outputs, which owes nothing to the order in C++.

#include <deque>
#include <vector>

#include "graph/node_data.hpp"

namespace matiz::graph {

/// What a value does, itself or through its operands.
using Traits = uint8_t;
constexpr Traits kQuad = 1 << 0;    ///< It needs the neighbouring lanes.
constexpr Traits kEffect = 1 << 1;  ///< It changes more than variables.
constexpr Traits kBarrier = 1 << 2;
constexpr Traits kJumps = 1 << 3;  ///< It may leave the block that it stands in.
constexpr Traits kReturns = 1 << 4;

constexpr uint32_t kNoValue = UINT32_MAX;

struct Value {
  const NodeData* node;
  uint32_t firstOperand;
  /// For a Function, its Unit. For what passes between stages, its place in `Graph::crossings`.
  uint32_t link = kNoValue;
};

/// A stage's own code, or a function as one stage sees it. Operands come before their users,
/// statements are in order, and the last value is the outermost Block.
struct Unit {
  std::span<const uint32_t> operandsOf(uint32_t value) const {
    const size_t end = value + 1 < size() ? values[value + 1].firstOperand : operands.size();
    return {operands.data() + values[value].firstOperand, operands.data() + end};
  }
  const NodeData& operator[](uint32_t value) const { return *values[value].node; }
  uint32_t size() const { return static_cast<uint32_t>(values.size()); }
  uint32_t root() const { return size() - 1; }

  Stage stage = Stage::Fragment;
  const NodeData* function = nullptr;
  std::vector<Value> values;
  std::vector<Traits> traits;
  std::vector<uint32_t> operands;
};

struct Graph {
  /// Functions come before their callers, and the fragment stage before the vertex stage.
  std::vector<Unit> units;
  /// Varyings, and what else the fragment stage uses that only the vertex stage has.
  std::vector<const NodeData*> crossings;
  std::vector<Node> workgroupSize;
  /// Keeps alive what setup made. The rest lives as long as the Program does.
  std::deque<Node> owned;
};

Graph setUp(const tsl::Program& program);
/// The same with no expansion and no checks, to show the graph as it was made.
Graph listAsMade(const tsl::Program& program);

}  // namespace matiz::graph
