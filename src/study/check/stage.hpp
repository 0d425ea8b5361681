#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/data_flow.hpp"
#include "analysis/frequency.hpp"
#include "analysis/slice.hpp"
#include "sim/counts.hpp"
#include "study/nested_work.hpp"

namespace matiz::study::check {

/// A draw or a dispatch.
struct Call {
  const frame::RenderPipeline* pipeline = nullptr;  ///< Null for a dispatch.
  const std::vector<frame::Binding>* bindings = nullptr;
  const sim::WorkCounts* work = nullptr;
};

/// False for the C++ of Matiz's own materials, which a user cannot change.
bool isUsersFile(std::string_view name);

/// One shader in one pass: what it did, and the analyses that the rules share.
class Stage {
 public:
  Stage(const sim::ShaderCounts& counts, std::vector<Call> calls);

  bool is(ir::Stage stage) const { return entry.stage == stage; }
  bool isGlsl() const { return module.coordinates == ir::Coordinates::Gl; }
  const sim::InstructionCounts& ran(ir::ValueId id) const { return counts.instructions[id.index]; }
  /// The first of `instructions` that ran speaks for them all.
  sim::InstructionCounts ran(std::span<const ir::ValueId> instructions) const;

  /// The user's text for it, on one line, cut short and in quotes.
  std::string quote(ir::ValueId id) const;
  std::optional<Location> locate(ir::ValueId id) const;
  /// 0 where it has no place.
  uint32_t lineOf(ir::ValueId id) const { return locate(id).value_or(Location{}).line; }

  /// The instructions and globals that decide `id`'s operands and result, and whether it runs.
  analysis::Slice sliceBehind(ir::ValueId id) const;
  /// The globals that a handle or a pointer may stand for.
  std::vector<ir::GlobalId> resourcesOf(ir::ValueId operand);

  // Each is made when it is first needed.
  const analysis::Frequencies& frequencies();
  const analysis::DataFlow& flow();

  const sim::ShaderCounts& counts;
  const ir::Module& module;
  const ir::EntryPoint& entry;
  const bool hasSource;           ///< That the user wrote.
  const std::vector<Call> calls;  ///< Those that run it.
  sim::WorkCounts work;           ///< Of those calls, over all their stages.
  const analysis::Slice live;
  std::vector<ir::ValueId> instructions;  ///< The live ones, callees first.
  NestedWork nested;

 private:
  std::optional<analysis::Frequencies> frequencies_;
  std::optional<analysis::DataFlow> flow_;
};

}  // namespace matiz::study::check
