#include "graph/analysis.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/limits.hpp"
#include "graph/types.hpp"

namespace matiz::graph {
namespace {

/// Calls that feed each other would otherwise each sink into the next, without bound.
constexpr uint32_t kDeepestSunkCall = 8;

class Placer {
 public:
  explicit Placer(const Unit& unit) : unit_(unit), places_(unit.size()), isLoop_(unit.size()) {}

  /// Users come first, so that all the uses of a value are known when its turn comes.
  std::vector<Placement> run() && {
    for (uint32_t value = unit_.size(); value-- > 0;) {
      if (unit_[value].kind == Kind::Block) {
        pinStatements(value);
        continue;
      }
      if (unit_[value].kind != Kind::Operation && unit_[value].kind != Kind::Inlined) continue;
      if (!places_[value].isStatement()) place(value);
      for (const uint32_t operand : unit_.operandsOf(value)) use(operand, value);
    }
    return std::move(places_);
  }

 private:
  uint32_t blockOf(uint32_t statement) const { return places_[statement].block; }
  uint32_t depthOf(uint32_t statement) const { return places_[blockOf(statement)].depth; }
  /// The statement that holds the block of this one.
  uint32_t ownerOf(uint32_t statement) const { return places_[blockOf(statement)].anchor; }

  void pinStatements(uint32_t block) {
    for (const uint32_t statement : unit_.operandsOf(block)) {
      // The counter of a loop is the one statement that sibling blocks see.
      if (places_[statement].uses != 0 && !isCounter(statement, block)) throw escaped(statement);
      places_[statement].anchor = statement;
      places_[statement].block = block;
      if ((unit_.traits[statement] & kJumps) != 0) jumps_[block].push_back(statement);
    }
  }

  bool isCounter(uint32_t statement, uint32_t block) const {
    return isLoop_[block] && unit_[statement].is(Op::Variable);
  }

  Error escaped(uint32_t statement) const {
    return errorAt(unit_[statement].where,
                   "this is used outside its block; what is made for the condition of an ElseIf "
                   "belongs to that branch and those after it");
  }

  void use(uint32_t value, uint32_t user) {
    Placement& place = places_[value];
    const uint32_t at = places_[user].anchor;
    if (unit_[value].kind == Kind::Block) {
      place.anchor = at;
      place.depth = static_cast<uint16_t>(depthOf(at) + 1);
      isLoop_[value] = unit_[user].is(Op::Loop);
      if (place.depth > limits::kNesting) {
        throw errorAt(unit_[user].where,
                      "blocks are nested more than {} deep here; each ElseIf counts as one",
                      limits::kNesting);
      }
      return;
    }
    if (place.isStatement()) {
      if (blockOf(commonAnchor(value, at)) != place.block) throw escaped(value);
      place.isTemporary |= blockOf(at) != place.block;
    } else {
      place.anchor = place.uses == 0 ? at : commonAnchor(place.anchor, at);
    }
    place.isTemporary |= place.uses != 0;
    place.uses = static_cast<uint8_t>(std::min(place.uses + 1, 255));
  }

  /// The latest statement that runs before both, or is or holds one of them.
  uint32_t commonAnchor(uint32_t a, uint32_t b) const {
    while (blockOf(a) != blockOf(b)) {
      uint32_t& deeper = depthOf(a) >= depthOf(b) ? a : b;
      deeper = ownerOf(deeper);
    }
    return std::min(a, b);
  }

  void place(uint32_t value) {
    Placement& place = places_[value];
    uint32_t anchor = hoisted(value);
    place.isTemporary |= anchor != place.anchor;
    if ((unit_.traits[value] & kQuad) != 0) anchor = beforeJumps(value, anchor);
    if (readsBeforeAll(unit_[value])) anchor = unit_.operandsOf(unit_.root()).front();
    place.anchor = anchor;
    if (isComputed(unit_[value])) place.next = std::exchange(places_[anchor].next, value);
  }

  /// A buffer that was read outside any Fn was read before any statement could change it.
  static bool readsBeforeAll(const NodeData& node) {
    if (!node.is(Op::Load) || node.scope != 0) return false;
    const NodeData& address = dataOf(node.operands()[0]);
    return address.has(kMutable) && rootOf(address).resource().source != Source::Varying;
  }

  /// Takes a value back out of the blocks that it must not sink into.
  uint32_t hoisted(uint32_t value) const {
    const NodeData& node = unit_[value];
    const bool neverSinks = (unit_.traits[value] & (kQuad | kEffect | kBarrier)) != 0;
    uint32_t anchor = places_[value].anchor;
    for (uint32_t at = anchor; blockOf(at) != unit_.root(); at = ownerOf(at)) {
      const NodeData& block = unit_[blockOf(at)];
      const bool needsItsReads = block.time != 0 && node.time >= block.time;
      if (block.immediate == node.home || block.immediate == node.scope || needsItsReads) break;
      const bool isTooDeep = node.kind == Kind::Inlined && depthOf(at) > kDeepestSunkCall;
      if (neverSinks || isTooDeep || isLoop_[blockOf(at)]) anchor = ownerOf(at);
    }
    return anchor;
  }

  /// Lanes that have left the block cannot help, so a derivative goes before the jumps that it can.
  uint32_t beforeJumps(uint32_t value, uint32_t anchor) const {
    const auto jumps = jumps_.find(blockOf(anchor));
    if (jumps == jumps_.end()) return anchor;
    const auto first = std::ranges::partition_point(
        jumps->second, [&](uint32_t jump) { return unit_[jump].time <= unit_[value].time; });
    return first == jumps->second.end() ? anchor : std::min(anchor, *first);
  }

  const Unit& unit_;
  std::vector<Placement> places_;
  std::vector<bool> isLoop_;
  std::unordered_map<uint32_t, std::vector<uint32_t>> jumps_;
};

Varying varyingFor(const NodeData& crossing, uint32_t location) {
  const ResourceDetail& resource = crossing.resource();
  Varying varying{.name = resource.name, .type = crossing.type, .where = crossing.where};
  if (resource.source != Source::Varying) varying.name = "v_" + resource.name;
  if (varying.name.empty()) varying.name = fmt::format("v_{}", location);
  varying.io.location = location;
  const bool isFlat = shapeOf(crossing.type).scalar != ScalarKind::Float ||
                      resource.io.interpolation == ir::Interpolation::Flat;
  varying.io.interpolation = isFlat ? ir::Interpolation::Flat : resource.io.interpolation;
  if (!isFlat) varying.io.sampling = resource.io.sampling;
  return varying;
}

}  // namespace

Analysis analyze(const Graph& graph) {
  Analysis analysis;
  analysis.placements.reserve(graph.units.size());
  for (const Unit& unit : graph.units) analysis.placements.push_back(Placer(unit).run());

  std::vector<Varying>& varyings = analysis.varyings;
  for (const NodeData* crossing : graph.crossings) {
    Varying varying = varyingFor(*crossing, static_cast<uint32_t>(varyings.size()));
    // GLSL links the stages by name.
    while (std::ranges::count(varyings, varying.name, &Varying::name) != 0) {
      varying.name += fmt::format("_{}", varyings.size());
    }
    varyings.push_back(std::move(varying));
  }
  return analysis;
}

}  // namespace matiz::graph
