// The validator dumps modules that are broken, so nothing here trusts an id.

#include "ir/dump.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

namespace matiz::ir {
namespace {

constexpr size_t kScalarsShown = 16;

std::string scalarText(ScalarKind kind, Scalar value) {
  if (kind == ScalarKind::Bool) return value.bits != 0 ? "true" : "false";
  if (kind == ScalarKind::Uint) return fmt::format("{}u", value.asInt());
  if (isInteger(kind)) return fmt::format("{}", value.asInt());
  std::string text = kind == ScalarKind::AbstractFloat
                         ? fmt::format("{}", value.asFloat())
                         : fmt::format("{}", static_cast<float>(value.asFloat()));
  if (text.find_first_of(".en") == std::string::npos) text += ".0";
  return kind == ScalarKind::Half ? text + "h" : text;
}

/// The kind of scalar number `index` of a flattened value.
ScalarKind kindAt(const Types& types, TypeId id, size_t index) {
  const Type& type = types[id];
  if (type.kind == TypeKind::Array) {
    return kindAt(types, type.element, index % std::max(types.scalarCount(type.element), 1U));
  }
  for (const Member& member : type.members) {
    const uint32_t count = types.scalarCount(member.type);
    if (index < count) return kindAt(types, member.type, index);
    index -= count;
  }
  return type.scalar;
}

std::string constantText(const Types& types, const Constant& constant) {
  std::string text;
  for (size_t i = 0; i < std::min(constant.scalars.size(), kScalarsShown); ++i) {
    text += (i == 0 ? "" : ", ") + scalarText(kindAt(types, constant.type, i), constant.scalars[i]);
  }
  if (constant.scalars.size() > kScalarsShown) text += ", ...";
  if (types[constant.type].kind == TypeKind::Scalar) return text;
  return fmt::format("{}({})", types.name(constant.type), text);
}

std::string placeText(const Global& global) {
  constexpr std::string_view kBuiltins[] = {"",
                                            "VertexIndex",
                                            "InstanceIndex",
                                            "Position",
                                            "PointSize",
                                            "FragCoord",
                                            "FrontFacing",
                                            "PointCoord",
                                            "FragDepth",
                                            "SampleIndex",
                                            "SampleMask",
                                            "LocalInvocationId",
                                            "LocalInvocationIndex",
                                            "GlobalInvocationId",
                                            "WorkgroupId",
                                            "NumWorkgroups"};
  static_assert(std::size(kBuiltins) == static_cast<size_t>(BuiltinValue::NumWorkgroups) + 1);
  switch (global.space) {
    case AddressSpace::Input:
    case AddressSpace::Output:
      if (global.io.builtin == BuiltinValue::None) {
        return fmt::format(" @location({})", global.io.location);
      }
      return fmt::format(" @{}", kBuiltins[static_cast<size_t>(global.io.builtin)]);
    case AddressSpace::Uniform:
    case AddressSpace::Storage:
    case AddressSpace::Handle:
      return fmt::format(
          " @binding({}, {}){}", global.binding.group, global.binding.binding,
          global.looseOffset ? fmt::format(" @offset({})", *global.looseOffset) : "");
    default: return "";
  }
}

class Dumper {
 public:
  Dumper(const Module& module, ValueId marked)
      : module_(module), marked_(marked), isPrinted_(module.blocks.size()) {}

  std::string run() {
    printBlock(module_.root, 0);
    for (const Function& function : module_.functions) printFunction(function);
    for (const EntryPoint& entry : module_.entryPoints) printEntryPoint(entry);
    return std::move(text_);
  }

 private:
  std::string typeName(TypeId id) const {
    return module_.types.contains(id) ? module_.types.name(id) : "?";
  }

  std::string functionName(FunctionId id) const {
    return module_.functions.contains(id) ? module_[id].name : "?";
  }

  std::string valueName(ValueId id) {
    if (!module_.instructions.contains(id)) return "?";
    const Instruction& value = module_[id];
    if (value.op == Op::Constant && module_.types.contains(value.type)) {
      return constantText(module_.types, *module_.asConstant(id));
    }
    const size_t number = numbers_.try_emplace(id, numbers_.size()).first->second;
    return fmt::format("%{}{}{}", number, value.name.empty() ? "" : ".", value.name);
  }

  /// With a space in front, unless there are none.
  std::string valueNames(const std::vector<ValueId>& ids) {
    std::string text;
    for (const ValueId id : ids) text += (text.empty() ? " " : ", ") + valueName(id);
    return text;
  }

  std::string immediateText(const Instruction& instruction) const {
    switch (instruction.op) {
      case Op::Call: return " " + functionName(instruction.callee());
      case Op::Member: return fmt::format(" .{}", instruction.immediate);
      case Op::Swizzle:
      case Op::Store: {
        const Swizzle swizzle = instruction.swizzle();
        return swizzle.empty() || swizzle.size() > 4 ? "" : " ." + swizzle.letters();
      }
      case Op::Global:
        if (!module_.globals.contains(instruction.global())) return " ?";
        return placeText(module_[instruction.global()]);
      default:
        return instruction.immediate == 0 ? "" : fmt::format(" #{:x}", instruction.immediate);
    }
  }

  std::string blockLabel(const Instruction& owner, size_t position) {
    constexpr std::string_view kLoopParts[] = {"setup", "test", "body", "step"};
    if (owner.op == Op::If) return position == kThen ? "then" : "else";
    if (owner.op == Op::Loop) return std::string(kLoopParts[position % std::size(kLoopParts)]);
    const Block& block = module_[owner.blocks[position]];
    return fmt::format("case{}{}", valueNames(block.labels), block.isDefault ? " default" : "");
  }

  void printLine(size_t depth, std::string_view line, bool isMarked = false) {
    text_.append(2 * depth, ' ').append(line).append(isMarked ? kDumpArrow : "").append("\n");
  }

  void printInstruction(ValueId id, size_t depth) {
    if (!module_.instructions.contains(id)) return printLine(depth, "?");
    const Instruction& instruction = module_[id];
    std::string line;
    if (instruction.type != kVoid) line = valueName(id) + ": " + typeName(instruction.type) + " = ";
    line.append(info(instruction.op).name).append(immediateText(instruction));
    printLine(depth, line + valueNames(instruction.operands), id == marked_);
    for (size_t i = 0; i < instruction.blocks.size(); ++i) {
      const BlockId block = instruction.blocks[i];
      if (!module_.blocks.contains(block)) continue;
      if (module_[block].instructions.empty() && instruction.op != Op::Switch) continue;
      printLine(depth, blockLabel(instruction, i) + ":");
      printBlock(block, depth + 1);
    }
  }

  void printBlock(BlockId block, size_t depth) {
    if (!module_.blocks.contains(block) || isPrinted_[block.index]) return printLine(depth, "?");
    isPrinted_[block.index] = true;
    for (const ValueId id : module_[block].instructions) printInstruction(id, depth);
  }

  void printFunction(const Function& function) {
    std::string parameters;
    for (const ValueId id : function.parameters) {
      parameters += (parameters.empty() ? "" : ", ") + valueName(id);
      if (module_.instructions.contains(id)) parameters += ": " + typeName(module_[id].type);
    }
    const std::string result = function.result == kVoid ? "" : " -> " + typeName(function.result);
    printLine(0, fmt::format("fn {}({}){}:", function.name, parameters, result),
              std::ranges::count(function.parameters, marked_) != 0);
    printBlock(function.body, 1);
  }

  void printEntryPoint(const EntryPoint& entry) {
    const auto list = [&](const std::vector<GlobalId>& globals) {
      std::vector<ValueId> values;
      values.reserve(globals.size());
      for (const GlobalId id : globals) {
        values.push_back(module_.globals.contains(id) ? module_[id].value : ValueId{});
      }
      return valueNames(values);
    };
    std::string line =
        fmt::format("{} {} = {}", stageName(entry.stage), entry.name, functionName(entry.function));
    if (!entry.inputs.empty()) line += ", in" + list(entry.inputs);
    if (!entry.outputs.empty()) line += ", out" + list(entry.outputs);
    if (entry.stage == Stage::Compute) {
      line += ", size" + valueNames({entry.workgroupSize.begin(), entry.workgroupSize.end()});
    }
    printLine(0, line);
  }

  const Module& module_;
  ValueId marked_;
  std::vector<bool> isPrinted_;
  std::unordered_map<ValueId, size_t> numbers_;
  std::string text_;
};

}  // namespace

std::string dump(const Module& module, ValueId marked) {
  return Dumper(module, marked).run();
}

}  // namespace matiz::ir
