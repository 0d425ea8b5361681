#include "graph/setup.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/limits.hpp"
#include "graph/node_index.hpp"
#include "graph/shorthands.hpp"
#include "graph/stages.hpp"
#include "graph/texture_slots.hpp"
#include "graph/values.hpp"

namespace matiz::graph {
namespace {

/// Lists the units of one stage.
class StageSetup {
 public:
  StageSetup(Graph& graph, Stage stage, bool expands)
      : graph_(graph), stage_(stage), expands_(expands) {}

  void run(Node block) { addUnit(keep(std::move(block)), nullptr); }

 private:
  /// A node whose operands are being visited, or what it stands for.
  struct Visit {
    const NodeData* node;
    uint32_t next;
    bool isShared;
    bool isReplaced;
  };

  struct Walk {
    Unit unit;
    NodeIndex seen;
    std::vector<Visit> visits;
    std::vector<uint32_t> results;
  };

  const NodeData& keep(Node node) { return dataOf(graph_.owned.emplace_back(std::move(node))); }

  uint32_t addUnit(const NodeData& block, const NodeData* function) {
    Walk walk{.unit = {.stage = stage_, .function = function}};
    enter(walk, block);
    while (!walk.visits.empty()) {
      Visit& visit = walk.visits.back();
      if (!visit.isReplaced && visit.next < operandCount(*visit.node)) {
        enter(walk, dataOf(visit.node->operands()[visit.next++]));
        continue;
      }
      const Visit done = visit;
      walk.visits.pop_back();
      if (!done.isReplaced) addValue(walk, *done.node);
      if (done.isShared) walk.seen.set(done.node, walk.results.back());
    }
    graph_.units.push_back(std::move(walk.unit));
    return static_cast<uint32_t>(graph_.units.size() - 1);
  }

  void enter(Walk& walk, const NodeData& first) {
    for (const NodeData* node = &first; node != nullptr;) {
      // A node with one handle has one user, and need not be remembered. Most are such.
      const bool isShared = node->references.load(std::memory_order_relaxed) > 1 ||
                            node->kind == Kind::Varying || node->kind == Kind::Convenience;
      if (const uint32_t* known = isShared ? walk.seen.find(node) : nullptr) {
        if (*known == kNoValue) throw errorAt(node->where, "'{}' expands to itself", node->name());
        walk.results.push_back(*known);
        return;
      }
      if (node->kind == Kind::Convenience) walk.seen.set(node, kNoValue);
      const NodeData* replacement = expands_ ? replacementOf(*node) : nullptr;
      walk.visits.push_back({node, 0, isShared, replacement != nullptr});
      node = replacement;
    }
  }

  uint32_t operandCount(const NodeData& node) const {
    const bool isLeaf =
        node.isLiteral() || node.kind == Kind::Function || (expands_ && node.kind == Kind::Varying);
    return isLeaf ? 0 : node.count;
  }

  /// What the node stands for in this stage, or null for a primitive.
  const NodeData* replacementOf(const NodeData& node) {
    switch (node.kind) {
      case Kind::Shorthand: {
        const OpenBlock context(node);
        return &keep(expandShorthand(node));
      }
      case Kind::Convenience: {
        const NodeData*& expansion = expansions_[&node];
        if (expansion == nullptr) expansion = &keep(expand(node));
        return expansion;
      }
      case Kind::Varying: return stage_ == Stage::Vertex ? &dataOf(node.operands()[0]) : nullptr;
      case Kind::Resource:
        if (stage_ != Stage::Compute ||
            node.resource().io.builtin != ir::BuiltinValue::InstanceIndex) {
          return nullptr;
        }
        if (invocationIndex_.empty()) {
          invocationIndex_ = share(keep(invocationIndex(graph_.workgroupSize)));
        }
        return &dataOf(invocationIndex_);
      default: return nullptr;
    }
  }

  Node expand(const NodeData& node) const {
    const OpenBlock context(node);
    const auto& detail = node.detail<ConvenienceDetail>();
    const Node result = detail.expand({.stage = stage_, .operands = node.operands()});
    Node value = coerce(read(result, node.where), node.type, detail.name, node.where);
    checkScope(value, node.where);
    return value;
  }

  void addValue(Walk& walk, const NodeData& node) {
    Unit& unit = walk.unit;
    Value value{&node, static_cast<uint32_t>(unit.operands.size())};
    Traits traits = 0;
    const size_t first = walk.results.size() - operandCount(node);
    for (size_t i = first; i < walk.results.size(); ++i) {
      unit.operands.push_back(walk.results[i]);
      traits |= unit.traits[walk.results[i]];
    }
    if (expands_ && !node.isLiteral()) checkStage(node, stage_, useOf(walk, node));
    if (node.kind == Kind::Operation) traits |= ownTraits(node);
    if (node.kind == Kind::Function) {
      value.link = unitOf(node);
      traits = graph_.units[value.link].traits.back();
    }
    if (node.kind == Kind::Function || node.kind == Kind::Inlined) traits &= ~(kJumps | kReturns);
    if (expands_ && crossesStages(node)) value.link = crossingOf(node);

    walk.results.resize(first);
    walk.results.push_back(unit.size());
    unit.values.push_back(value);
    unit.traits.push_back(traits);
  }

  /// A resource may be a constant of some header, so its user's place says more.
  static const Where& useOf(const Walk& walk, const NodeData& node) {
    return walk.visits.empty() ? node.where : walk.visits.back().node->where;
  }

  Traits ownTraits(const NodeData& node) const {
    switch (node.op) {
      case Op::Call: return 0;
      case Op::Break:
      case Op::Continue: return kJumps;
      case Op::Return: return kJumps | kReturns;
      case Op::Store: return rootOf(dataOf(node.operands()[0])).is(Op::Variable) ? 0 : kEffect;
      case Op::TextureSample:
        return stage_ == Stage::Fragment && hasImplicitLevel(node) ? kQuad : 0;
      default: break;
    }
    const ir::Traits traits = ir::info(node.op).traits;
    return ((traits & ir::kUsesQuad) != 0 ? kQuad : 0) |
           ((traits & ir::kWrites) != 0 ? kEffect : 0) |
           ((traits & ir::kComputeOnly) != 0 ? kBarrier : 0);
  }

  uint32_t unitOf(const NodeData& function) {
    if (const auto known = functions_.find(&function); known != functions_.end()) {
      if (known->second != kNoValue) return known->second;
      throw errorAt(function.where, "'{}' calls itself, which shaders cannot do", function.name());
    }
    if (++callDepth_ > limits::kNesting) {
      throw errorAt(function.where, "calls are nested more than {} deep", limits::kNesting);
    }
    functions_[&function] = kNoValue;
    const uint32_t unit = addUnit(dataOf(function.operands().back()), &function);
    --callDepth_;
    return functions_[&function] = unit;
  }

  uint32_t crossingOf(const NodeData& node) {
    std::vector<const NodeData*>& all = graph_.crossings;
    const auto isSame = [&](const NodeData* other) {
      return other == &node || (node.kind == Kind::Resource && other->kind == Kind::Resource &&
                                other->resource().source == node.resource().source &&
                                other->name() == node.name() && other->type == node.type);
    };
    const auto place = static_cast<uint32_t>(std::ranges::find_if(all, isSame) - all.begin());
    if (place < all.size()) return place;
    if (stage_ != Stage::Fragment) return kNoValue;
    all.push_back(&node);
    return place;
  }

  Graph& graph_;
  Stage stage_;
  bool expands_;
  uint32_t callDepth_ = 0;
  Node invocationIndex_;
  std::unordered_map<const NodeData*, const NodeData*> expansions_;
  std::unordered_map<const NodeData*, uint32_t> functions_;
};

/// A barrier waits for the whole workgroup, so none of it may leave early.
bool needsNoGuard(const tsl::ComputeProgram& program, const Graph& graph) {
  if (program.count.empty() || (graph.units.back().traits.back() & kBarrier) == 0) return false;
  const auto numberOf = [](const Node& node) {
    return dataOf(node).isLiteral() ? dataOf(node).scalars()[0] : NAN;
  };
  double invocations = 1;
  for (const Node& side : graph.workgroupSize) invocations *= numberOf(side);
  if (std::fmod(numberOf(program.count), invocations) == 0) return true;
  throw errorAt(dataOf(program.body).where,
                "with a barrier, the count must be a constant that fills whole workgroups; or use "
                "computeKernel(), and test instanceIndex around the work between barriers");
}

Graph listUnits(const tsl::ComputeProgram& program, bool expands) {
  Graph graph{.workgroupSize = workgroupSizeOf(program)};
  StageSetup(graph, Stage::Compute, expands).run(computeBlock(program));
  if (!needsNoGuard(program, graph)) return graph;
  return listUnits({.body = program.body, .workgroupSize = program.workgroupSize}, expands);
}

Graph listUnits(const tsl::RenderProgram& program, bool expands) {
  Graph graph;
  StageSetup(graph, Stage::Fragment, expands).run(fragmentBlock(program));
  StageSetup(graph, Stage::Vertex, expands).run(vertexBlock(program, graph.crossings));
  return graph;
}

}  // namespace

Graph setUp(const tsl::Program& program) {
  return std::visit([](const auto& stages) { return listUnits(stages, true); }, program);
}

Graph listAsMade(const tsl::Program& program) {
  return std::visit([](const auto& stages) { return listUnits(stages, false); }, program);
}

}  // namespace matiz::graph
