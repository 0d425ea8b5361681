#include "glsl/write/legalize_operations.hpp"

#include <algorithm>

#include "emit/bounds.hpp"
#include "emit/half_bits.hpp"
#include "glsl/write/limits.hpp"
#include "glsl/write/qualifiers.hpp"
#include "glsl/write/ranges.hpp"
#include "ir/rewrite.hpp"
#include "ir/walk.hpp"

namespace matiz::glsl::writing {
namespace {

using namespace ir;

class OperationLegalizer {
 public:
  OperationLegalizer(Module& module, Helpers& helpers)
      : module_(module), helpers_(helpers), folder_(module), ranges_(module, folder_) {}

  void run() {
    const std::vector<FunctionId> functions = reachableFunctions(module_);
    rewrite(module_, module_.root, [&](const Builder& builder, ValueId id) {
      const ValueId replacement = legalizeInRoot(builder, id);
      if (replacement != id) rootReplacements_[id] = replacement;
      return replacement;
    });
    isInRoot_ = false;
    for (const FunctionId function : functions) {
      if (module_.definesEdgeCases) ranges_.findCounters(module_[function].body);
      rewrite(module_, module_[function].body, [&](const Builder& builder, ValueId id) {
        if (!rootReplacements_.empty()) followRoot(module_[id]);
        return legalize(builder, id);
      });
    }
  }

 private:
  void followRoot(Instruction& instruction) const {
    for (ValueId& operand : instruction.operands) {
      const auto found = rootReplacements_.find(operand);
      if (found != rootReplacements_.end()) operand = found->second;
    }
  }

  ValueId legalizeInRoot(const Builder& builder, ValueId id) {
    const Op op = module_[id].op;
    const TypeKind kind = module_.typeOf(id).kind;
    const bool isBranch = op == Op::If && (kind == TypeKind::Struct || kind == TypeKind::Array);
    if (isBranch || (has(op, kPure) && !isFoldedByCompilers(op))) {
      if (const Evaluation* known = folder_.fold(id)) return module_.constant(known->value);
    }
    return legalize(builder, id);
  }

  ValueId legalize(const Builder& b, ValueId id) {
    Instruction& instruction = module_[id];
    const Operands& operands = instruction.operands;
    const Type& type = module_[instruction.type];
    switch (instruction.op) {
      case Op::Let: return type.kind == TypeKind::Pointer ? operands[0] : b.keep(id);
      case Op::Load: return load(b, id);
      case Op::Index: return index(b, id);
      case Op::Convert: return convert(b, id);
      case Op::Bitcast: return bitcast(b, id);
      case Op::Divide:
      case Op::Remainder: return divide(b, id);
      case Op::ShiftLeft:
      case Op::ShiftRight: return shift(b, id);
      case Op::Clamp: return clamp(b, id);
      case Op::Dot: return isFloat(type.scalar) ? b.keep(id) : integerDot(b, operands);
      case Op::Any:
      case Op::All: return module_[operands[0]].type == kBool ? operands[0] : b.keep(id);
      case Op::Abs: return type.scalar == ScalarKind::Uint ? operands[0] : b.keep(id);
      case Op::Saturate:
        return b.op(Op::Clamp,
                    {operands[0], b.zero(instruction.type), b.number(instruction.type, 1)});
      case Op::Fma:
        return b.op(Op::Add, {b.op(Op::Multiply, {operands[0], operands[1]}), operands[2]});
      case Op::UnpackHalf2x16: return widened(b, b.keep(id));
      case Op::DdxFine:
      case Op::DdxCoarse: return b.op(Op::Ddx, operands);
      case Op::DdyFine:
      case Op::DdyCoarse: return b.op(Op::Ddy, operands);
      case Op::FwidthFine:
      case Op::FwidthCoarse: return b.op(Op::Fwidth, operands);
      default: return needsHelper(instruction) ? helper(b, id) : b.keep(id);
    }
  }

  bool needsHelper(const Instruction& instruction) {
    const Operands& operands = instruction.operands;
    const Type& type = module_[instruction.type];
    const OpInfo& row = info(instruction.op);
    switch (instruction.op) {
      case Op::And:
      case Op::Or: return type.scalar == ScalarKind::Bool && type.width > 1;
      case Op::Select: return !isFloat(type.scalar) && module_[operands[2]].type != kBool;
      case Op::Smoothstep:
        return !emit::areInOrder(folder_, module_, operands[0], operands[1], false);
      default:
        if (has(row.op, kAtomic)) throw lacks(module_, instruction.span, "atomics");
        return !row.signature.empty() && row.symbol.empty() &&
               (row.glsl.empty() || has(row.op, kGlslDesktop));
    }
  }

  ValueId helper(const Builder& b, ValueId id) {
    const Evaluation* known = folder_.fold(id);
    return known != nullptr ? module_.constant(known->value) : helpers_.call(b, module_[id]);
  }

  /// An expression has its operands' precision, which only a declaration can raise.
  ValueId widened(const Builder& b, ValueId value) const {
    if (!module_.definesEdgeCases || isInRoot_) return value;
    const ValueId wide = b.let("wide", value);
    module_[wide].precision = Precision::High;
    return wide;
  }

  ValueId load(const Builder& b, ValueId id) const {
    const ValueId pointer = module_[id].operands[0];
    if (module_[pointer].op != Op::Global) return b.keep(id);
    const Global& global = module_[module_[pointer].global()];
    if (global.io.builtin == BuiltinValue::VertexIndex ||
        global.io.builtin == BuiltinValue::InstanceIndex) {
      return b.convert(ScalarKind::Uint,
                       b.append({.op = Op::Load, .type = kInt, .operands = {pointer}}));
    }
    if (!isBlock(module_, global)) return b.keep(id);
    // A block is no value, but its members are.
    std::vector<ValueId> members(module_[global.type].members.size());
    for (uint32_t i = 0; i < members.size(); ++i) members[i] = b.load(b.member(pointer, i));
    return b.construct(global.type, members);
  }

  ValueId index(const Builder& b, ValueId id) {
    if (!module_.definesEdgeCases) return b.keep(id);
    const Type& base = module_.typeOf(module_[id].operands[0]);
    const int64_t last = (base.kind == TypeKind::Pointer ? module_[base.element] : base).count - 1;
    ValueId& position = module_[id].operands[1];
    const TypeId type = module_[position].type;
    const Ranges::Range range = ranges_.of(position);
    const auto number = [&](int64_t value) { return b.number(type, static_cast<double>(value)); };
    if (range.isWithin(0, last)) return b.keep(id);
    if (range.low == range.high) {
      position = number(std::clamp<int64_t>(range.low, 0, last));
    } else if (range.low >= 0) {
      position = b.op(Op::Min, {position, number(last)});
    } else {
      position = b.op(Op::Clamp, {position, number(0), number(last)});
    }
    return b.keep(id);
  }

  ValueId convert(const Builder& b, ValueId id) {
    const ValueId operand = module_[id].operands[0];
    const ScalarKind from = module_.typeOf(operand).scalar;
    const ScalarKind to = module_.typeOf(id).scalar;
    if (from == ScalarKind::Half && to == ScalarKind::Float) return widened(b, b.keep(id));
    if (isFloat(from) && isInteger(to) && module_.definesEdgeCases) return helper(b, id);
    // Sizes and indices are uints in the IR, and ints at both ends.
    if (isInteger(from) && isInteger(to) && module_[operand].op == Op::Convert) {
      const ValueId original = module_[operand].operands[0];
      if (module_[original].type == module_[id].type) return original;
    }
    return b.keep(id);
  }

  ValueId bitcast(const Builder& b, ValueId id) {
    const ValueId operand = module_[id].operands[0];
    const Type& from = module_.typeOf(operand);
    const Type& to = module_.typeOf(id);
    if (module_[operand].type == module_[id].type) return operand;
    const bool hasHalves = from.scalar == ScalarKind::Half || to.scalar == ScalarKind::Half;
    return hasHalves ? emit::bitcastHalves(b, module_[id].type, operand)
                     : emit::reinterpret(b, to.scalar, operand);
  }

  ValueId divide(const Builder& b, ValueId id) {
    Instruction& instruction = module_[id];
    const bool isRemainder = instruction.op == Op::Remainder;
    const ScalarKind kind = module_[instruction.type].scalar;
    if (isFloat(kind)) return isRemainder ? helper(b, id) : b.keep(id);
    if (!module_.definesEdgeCases) return b.keep(id);

    ValueId& divisor = instruction.operands[1];
    const Ranges::Range left = ranges_.of(instruction.operands[0]);
    const Ranges::Range right = ranges_.of(divisor);
    const bool isSafe =
        isRemainder ? left.low >= 0 && right.low > 0 : !right.contains(0) && !right.contains(-1);
    if (isSafe) return b.keep(id);
    if (kind == ScalarKind::Int) return helper(b, id);
    divisor = b.op(Op::Max, {divisor, b.number(instruction.type, 1)});
    return b.keep(id);
  }

  ValueId shift(const Builder& b, ValueId id) {
    ValueId& amount = module_[id].operands[1];
    if (module_.definesEdgeCases && !ranges_.of(amount).isWithin(0, 31)) {
      amount = b.op(Op::And, {amount, b.number(module_[amount].type, 31)});
    }
    return b.keep(id);
  }

  ValueId clamp(const Builder& b, ValueId id) {
    const Operands& operands = module_[id].operands;
    if (!module_.definesEdgeCases ||
        emit::areInOrder(folder_, module_, operands[1], operands[2], true)) {
      return b.keep(id);
    }
    return b.op(Op::Min, {b.op(Op::Max, {operands[0], operands[1]}), operands[2]});
  }

  ValueId integerDot(const Builder& b, const Operands& operands) const {
    const ValueId products = b.op(Op::Multiply, operands);
    ValueId sum = b.component(products, 0);
    for (uint32_t i = 1; i < module_.typeOf(products).width; ++i) {
      sum = b.op(Op::Add, {sum, b.component(products, i)});
    }
    return sum;
  }

  Module& module_;
  Helpers& helpers_;
  Folder folder_;
  Ranges ranges_;
  ValueMap rootReplacements_;
  bool isInRoot_ = true;
};

}  // namespace

void legalizeOperations(Module& module, Helpers& helpers) {
  OperationLegalizer(module, helpers).run();
}

}  // namespace matiz::glsl::writing
