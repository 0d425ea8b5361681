#include "variant/rewrite/shader/choices.hpp"

#include <algorithm>

#include "ir/walk.hpp"
#include "variant/rewrite/operands.hpp"

namespace matiz::variant::rewrite {
namespace {

constexpr int kDeepestSearch = 8;

/// Whether `id` may be exactly 0 or 1 over whole regions, as a clamp or a branch makes it.
bool hasPlateau(const StageText& text, ir::ValueId id, int depth = 0) {
  using enum ir::Op;
  const ir::Module& module = text.module();
  const ir::Instruction& instruction = module[id];
  if (depth > kDeepestSearch) return false;
  const auto inner = [&](ir::ValueId part) { return hasPlateau(text, part, depth + 1); };
  // One of several values that meet may simply be zero.
  const auto among = [&](ir::FunctionId function, const auto& valueOf) {
    bool found = false;
    ir::walk(module, module[function].body, [&](ir::ValueId other) {
      const ir::ValueId value = found ? ir::ValueId() : valueOf(module[other]);
      if (!value) return;
      const ir::Constant* constant = module.asConstant(value);
      found = constant != nullptr ? constant->scalars[0].bits == 0 : inner(value);
    });
    return found;
  };
  switch (instruction.op) {
    case Step:
    case Smoothstep:
    case Clamp:
    case Saturate:
    case Max:
    case Select:
    case If: return true;
    case Convert: return module.typeOf(instruction.operands[0]).scalar == ir::ScalarKind::Bool;
    case Let:
    case Swizzle:
    case Construct:
    case Multiply:
    case Min: return std::ranges::any_of(instruction.operands, inner);
    case Pow:
    case Sqrt:
    case Abs:
    case Divide: return inner(instruction.operands[0]);
    case Subtract:
      return module.asConstant(instruction.operands[0]) != nullptr &&
             inner(instruction.operands[1]);
    case Call:
      return among(instruction.callee(), [](const ir::Instruction& other) {
        return other.op == Return ? other.operands[0] : ir::ValueId();
      });
    case Load: {
      const ir::ValueId variable = instruction.operands[0];
      if (module[variable].op != Variable) return false;
      return std::ranges::any_of(module[variable].operands, inner) ||
             among(text.functionOf(variable), [&](const ir::Instruction& other) {
               return other.op == Store && other.operands[0] == variable ? other.operands[1]
                                                                         : ir::ValueId();
             });
    }
    default: return false;
  }
}

bool isUniformRead(const ir::Module& module, ir::ValueId id) {
  return module[id].op == ir::Op::Load &&
         module.typeOf(module[id].operands[0]).space == ir::AddressSpace::Uniform;
}

/// The type of an operand as it is written: GLSL and WGSL spread a scalar beside a vector.
ir::TypeId writtenType(const StageText& text, ir::ValueId id, size_t operand) {
  const ir::Module& module = text.module();
  const ir::ValueId value = module[id].operands[operand];
  return module[module[value].span == module[id].span ? unspread(module, value) : value].type;
}

/// Makes the gate of `choice` a scalar that can be zero, among the factors of one operand.
bool findZeroFactor(const StageText& text, ir::ValueId product, size_t operand, Choice& choice,
                    int depth = 0) {
  const ir::Module& module = text.module();
  const std::vector<Extent> sides = spelledOperands(text, product);
  if (sides.empty() || depth > kDeepestSearch) return false;
  const ir::ValueId factor = unspread(module, module[product].operands[operand]);
  if (writtenType(text, product, operand) == ir::kFloat && hasPlateau(text, factor)) {
    choice.gate = factor;
    choice.gateText = sides[operand];
    return true;
  }
  return module[factor].op == ir::Op::Multiply &&
         (findZeroFactor(text, factor, 0, choice, depth + 1) ||
          findZeroFactor(text, factor, 1, choice, depth + 1));
}

std::vector<Choice> productChoices(const StageText& text, ir::ValueId id,
                                   const std::vector<Extent>& sides) {
  std::vector<Choice> choices;
  const bool assigns = text.tokens()[text.tokens().at(sides[1].begin) - 1].text == "=";
  if (!assigns && !text.whyNotReplace(id).empty()) return choices;
  for (size_t arm = assigns ? 1 : 0; arm < 2; ++arm) {
    Choice choice{.id = id, .arms = {{sides[arm], writtenType(text, id, arm)}}};
    if (findZeroFactor(text, id, 1 - arm, choice)) choices.push_back(std::move(choice));
  }
  return choices;
}

}  // namespace

std::vector<Choice> choicesAt(const StageText& text, ir::ValueId id) {
  using enum ir::Op;
  const ir::Module& module = text.module();
  const ir::Instruction& instruction = module[id];
  const ir::Op op = instruction.op;
  const ir::Type& type = module[instruction.type];
  const bool weighs = (op == Mix || op == Multiply) && type.scalar == ir::ScalarKind::Float;
  if ((!weighs && op != Select && op != If) || !type.isScalarOrVector()) return {};
  const std::vector<Extent> parts = spelledOperands(text, id);
  if (parts.empty()) return {};
  if (op == Multiply) return productChoices(text, id, parts);
  if (!text.whyNotReplace(id).empty()) return {};
  if (op == If) {
    return {{id,
             instruction.operands[0],
             parts[0],
             {{parts[1], instruction.type, 0}, {parts[2], instruction.type, 1}}}};
  }

  Choice choice{id,
                unspread(module, instruction.operands[2]),
                parts[2],
                {{parts[1], instruction.type, 0}, {parts[0], instruction.type, 1}}};
  if (module.typeOf(choice.gate).kind != ir::TypeKind::Scalar) return {};
  if (module[writtenType(text, id, 2)].kind != ir::TypeKind::Scalar) {
    const std::vector<Extent> scalar = spelledOperands(text, instruction.operands[2]);
    if (scalar.empty()) return {};
    choice.gateText = scalar[0];
  }
  if (op == Mix && !hasPlateau(text, choice.gate) && !isUniformRead(module, choice.gate)) return {};
  return {std::move(choice)};
}

}  // namespace matiz::variant::rewrite
