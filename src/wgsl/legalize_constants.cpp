#include "wgsl/legalize_constants.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/hash_set.hpp"
#include "ir/evaluate.hpp"
#include "ir/rewrite.hpp"
#include "ir/rewrite_where.hpp"
#include "ir/walk.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;

/// A larger constant is declared once, and not spelled out wherever it is used.
constexpr size_t kMaxInlineScalars = 16;

/// Whether a constant expression is worth keeping as written, and naga can compute it.
bool isKeptAsWritten(const Module& module, const Instruction& instruction) {
  const auto isPlain = [&](ValueId id) { return module.typeOf(id).isScalarOrVector(); };
  const auto isScalar = [&](ValueId id) { return module.typeOf(id).kind == TypeKind::Scalar; };
  const Operands& operands = instruction.operands;
  switch (instruction.op) {
    case Op::Let: return true;
    case Op::Construct:
      return !std::ranges::all_of(operands, [&](ValueId id) { return module.asConstant(id); });
    case Op::Convert: return isScalar(operands[0]) && module.asConstant(operands[0]) == nullptr;
    case Op::Negate: return module.asConstant(operands[0]) == nullptr;
    case Op::Swizzle: return module[operands[0]].op == Op::Let;
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide: return std::ranges::all_of(operands, isPlain);
    case Op::Radians:
    case Op::Sin:
    case Op::Cos:
    case Op::Tan:
    case Op::Sqrt:
    case Op::Abs:
    case Op::Min:
    case Op::Max: return isScalar(operands[0]);
    default: return false;
  }
}

/// An integer's bits, read as a double, are NaN only if it is negative.
bool isFinite(const Types& types, TypeId type, std::span<const Scalar> scalars) {
  const auto finite = [](Scalar scalar) { return std::isfinite(scalar.asFloat()); };
  if (std::ranges::all_of(scalars, finite)) return true;
  const Type& shape = types[type];
  if (shape.kind != TypeKind::Array && shape.kind != TypeKind::Struct)
    return !isFloat(shape.scalar);
  for (size_t i = 0; !scalars.empty(); ++i) {
    const TypeId part = shape.kind == TypeKind::Array ? shape.element : shape.members[i].type;
    const uint32_t count = types.scalarCount(part);
    if (!isFinite(types, part, scalars.first(count))) return false;
    scalars = scalars.subspan(count);
  }
  return true;
}

class Legalizer {
 public:
  explicit Legalizer(Module& module) : module_(module), folder_(module) {}

  void run() {
    // Functions refer to the root block's values, so those change in place.
    for (const ValueId id : module_[module_.root].instructions) foldInPlace(id);
    deferInitializers();
    const auto isWanted = [this](const Instruction& each) { return takesConstant(each); };
    const Rule rule = [this](const Builder& builder, ValueId id) { return legalize(builder, id); };
    // In the order of the text, which their tables are then declared in.
    SparseRewriter rewriter(module_, isWanted, rule);
    for (const FunctionId id : reachableFunctions(module_)) rewriter.rewrite(id);
  }

 private:
  bool takesConstant(const Instruction& instruction) const {
    return std::ranges::any_of(instruction.operands,
                               [&](ValueId operand) { return valueOf(operand) != nullptr; });
  }

  /// Only asks the folder about what has a chance, which few values do.
  const Evaluation* fold(ValueId id) {
    const Instruction& instruction = module_[id];
    if (instruction.operands.empty() || instruction.type == kVoid) return nullptr;
    const auto isKnown = [&](ValueId operand) { return valueOf(operand) != nullptr; };
    if (!std::ranges::all_of(instruction.operands, isKnown)) return nullptr;
    const Evaluation* result = folder_.fold(id);
    if (result != nullptr) {
      if (values_.size() <= id.index) values_.resize(module_.instructions.size());
      values_[id.index] = &result->value;
    }
    return result;
  }

  const Constant* valueOf(ValueId id) const {
    if (const Constant* constant = module_.asConstant(id)) return constant;
    return id.index < values_.size() ? values_[id.index] : nullptr;
  }

  bool needsRunTime(ValueId id) {
    const Constant* value = valueOf(id);
    if (value == nullptr || finiteTables_.contains(id)) return false;
    if (!isFinite(module_.types, value->type, value->scalars)) return true;
    if (value->scalars.size() > kMaxInlineScalars) finiteTables_.insert(id);
    return false;
  }

  /// Integers wrap, but naga refuses a constant expression that does.
  bool wraps(const Instruction& instruction, const Constant& result) const {
    if (isFloat(module_[instruction.type].scalar)) return false;
    for (size_t i = 0; i < result.scalars.size(); ++i) {
      const auto at = [&](size_t operand) {
        const auto& scalars = valueOf(instruction.operands[operand])->scalars;
        return static_cast<double>(scalars[i % scalars.size()].asInt());
      };
      double exact = 0;
      switch (instruction.op) {
        case Op::Add: exact = at(0) + at(1); break;
        case Op::Subtract: exact = at(0) - at(1); break;
        case Op::Multiply: exact = at(0) * at(1); break;
        case Op::Negate: exact = -at(0); break;
        case Op::Abs: exact = std::abs(at(0)); break;
        default: return false;
      }
      if (exact != static_cast<double>(result.scalars[i].asInt())) return true;
    }
    return false;
  }

  bool mustFold(const Instruction& instruction, const Evaluation& result) {
    return result.isFault || !isKeptAsWritten(module_, instruction) ||
           wraps(instruction, result.value) ||
           std::ranges::any_of(instruction.operands, [&](ValueId id) { return needsRunTime(id); });
  }

  void foldInPlace(ValueId id) {
    Instruction& instruction = module_[id];
    for (ValueId& operand : instruction.operands) operand = folded(operand);
    const Evaluation* result = fold(id);
    if (result != nullptr && instruction.op != Op::Let && mustFold(instruction, *result)) {
      foldedRootValues_[id] = module_.constant(result->value);
    }
  }

  ValueId folded(ValueId id) const {
    if (foldedRootValues_.empty()) return id;
    const auto found = foldedRootValues_.find(id);
    return found != foldedRootValues_.end() ? found->second : id;
  }

  /// A global that starts as an infinity or a NaN is given it by the entry points.
  void deferInitializers() {
    for (const Global& global : module_.globals) {
      Operands& initial = module_[global.value].operands;
      if (initial.empty() || !needsRunTime(initial[0])) continue;
      for (const EntryPoint& entry : module_.entryPoints) {
        std::vector<ValueId>& body = module_[module_[entry.function].body].instructions;
        body.insert(body.begin(), module_.instructions.add(
                                      {.op = Op::Store, .operands = {global.value, initial[0]}}));
      }
      initial.clear();
    }
  }

  /// A literal beside a vector is most of what there is to fold, and needs no Folder.
  ValueId spreadConstant(const Instruction& instruction) {
    if (instruction.op != Op::Construct || instruction.operands.size() != 1) return {};
    const Constant* part = module_.asConstant(instruction.operands[0]);
    const Type& type = module_[instruction.type];
    if (part == nullptr || part->type != type.element || type.kind != TypeKind::Vector) return {};
    return module_.constant({instruction.type, Scalars(type.width, part->scalars[0])});
  }

  ValueId legalize(const Builder& builder, ValueId id) {
    Instruction& instruction = module_[id];
    for (ValueId& operand : instruction.operands) operand = folded(operand);
    if (const ValueId spread = spreadConstant(instruction)) return spread;
    if (const Evaluation* result = fold(id)) {
      const bool keepsName = instruction.op == Op::Let && !needsRunTime(id);
      if (keepsName || !mustFold(instruction, *result)) return builder.keep(id);
      return module_.constant(result->value);
    }
    bringInRange(builder, instruction);
    const bool isInitializer = instruction.op == Op::Variable;
    for (ValueId& operand : instruction.operands) {
      const Constant* value = valueOf(operand);
      if (value == nullptr) continue;
      if (needsRunTime(operand)) {
        operand = makeAtRunTime(builder, value->type, value->scalars);
      } else if (value->scalars.size() > kMaxInlineScalars && !isInitializer) {
        operand = declared(operand);
      }
    }
    return builder.keep(id);
  }

  void bringInRange(const Builder& builder, Instruction& instruction) {
    Operands& operands = instruction.operands;
    switch (instruction.op) {
      case Op::Divide:
      case Op::Remainder:
        // Integers divided by 0 and by 1 give the same quotient, and the same remainder.
        if (isFloat(module_[instruction.type].scalar)) return;
        return adjust(operands[1], [](int64_t divisor) { return divisor == 0 ? 1 : divisor; });
      case Op::ShiftLeft:
      case Op::ShiftRight: return adjust(operands[1], [](int64_t bits) { return bits & 31; });
      case Op::Index: {
        const Type& base = module_.typeOf(operands[0]);
        const int64_t count = (base.kind == TypeKind::Pointer ? module_[base.element] : base).count;
        const int64_t last = count == 0 ? INT32_MAX : count - 1;
        return adjust(operands[1], [&](int64_t i) { return std::clamp<int64_t>(i, 0, last); });
      }
      case Op::Ldexp: return hideIfOver(builder, operands[1], 15);
      case Op::ExtractBits:
      case Op::InsertBits: {
        const Constant* offset = valueOf(operands[operands.size() - 2]);
        if (offset != nullptr)
          hideIfOver(builder, operands.back(), 32 - offset->scalars[0].asInt());
        return;
      }
      default: return;
    }
  }

  template <class Change>
  void adjust(ValueId& operand, const Change& change) {
    const Constant* value = valueOf(operand);
    const auto stays = [&](Scalar scalar) { return change(scalar.asInt()) == scalar.asInt(); };
    if (value == nullptr || std::ranges::all_of(value->scalars, stays)) return;
    Constant changed = *value;
    for (Scalar& scalar : changed.scalars) scalar = Scalar::ofInt(change(scalar.asInt()));
    operand = module_.constant(std::move(changed));
  }

  void hideIfOver(const Builder& builder, ValueId& operand, int64_t most) {
    const Constant* value = valueOf(operand);
    const auto fits = [&](Scalar scalar) { return scalar.asInt() <= most; };
    if (value == nullptr || std::ranges::all_of(value->scalars, fits)) return;
    operand = builder.load(builder.variable("amount", value->type, operand));
  }

  ValueId declared(ValueId constant) {
    if (module_.asConstant(constant) == nullptr) return constant;
    ValueId& name = tables_[constant];
    if (!name) {
      name = Builder(module_, module_.root).let("table", constant);
      fold(name);
    }
    return name;
  }

  ValueId makeAtRunTime(const Builder& builder, TypeId type, std::span<const Scalar> scalars) {
    if (isFinite(module_.types, type, scalars)) {
      return module_.constant({type, {scalars.begin(), scalars.end()}});
    }
    const Type& shape = module_[type];
    if (shape.kind == TypeKind::Scalar) {
      const auto bits = std::bit_cast<uint32_t>(static_cast<float>(scalars[0].asFloat()));
      return builder.convert(shape.scalar, builder.call(fromBits(), {builder.number(kUint, bits)}));
    }
    std::vector<ValueId> parts;
    while (!scalars.empty()) {
      const TypeId part =
          shape.kind == TypeKind::Struct ? shape.members[parts.size()].type : shape.element;
      const uint32_t count = module_.types.scalarCount(part);
      parts.push_back(makeAtRunTime(builder, part, scalars.first(count)));
      scalars = scalars.subspan(count);
    }
    return builder.construct(type, parts);
  }

  FunctionId fromBits() {
    if (fromBits_) return fromBits_;
    fromBits_ = module_.addFunction("non_finite", kFloat);
    const ValueId bits = module_.addParameter(fromBits_, "bits", kUint);
    const Builder body(module_, module_[fromBits_].body);
    body.jump(Op::Return, body.bitcast(kFloat, bits));
    return fromBits_;
  }

  Module& module_;
  Folder folder_;
  std::vector<const Constant*> values_;
  ValueMap foldedRootValues_;
  ValueMap tables_;
  HashSet<ValueId> finiteTables_;  ///< So that each use need not look at all of one.
  FunctionId fromBits_;
};

}  // namespace

void legalizeConstants(Module& module) {
  Legalizer(module).run();
}

}  // namespace matiz::wgsl
