#pragma once

// The second phase: counts uses, and puts each value that floats before one statement, as late and
// as deep as still dominates all its uses. A value does not go into a loop that it was not made in;
// nor, if it needs its neighbours or has effects, into a branch.

#include <string>
#include <vector>

#include "graph/setup.hpp"

namespace matiz::graph {

struct Placement {
  /// The statement that it is computed before. A statement is its own, and a Block has its owner's.
  uint32_t anchor = kNoValue;
  /// For a statement, its Block.
  uint32_t block = kNoValue;
  /// For a statement, the first value that is computed before it; for those, the next.
  uint32_t next = kNoValue;
  uint16_t depth = 0;  ///< Of a Block.
  uint8_t uses = 0;    ///< It stops at 255.
  /// Whether it needs a name: it is used twice, or in another block. The rest may be inline.
  bool isTemporary = false;

  bool isStatement() const { return block != kNoValue; }
};

struct Varying {
  std::string name;
  Type type;
  ir::StageIo io;
  Where where;
};

struct Analysis {
  /// For each value of each unit.
  std::vector<std::vector<Placement>> placements;
  /// For each crossing.
  std::vector<Varying> varyings;
};

Analysis analyze(const Graph& graph);

/// Whether it is computed at one place. Constants and addresses are written out at each use.
inline bool isComputed(const NodeData& node) {
  return (node.kind == Kind::Operation && !node.has(kAddress)) || node.kind == Kind::Inlined;
}

}  // namespace matiz::graph
