#include <utility>

#include <fmt/core.h>

#include "ir/validator.hpp"
#include "ir/walk.hpp"

namespace matiz::ir {
namespace {

/// A set of the ways in which control leaves a block.
using Exits = uint8_t;
constexpr Exits kFallsOff = 1 << 0;
constexpr Exits kYields = 1 << 1;
constexpr Exits kBreaks = 1 << 2;
constexpr Exits kContinues = 1 << 3;
constexpr Exits kReturns = 1 << 4;

Exits exitOf(Op terminator) {
  switch (terminator) {
    case Op::Yield: return kYields;
    case Op::Break: return kBreaks;
    case Op::Continue: return kContinues;
    default: return kReturns;
  }
}

enum class Scope : uint8_t { Unseen, Open, Closed, Root, ReachedRoot };
enum class Progress : uint8_t { Unseen, Entered, Done };

class StructureChecker {
 public:
  explicit StructureChecker(const Module& module)
      : module_(module),
        scopes_(module.instructions.size()),
        isBlockSeen_(module.blocks.size()),
        progress_(module.functions.size()) {}

  Reached run() {
    checkInstructions(module_.root, {}, 0);
    walk(module_, module_.root, [&](ValueId id) {
      if (scopes_[id.index] == Scope::Open) scopes_[id.index] = Scope::Root;
    });
    for (const EntryPoint& entry : module_.entryPoints) checkEntryPoint(entry);
    reachThroughRoot();
    return std::move(reached_);
  }

 private:
  void require(bool condition, ValueId culprit, std::string_view reason) const {
    if (!condition) refuse(module_, culprit, reason);
  }

  void reach(ValueId id) {
    if (scopes_[id.index] != Scope::Root) return;
    scopes_[id.index] = Scope::ReachedRoot;
    reached_.rootValues.push_back(id);
  }

  /// Adds what the reached values of the root block are made of.
  void reachThroughRoot() {
    size_t next = 0;
    while (next < reached_.rootValues.size()) {
      const Instruction& instruction = module_[reached_.rootValues[next++]];
      for (const ValueId operand : instruction.operands) reach(operand);
      for (const BlockId block : instruction.blocks) {
        for (const ValueId id : module_[block].instructions) reached_.rootValues.push_back(id);
      }
    }
  }

  void use(ValueId operand, ValueId user) {
    require(module_.instructions.contains(operand), user, "an operand does not exist");
    if (const Instruction& value = module_[operand]; value.op == Op::Constant) {
      return require(module_.types.contains(value.type), user, "a type does not exist");
    }
    const Scope scope = scopes_[operand.index];
    require(scope != Scope::Unseen && scope != Scope::Closed, user, "an operand is not in scope");
    reach(operand);
  }

  void checkEntryPoint(const EntryPoint& entry) {
    require(module_.functions.contains(entry.function), {}, "an entry point has no function");
    for (const std::vector<GlobalId>* list : {&entry.inputs, &entry.outputs}) {
      for (const GlobalId global : *list) {
        require(module_.globals.contains(global), {}, "an input or output does not exist");
        use(module_[global].value, {});
      }
    }
    if (entry.stage == Stage::Compute) {
      for (const ValueId side : entry.workgroupSize) use(side, {});
    }
    checkFunction(entry.function, {});
  }

  void checkFunction(FunctionId id, ValueId call) {
    require(progress_[id.index] != Progress::Entered, call, "a function calls itself");
    if (std::exchange(progress_[id.index], Progress::Done) == Progress::Done) return;
    const Function& function = module_[id];
    require(module_.types.contains(function.result), call, "a type does not exist");
    for (const ValueId parameter : function.parameters) {
      checkNew(parameter, call);
      require(module_[parameter].op == Op::Parameter, parameter, "this is no Parameter");
      scopes_[parameter.index] = Scope::Open;
    }
    calls_.clear();
    if ((checkBlock(function.body, call, kReturns) & kFallsOff) != 0 && function.result != kVoid) {
      const std::vector<ValueId>& body = module_[function.body].instructions;
      refuse(module_, body.empty() ? call : body.back(),
             fmt::format("'{}' can reach its end without a result", function.name));
    }
    close(function.parameters);

    progress_[id.index] = Progress::Entered;
    for (const ValueId inner : std::exchange(calls_, {})) {
      checkFunction(module_[inner].callee(), inner);
    }
    progress_[id.index] = Progress::Done;
    reached_.functions.push_back(id);
  }

  void close(const std::vector<ValueId>& values) {
    for (const ValueId id : values) scopes_[id.index] = Scope::Closed;
  }

  Exits checkBlock(BlockId block, ValueId owner, Exits allowed) {
    const Exits exits = checkInstructions(block, owner, allowed);
    close(module_[block].instructions);
    return exits;
  }

  /// Leaves what the block declares in scope.
  Exits checkInstructions(BlockId block, ValueId owner, Exits allowed) {
    require(module_.blocks.contains(block), owner, "a block does not exist");
    require(!isBlockSeen_[block.index], owner, "a block is in two places");
    isBlockSeen_[block.index] = true;
    for (const ValueId label : module_[block].labels) use(label, owner);

    const std::vector<ValueId>& list = module_[block].instructions;
    Exits exits = kFallsOff;
    for (const ValueId id : list) {
      checkNew(id, owner);
      const Instruction& instruction = module_[id];
      checkPlace(id, instruction, block);
      for (const ValueId operand : instruction.operands) use(operand, id);
      Exits own = kFallsOff;
      if (has(instruction.op, kControl)) {
        own = checkControl(id, instruction, allowed & ~kYields);
      } else if (has(instruction.op, kTerminator)) {
        own = exitOf(instruction.op);
        require(id == list.back(), id, "a terminator is not the last of its block");
        require((own & allowed) != 0, id, "this jump is not allowed here");
      }
      if ((exits & kFallsOff) != 0) exits = (exits & ~kFallsOff) | own;
      scopes_[id.index] = Scope::Open;
    }
    return exits;
  }

  void checkNew(ValueId id, ValueId owner) const {
    require(module_.instructions.contains(id), owner, "an instruction does not exist");
    require(scopes_[id.index] == Scope::Unseen, id, "an instruction is in two places");
    require(module_.types.contains(module_[id].type), id, "a type does not exist");
  }

  void checkPlace(ValueId id, const Instruction& instruction, BlockId block) {
    require(instruction.blocks.empty() || has(instruction.op, kControl), id,
            "only If, Switch and Loop have blocks");
    switch (instruction.op) {
      case Op::Constant:
      case Op::Parameter: refuse(module_, id, "constants and parameters sit in no block");
      case Op::Global:
        require(module_.globals.contains(instruction.global()) &&
                    module_[instruction.global()].value == id &&
                    module_.types.contains(module_[instruction.global()].type),
                id, "the global does not exist");
        [[fallthrough]];
      case Op::Override:
        return require(block == module_.root, id, "this belongs in the root block");
      case Op::Call:
        require(module_.functions.contains(instruction.callee()), id, "the callee does not exist");
        return calls_.push_back(id);
      default: return;
    }
  }

  Exits checkControl(ValueId id, const Instruction& instruction, Exits allowed) {
    if (instruction.op == Op::Loop) return checkLoop(id, instruction, allowed);
    if (instruction.op == Op::Switch) return checkSwitch(id, instruction, allowed);
    require(instruction.blocks.size() == 2, id, "an If has two blocks");
    Exits exits = 0;
    for (const BlockId arm : instruction.blocks) {
      if (instruction.type == kVoid) {
        exits |= checkBlock(arm, id, allowed);
      } else {
        require((checkBlock(arm, id, kYields) & kFallsOff) == 0, id,
                "an If with a result ends both blocks with Yield");
        exits = kFallsOff;
      }
    }
    return exits;
  }

  Exits checkSwitch(ValueId id, const Instruction& instruction, Exits allowed) {
    Exits exits = 0;
    size_t defaults = 0;
    for (const BlockId block : instruction.blocks) {
      exits |= checkBlock(block, id, allowed | kBreaks);
      defaults += module_[block].isDefault ? 1 : 0;
    }
    require(defaults == 1, id, "a Switch has exactly one default");
    return (exits & ~kBreaks) | ((exits & kBreaks) != 0 ? kFallsOff : 0);
  }

  Exits checkLoop(ValueId id, const Instruction& instruction, Exits allowed) {
    require(instruction.blocks.size() == 4, id, "a Loop has four blocks");
    checkInstructions(instruction.blocks[kSetup], id, 0);
    const std::vector<ValueId>& setup = module_[instruction.blocks[kSetup]].instructions;
    for (const ValueId step : setup) {
      require(!has(module_[step].op, kControl) || module_[step].type != kVoid, step,
              "a Loop's setup has no control flow but Ifs with results");
    }
    Exits exits = checkBlock(instruction.blocks[kTest], id, kYields);
    exits |= checkBlock(instruction.blocks[kBody], id, allowed | kBreaks | kContinues);
    exits |= checkBlock(instruction.blocks[kStep], id, kYields);
    close(setup);
    return (exits & kReturns) | ((exits & (kYields | kBreaks)) != 0 ? kFallsOff : 0);
  }

  const Module& module_;
  std::vector<Scope> scopes_;
  std::vector<bool> isBlockSeen_;
  std::vector<Progress> progress_;
  std::vector<ValueId> calls_;  ///< Of the function being checked.
  Reached reached_;
};

}  // namespace

Reached validateStructure(const Module& module) {
  return StructureChecker(module).run();
}

}  // namespace matiz::ir
