#include <algorithm>
#include <unordered_set>

#include "ir/typing.hpp"
#include "ir/validator.hpp"
#include "ir/walk.hpp"

namespace matiz::ir {
namespace {

using TypeFlags = SmallVector<bool, 256>;

/// For each type, whether an abstract kind is in it. A type's parts have lower ids than it has.
TypeFlags findAbstractTypes(const Module& module) {
  TypeFlags isAbstract;
  const auto isAbstractPart = [&](TypeId part) -> bool {
    if (part.index >= isAbstract.size()) refuse(module, {}, "a part of a type does not exist");
    return isAbstract[part.index];
  };
  for (uint32_t index = 0; index < module.types.size(); ++index) {
    const Type& type = module[TypeId{index}];
    bool found = type.scalar == ScalarKind::AbstractInt || type.scalar == ScalarKind::AbstractFloat;
    if (type.element) found = isAbstractPart(type.element);
    for (const Member& member : type.members) found = isAbstractPart(member.type) || found;
    isAbstract.push_back(found);
  }
  return isAbstract;
}

bool isIndex(TypeId type) {
  return type == kInt || type == kUint;
}

/// 0 for what Bitcast does not take.
uint32_t bitsIn(const Type& type) {
  if (!type.isScalarOrVector() || type.scalar == ScalarKind::Bool) return 0;
  return type.width * (type.scalar == ScalarKind::Half ? 16 : 32);
}

bool fits(Swizzle swizzle, const Type& vector, TypeId selected) {
  if (vector.kind != TypeKind::Vector || swizzle.empty() || swizzle.size() > 4) return false;
  for (uint32_t i = 0; i < swizzle.size(); ++i) {
    if (swizzle[i] >= vector.width) return false;
  }
  return selected == vectorType(vector.scalar, swizzle.size());
}

class TypeChecker {
 public:
  explicit TypeChecker(const Module& module)
      : module_(module), isAbstract_(findAbstractTypes(module)) {}

  void checkRootValue(ValueId id) {
    check(id);
    const Op op = module_[id].op;
    require(has(op, kPure) || op == Op::If || op == Op::Yield, "the root block only computes");
  }

  void checkFunction(const Function& function) {
    result_ = function.result;
    for (const ValueId parameter : function.parameters) check(parameter);
    walk(module_, function.body, [&](ValueId id) { check(id); });
  }

 private:
  void require(bool condition, std::string_view reason) const {
    if (!condition) refuse(module_, current_, reason);
  }

  const Type& operand(size_t i) const { return module_[operands_[i]]; }
  bool takes(TypeId type) const { return operands_.size() == 1 && operands_[0] == type; }
  bool mayStartAs(TypeId type) const { return operands_.empty() || takes(type); }
  void requireOperands(size_t count) const {
    require(operands_.size() == count, "wrong number of operands");
  }

  void check(ValueId id) {
    current_ = id;
    const Instruction& instruction = module_[id];
    bool isAbstract = isAbstract_[instruction.type.index];
    operands_.clear();
    for (const ValueId value : instruction.operands) {
      operands_.push_back(module_[value].type);
      require(operands_.back() != kVoid, "an operand has no value");
      isAbstract = isAbstract || isAbstract_[operands_.back().index];
    }
    require(!isAbstract, "an abstract type is left");

    if (has(instruction.op, kTexture)) {
      const std::string_view fault = textureCallFault(module_, instruction);
      return require(fault.empty(), fault);
    }
    if (!info(instruction.op).signature.empty()) return checkByTable(instruction);
    if (checkDeclaration(instruction) || checkMemory(instruction) || checkShape(instruction) ||
        checkControl(instruction)) {
      return;
    }
    checkByTable(instruction);
    if (has(instruction.op, kAtomic) && has(instruction.op, kWrites)) requireWritable();
  }

  void checkByTable(const Instruction& instruction) const {
    const TypeId type = resultType(module_.types, instruction.op, operands_);
    require(static_cast<bool>(type), "the operation does not take these operands");
    require(type == instruction.type, "wrong result type");
  }

  bool checkDeclaration(const Instruction& instruction) const {
    const Type& type = module_[instruction.type];
    switch (instruction.op) {
      case Op::Parameter: require(instruction.type != kVoid, "a parameter has no type"); break;
      case Op::Let: require(takes(instruction.type), "a Let has the type of its value"); break;
      case Op::Global: checkGlobal(instruction); break;
      case Op::Override:
        require(type.kind == TypeKind::Scalar, "an Override is a scalar");
        require(mayStartAs(instruction.type), "wrong type of initial value");
        break;
      case Op::Variable:
        require(type.kind == TypeKind::Pointer && type.space == AddressSpace::Function,
                "a Variable is a pointer into the Function space");
        require(mayStartAs(type.element), "wrong type of initial value");
        break;
      default: return false;
    }
    return true;
  }

  void checkGlobal(const Instruction& instruction) const {
    const Global& global = module_[instruction.global()];
    const Type& type = module_[instruction.type];
    const bool isHandle = global.space == AddressSpace::Handle;
    require(global.space != AddressSpace::Function && module_[global.type].isHandle() == isHandle,
            "the global is in the wrong address space");
    require(isHandle ? instruction.type == global.type
                     : type.space == global.space && type.element == global.type,
            "wrong result type");
    require(mayStartAs(global.type), "wrong type of initial value");
  }

  void requireWritable() const {
    require(operand(0).kind == TypeKind::Pointer && operand(0).access != Access::Read,
            "this writes through something that is no writable pointer");
  }

  bool checkMemory(const Instruction& instruction) const {
    switch (instruction.op) {
      case Op::Load:
        requireOperands(1);
        require(operand(0).kind == TypeKind::Pointer && operand(0).access != Access::Write,
                "this reads through something that is no readable pointer");
        require(instruction.type == operand(0).element, "wrong result type");
        break;
      case Op::Store: {
        requireOperands(2);
        requireWritable();
        const Swizzle swizzle = instruction.swizzle();
        const TypeId pointee = operand(0).element;
        require(swizzle.empty()
                    ? operands_[1] == pointee
                    : fits(swizzle, module_[pointee], operands_[1]) && !swizzle.repeats(),
                "the value does not fit where it is stored");
        require(instruction.type == kVoid, "wrong result type");
        break;
      }
      case Op::Member:
        requireOperands(1);
        require(instruction.immediate < whole().members.size(), "there is no such member");
        requirePart(instruction, whole().members[instruction.immediate].type);
        break;
      case Op::Index:
        requireOperands(2);
        require(whole().kind == TypeKind::Array || whole().count != 0, "this cannot be indexed");
        require(isIndex(operands_[1]), "an index is an int or a uint");
        requirePart(instruction, whole().element);
        break;
      default: return false;
    }
    return true;
  }

  /// What Member or Index takes a part of.
  const Type& whole() const {
    return operand(0).kind == TypeKind::Pointer ? module_[operand(0).element] : operand(0);
  }

  void requirePart(const Instruction& instruction, TypeId part) const {
    const Type& base = operand(0);
    const Type& type = module_[instruction.type];
    require(base.kind == TypeKind::Pointer ? type.kind == base.kind && type.space == base.space &&
                                                 type.access == base.access && type.element == part
                                           : instruction.type == part,
            "wrong result type");
  }

  bool checkShape(const Instruction& instruction) const {
    const Type& type = module_[instruction.type];
    switch (instruction.op) {
      case Op::Construct: require(constructs(type), "the parts do not make up the type"); break;
      case Op::Swizzle:
        requireOperands(1);
        require(fits(instruction.swizzle(), operand(0), instruction.type),
                "the swizzle does not fit");
        break;
      case Op::Convert:
        requireOperands(1);
        require(type.width != 0 && type.kind == operand(0).kind && type.width == operand(0).width &&
                    type.count == operand(0).count,
                "a conversion keeps the shape");
        break;
      case Op::Bitcast:
        requireOperands(1);
        require(bitsIn(type) != 0 && bitsIn(type) == bitsIn(operand(0)),
                "a bitcast keeps the number of bits");
        break;
      default: return false;
    }
    return true;
  }

  bool areAll(size_t count, TypeId type) const {
    return count != 0 && operands_.size() == count &&
           std::ranges::all_of(operands_, [&](TypeId part) { return part == type; });
  }

  bool constructs(const Type& type) const {
    switch (type.kind) {
      case TypeKind::Struct:
        return std::ranges::equal(operands_, type.members, {}, {}, &Member::type);
      case TypeKind::Array: return areAll(type.count, type.element);
      case TypeKind::Matrix:
        return areAll(type.count, type.element) ||
               areAll(size_t{type.count} * type.width, scalarType(type.scalar));
      case TypeKind::Vector: {
        uint32_t width = 0;
        for (const TypeId id : operands_) {
          const Type& part = module_[id];
          if (!part.isScalarOrVector() || part.scalar != type.scalar) return false;
          width += part.width;
        }
        return width == 1 || width == type.width;
      }
      default: return false;
    }
  }

  bool checkControl(const Instruction& instruction) const {
    switch (instruction.op) {
      case Op::Call: checkCall(instruction); return true;
      case Op::If:
        require(takes(kBool), "a condition is one bool");
        requireYields(instruction, instruction.type);
        return true;
      case Op::Switch: checkSwitch(instruction); break;
      case Op::Loop:
        requireOperands(0);
        requireYields(instruction, kBool);
        break;
      case Op::Return:
        require(result_ == kVoid ? operands_.empty() : takes(result_),
                "this is not what the function returns");
        break;
      case Op::Yield: break;  // Checked with the If or Loop that it leaves.
      case Op::Break:
      case Op::Continue:
      case Op::Discard: requireOperands(0); break;
      default: return false;
    }
    require(instruction.type == kVoid, "wrong result type");
    return true;
  }

  void checkCall(const Instruction& call) const {
    const Function& callee = module_[call.callee()];
    const auto typeOf = [&](ValueId parameter) { return module_[parameter].type; };
    require(std::ranges::equal(operands_, callee.parameters, {}, {}, typeOf),
            "the arguments do not match the parameters");
    require(call.type == callee.result, "wrong result type");
  }

  void checkSwitch(const Instruction& instruction) const {
    require(takes(kInt) || takes(kUint), "a selector is an int or a uint");
    std::unordered_set<ValueId> seen;
    for (const BlockId block : instruction.blocks) {
      require(module_[block].isDefault || !module_[block].labels.empty(), "a case has no label");
      for (const ValueId label : module_[block].labels) {
        require(module_[label].op == Op::Constant && takes(module_[label].type),
                "a label is a constant of the selector's type");
        require(seen.insert(label).second, "a label comes twice");
      }
    }
  }

  void requireYields(const Instruction& owner, TypeId type) const {
    for (const BlockId block : owner.blocks) {
      const std::vector<ValueId>& list = module_[block].instructions;
      if (list.empty() || module_[list.back()].op != Op::Yield) continue;
      const Operands& values = module_[list.back()].operands;
      if (values.size() != 1 || module_[values[0]].type != type) {
        refuse(module_, list.back(), "this yields the wrong type");
      }
    }
  }

  const Module& module_;
  TypeFlags isAbstract_;
  TypeId result_ = kVoid;  ///< Of the function being checked.
  ValueId current_;
  SmallVector<TypeId, 8> operands_;  ///< Of `current_`.
};

}  // namespace

void validateTypes(const Module& module, const Reached& reached) {
  TypeChecker checker(module);
  for (const ValueId id : reached.rootValues) checker.checkRootValue(id);
  for (const FunctionId function : reached.functions) checker.checkFunction(module[function]);
}

}  // namespace matiz::ir
