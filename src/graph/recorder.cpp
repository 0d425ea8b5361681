#include "graph/recorder.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace matiz::graph {
namespace {

using Role = OpenBlock::Role;

thread_local OpenBlock* innermostBlock = nullptr;
/// Counts statements. It starts again with each outermost block.
thread_local uint32_t statementClock = 0;

uint32_t newBlockId() {
  static std::atomic<uint32_t> last{0};
  const uint32_t id = ++last;
  return id != 0 ? id : ++last;
}

uint32_t startClock(uint32_t atLeast) {
  statementClock = std::max(innermostBlock != nullptr ? statementClock : 0, atLeast);
  return ++statementClock;
}

bool provides(const OpenBlock& block, uint32_t scope) {
  if (block.id == scope) return true;
  return block.expanded != nullptr &&
         std::ranges::any_of(block.expanded->operands(),
                             [&](const Node& given) { return dataOf(given).scope == scope; });
}

const OpenBlock& blockOf(const NodeData& node, const Where& where) {
  for (const OpenBlock* block = innermostBlock; block != nullptr; block = block->parent) {
    if (provides(*block, node.scope)) return *block;
  }
  throw errorWithNote(
      where,
      "this uses a value outside the block that it belongs to; to take it out of an If "
      "or a Loop assign it to a variable declared before, and give it to another "
      "function as an argument",
      node.where, "the value is made here, from a variable or an effect");
}

}  // namespace

OpenBlock::OpenBlock(Role role, const Where& where)
    : role(role),
      parent(role == Role::Function ? nullptr : innermostBlock),
      id(newBlockId()),
      depth(innermostBlock != nullptr ? innermostBlock->depth + 1 : 0),
      begin(startClock(0)),
      previous(innermostBlock),
      where_(where) {
  if (depth > limits::kNesting) {
    throw errorAt(where, "blocks and calls are nested more than {} deep; an Fn cannot call itself",
                  limits::kNesting);
  }
  innermostBlock = this;
}

OpenBlock::OpenBlock(const NodeData& convenience)
    : role(Role::Expansion),
      parent(nullptr),
      expanded(&convenience),
      id(convenience.scope),
      begin(startClock(convenience.time)),
      previous(std::exchange(innermostBlock, this)) {}

OpenBlock::~OpenBlock() {
  innermostBlock = previous;
}

OpenBlock* OpenBlock::innermost() {
  return innermostBlock;
}

OpenBlock* OpenBlock::recording() {
  const bool isRecording = innermostBlock != nullptr && innermostBlock->role != Role::Expansion;
  return isRecording ? innermostBlock : nullptr;
}

OpenBlock& OpenBlock::require(std::string_view what, const Where& where) {
  if (OpenBlock* block = recording()) return *block;
  throw errorAt(where, "{} is a statement, and must be inside an Fn", what);
}

OpenBlock& OpenBlock::function() {
  OpenBlock* block = this;
  while (block->role != Role::Inlined && block->role != Role::Function) block = block->parent;
  return *block;
}

Node OpenBlock::finish() {
  Node block = allocate({.kind = Kind::Block, .immediate = id, .where = where_}, statements);
  statements.clear();
  return block;
}

Node make(NodeSpec spec, std::span<Node> operands) {
  const OpenBlock* deepest = nullptr;
  uint32_t time = 0;
  for (const Node& operand : operands) {
    const NodeData& data = dataOf(operand);
    spec.flags |= data.flags & kFromEffect;
    time = std::max(time, data.time);
    if (data.scope == 0) continue;
    const OpenBlock& block = blockOf(data, spec.where);
    if (deepest == nullptr || block.depth > deepest->depth) deepest = &block;
  }
  const OpenBlock* open = innermostBlock;
  const NodeData* expanded = open != nullptr ? open->expanded : nullptr;
  if (expanded != nullptr && expanded->kind == Kind::Shorthand) spec.where = expanded->where;
  if (expanded != nullptr && spec.kind == Kind::Inlined) {
    // Its statements may use all that the convenience was given.
    deepest = open;
    time = expanded->time;
  }

  Node node = allocate(std::move(spec), operands);
  NodeData& data = edit(node);
  data.scope = deepest != nullptr ? deepest->id : 0;
  data.time = time;
  if (open != nullptr) data.home = expanded != nullptr ? expanded->home : open->id;
  return node;
}

Node record(NodeSpec spec, std::span<Node> operands) {
  OpenBlock& block = *innermostBlock;
  Node node = make(std::move(spec), operands);
  NodeData& data = edit(node);
  data.scope = block.id;
  data.time = ++statementClock;
  block.statements.push_back(node);
  return node;
}

Node recordOrMake(NodeSpec spec, std::span<Node> operands) {
  return (OpenBlock::recording() != nullptr ? record : make)(std::move(spec), operands);
}

void checkScope(const Node& node, const Where& where) {
  if (dataOf(node).scope != 0) blockOf(dataOf(node), where);
}

void noteAccess(const NodeData* root, bool isWrite) {
  const uint32_t declared = root != nullptr && root->is(Op::Variable) ? root->immediate : 0;
  for (OpenBlock* block = innermostBlock; block != nullptr && block->begin > declared;
       block = block->parent) {
    (isWrite ? block->changesOutside : block->readsOutside) = true;
  }
}

void unsettle(const tsl::FirstOperand& first, const Node& result) {
  edit(result).flags |= kFromEffect;
  if (innermostBlock->unsettled != 0) return;
  innermostBlock->unsettled = dataOf(result).time;
  Handles::blockOf(first) = innermostBlock->id;
}

void checkOrder(std::span<const Operand* const> arguments) {
  if (innermostBlock == nullptr || innermostBlock->unsettled == 0) return;
  const auto timeOf = [](const Operand* argument) {
    return Handles::isTemporary(*argument) && !argument->empty() ? dataOf(*argument).time : 0;
  };
  for (const Operand* call : arguments) {
    if (timeOf(call) < innermostBlock->unsettled || !dataOf(*call).has(kFromEffect)) continue;
    for (const Operand* other : arguments) {
      if (timeOf(other) == 0 || timeOf(other) == timeOf(call)) continue;
      throw errorAt(call->where(),
                    "one argument here changes something while another reads or changes "
                    "something, and C++ may evaluate either first; give them names in statements "
                    "of their own");
    }
  }
}

uint32_t expansionDepth() {
  const OpenBlock* block = innermostBlock;
  while (block != nullptr && block->expanded == nullptr) block = block->previous;
  return block != nullptr ? block->expanded->immediate + 1 : 0;
}

}  // namespace matiz::graph

matiz::tsl::FirstOperand::~FirstOperand() {
  graph::OpenBlock* block = graph::OpenBlock::innermost();
  if (block_ != 0 && block != nullptr && block->id == block_) block->unsettled = 0;
}
