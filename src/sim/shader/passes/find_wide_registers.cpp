#include <algorithm>
#include <utility>

#include "sim/shader/passes/lifetimes.hpp"
#include "sim/shader/passes/passes.hpp"

namespace matiz::sim {
namespace {

class WidthAnalysis {
 public:
  explicit WidthAnalysis(Code& code)
      : code_(code),
        lifetimes_(lifetimesOf(code)),
        diverges_(code.scopes.size()),
        loopEnds_(code.scopes.size()) {
    for (uint32_t at = 0; at < code.body.size(); ++at) {
      if (code.body[at].opcode == Opcode::Repeat) loopEnds_[code.body[at].scope.index] = at;
    }
  }

  void run() {
    while (std::exchange(changed_, false)) {
      for (const Operation& operation : code_.body) visit(operation);
    }
    for (Operation& operation : code_.body) {
      if (operation.opcode == Opcode::Assign && !assignsToSome(operation)) {
        operation.opcode = Opcode::Copy;
      }
    }
  }

 private:
  /// Whether some lanes of the scope at `depth` may be idle in `inner`, and come back in time to
  /// matter: lanes that have left a loop do not, unless it ends before `until`.
  bool divergesBelow(uint32_t depth, ScopeId inner, uint32_t until = UINT32_MAX) const {
    for (; code_.scopes[inner].depth > depth; inner = code_.scopes[inner].parent) {
      if (diverges_[inner.index] && loopEnds_[inner.index] < until) return true;
    }
    return false;
  }

  bool assignsToSome(const Operation& assign) const {
    const Register home = assign.results[0];
    return divergesBelow(code_.registers[home].depth, assign.scope, lifetimes_[home.index].last);
  }

  bool differsByLane(const Operation& operation) const {
    switch (operation.opcode) {
      case Opcode::Texture:
      case Opcode::Fetch:
      case Opcode::Atomic: return true;
      case Opcode::Park:
        return divergesBelow(code_.scopes[code_.flows[operation.detail].scope].depth,
                             operation.scope);
      default:
        return (operation.opcode == Opcode::Assign && assignsToSome(operation)) ||
               std::ranges::any_of(operation.operands,
                                   [&](Register id) { return code_.registers[id].isWide; });
    }
  }

  void visit(const Operation& operation) {
    if (!differsByLane(operation)) return;
    for (const Register result : operation.results) {
      if (result) changed_ |= !std::exchange(code_.registers[result].isWide, true);
    }
    if (isFlow(operation.opcode)) {
      const uint32_t scope = code_.flows[operation.detail].scope.index;
      changed_ |= !diverges_[scope];
      diverges_[scope] = true;
    }
  }

  Code& code_;
  std::vector<Lifetime> lifetimes_;
  std::vector<bool> diverges_;
  std::vector<uint32_t> loopEnds_;  ///< 0 for a scope that is no loop.
  bool changed_ = true;
};

}  // namespace

void findWideRegisters(Code& code) {
  WidthAnalysis(code).run();
}

}  // namespace matiz::sim
