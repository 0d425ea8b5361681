#pragma once

// The blocks that are open on this thread. Reads of variables and effects are statements of the
// innermost. Every other node floats, and only remembers which statements it depends on.

#include <initializer_list>
#include <optional>
#include <vector>

#include "graph/node_data.hpp"

namespace matiz::graph {

/// Open from its construction to its destruction.
class OpenBlock {
 public:
  enum class Role : uint8_t {
    Branch,
    Case,
    LoopBody,
    LoopHeader,  ///< A loop's setup, test or step.
    Inlined,
    Function,   ///< Or a stage. It sees none of the blocks around it.
    Expansion,  ///< Takes no statements, and sees only what its convenience was given.
  };

  OpenBlock(Role role, const Where& where);
  /// For setup to expand `convenience` in, long after the blocks around that have ended.
  explicit OpenBlock(const NodeData& convenience);
  OpenBlock(const OpenBlock&) = delete;
  OpenBlock& operator=(const OpenBlock&) = delete;
  ~OpenBlock();

  /// Null where there is none.
  static OpenBlock* innermost();
  /// The innermost, if it takes statements.
  static OpenBlock* recording();
  /// The same, or an error that says that `what` needs one.
  static OpenBlock& require(std::string_view what, const Where& where);

  /// The nearest that is Inlined or a Function.
  OpenBlock& function();
  /// The Block of the statements so far.
  Node finish();

  const Role role;
  OpenBlock* const parent;  ///< The next that it sees.
  const NodeData* const expanded = nullptr;
  const uint32_t id;
  const uint32_t depth = 0;
  std::vector<Node> statements;
  /// When a call that changed something began, until the end of its C++ statement. Else 0.
  uint32_t unsettled = 0;

  // Of a function.
  const uint32_t begin;
  std::optional<Type> result;
  bool returnsEarly = false;
  bool readsOutside = false;
  bool changesOutside = false;

  OpenBlock* const previous;  ///< The innermost before it, seen or not.

 private:
  Where where_;
};

/// A node that floats. Its operands must be in scope.
Node make(NodeSpec spec, std::span<Node> operands = {});
/// A statement, at the end of the block that is recording.
Node record(NodeSpec spec, std::span<Node> operands = {});
/// A statement if a block is recording, and otherwise a node that floats.
Node recordOrMake(NodeSpec spec, std::span<Node> operands);

void checkScope(const Node& node, const Where& where);

/// Tells the functions that are open of an access to `root`: a variable, or if null what is outside
/// all functions.
void noteAccess(const NodeData* root, bool isWrite);

/// Marks `result` as that of a call that changed something, for as long as `first` lives.
void unsettle(const tsl::FirstOperand& first, const Node& result);
/// Refuses two arguments whose values depend on which one C++ evaluated first.
void checkOrder(std::span<const Operand* const> arguments);

/// How many expansions of conveniences lead to what is made now.
uint32_t expansionDepth();

}  // namespace matiz::graph
