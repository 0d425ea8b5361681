#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "ir/function_queue.hpp"
#include "ir/texture_call.hpp"
#include "ir/validator.hpp"

namespace matiz::ir {
namespace {

struct BuiltinUse {
  BuiltinValue builtin;
  Stage stage;
  AddressSpace space;
  TypeId type;

  bool operator==(const BuiltinUse&) const = default;
};

constexpr TypeId kUvec3 = vectorType(ScalarKind::Uint, 3);

constexpr BuiltinUse kBuiltinUses[] = {
    {BuiltinValue::VertexIndex, Stage::Vertex, AddressSpace::Input, kUint},
    {BuiltinValue::InstanceIndex, Stage::Vertex, AddressSpace::Input, kUint},
    {BuiltinValue::Position, Stage::Vertex, AddressSpace::Output, kVec4},
    {BuiltinValue::PointSize, Stage::Vertex, AddressSpace::Output, kFloat},
    {BuiltinValue::FragCoord, Stage::Fragment, AddressSpace::Input, kVec4},
    {BuiltinValue::FrontFacing, Stage::Fragment, AddressSpace::Input, kBool},
    {BuiltinValue::PointCoord, Stage::Fragment, AddressSpace::Input, kVec2},
    {BuiltinValue::SampleIndex, Stage::Fragment, AddressSpace::Input, kUint},
    {BuiltinValue::SampleMask, Stage::Fragment, AddressSpace::Input, kUint},
    {BuiltinValue::SampleMask, Stage::Fragment, AddressSpace::Output, kUint},
    {BuiltinValue::FragDepth, Stage::Fragment, AddressSpace::Output, kFloat},
    {BuiltinValue::LocalInvocationId, Stage::Compute, AddressSpace::Input, kUvec3},
    {BuiltinValue::LocalInvocationIndex, Stage::Compute, AddressSpace::Input, kUint},
    {BuiltinValue::GlobalInvocationId, Stage::Compute, AddressSpace::Input, kUvec3},
    {BuiltinValue::WorkgroupId, Stage::Compute, AddressSpace::Input, kUvec3},
    {BuiltinValue::NumWorkgroups, Stage::Compute, AddressSpace::Input, kUvec3},
};

constexpr std::string_view kOnlyInCompute = "this is for the compute stage only";

class StageChecker {
 public:
  StageChecker(const Module& module, const EntryPoint& entry) : module_(module), entry_(entry) {}

  void run() {
    const Function& function = module_[entry_.function];
    require(function.parameters.empty() && function.result == kVoid, {},
            "its function must take and return nothing");
    checkList(entry_.inputs, AddressSpace::Input);
    checkList(entry_.outputs, AddressSpace::Output);
    if (entry_.stage == Stage::Compute) {
      for (const ValueId side : entry_.workgroupSize) {
        require(module_[side].type == kInt || module_[side].type == kUint, side,
                "a workgroup size is an int or a uint");
      }
    }
    if (!hasAnythingForbidden()) return;
    walkInAnyOrder(module_, entry_.function, [&](ValueId id) { checkInstruction(id); });
  }

 private:
  void require(bool condition, ValueId culprit, std::string_view reason) const {
    if (!condition) fail(culprit, reason);
  }

  [[noreturn]] void fail(ValueId culprit, std::string_view reason) const {
    refuse(module_, culprit, fmt::format("entry point '{}': {}", entry_.name, reason));
  }

  void checkList(const std::vector<GlobalId>& list, AddressSpace space) {
    std::set<std::pair<BuiltinValue, uint32_t>> places;
    for (const GlobalId id : list) {
      const Global& global = module_[id];
      const BuiltinValue builtin = global.io.builtin;
      require(global.space == space, global.value, "this is in the wrong list");
      if (builtin == BuiltinValue::None) {
        require(module_[global.type].isScalarOrVector() && entry_.stage != Stage::Compute,
                global.value, "a location holds a scalar or vector of a vertex or fragment");
      } else {
        const BuiltinUse use{builtin, entry_.stage, space, global.type};
        require(std::ranges::count(kBuiltinUses, use) != 0, global.value,
                "the stage has no such built-in value of this type");
      }
      const uint32_t location = builtin == BuiltinValue::None ? global.io.location : 0;
      require(places.emplace(builtin, location).second, global.value, "this place is taken");
      listed_.insert(id);
    }
  }

  /// Why the stage may not run `instruction`, or nothing.
  std::string_view whyForbidden(const Instruction& instruction) const {
    if (entry_.stage != Stage::Fragment &&
        (has(instruction.op, kFragmentOnly) || hasImplicitLevel(instruction))) {
      return "this is for the fragment stage only";
    }
    return entry_.stage != Stage::Compute && has(instruction.op, kComputeOnly) ? kOnlyInCompute
                                                                               : "";
  }

  /// Why the stage may not use `global`, or nothing.
  std::string_view whyForbidden(GlobalId global) const {
    const AddressSpace space = module_[global].space;
    if (space == AddressSpace::Workgroup && entry_.stage != Stage::Compute) return kOnlyInCompute;
    const bool isIo = space == AddressSpace::Input || space == AddressSpace::Output;
    return isIo && !listed_.contains(global) ? "an input or output is not listed" : "";
  }

  /// Reached or not, which is quicker to tell.
  bool hasAnythingForbidden() const {
    for (const GlobalId id : module_.globals.ids()) {
      if (!whyForbidden(id).empty()) return true;
    }
    return std::ranges::any_of(module_.instructions, [&](const Instruction& instruction) {
      return !whyForbidden(instruction).empty();
    });
  }

  void checkInstruction(ValueId id) const {
    const auto refuseFor = [&](std::string_view reason) { require(reason.empty(), id, reason); };
    refuseFor(whyForbidden(module_[id]));
    for (const ValueId operand : module_[id].operands) {
      if (module_[operand].op == Op::Global) refuseFor(whyForbidden(module_[operand].global()));
    }
  }

  const Module& module_;
  const EntryPoint& entry_;
  std::set<GlobalId> listed_;
};

}  // namespace

void validateStages(const Module& module) {
  for (const EntryPoint& entry : module.entryPoints) StageChecker(module, entry).run();
}

}  // namespace matiz::ir
