#include "analysis/frequency_rules.hpp"

#include <algorithm>

namespace matiz::analysis {
namespace {

using namespace ir;

constexpr uint32_t kMostTrackedParts = 16;

Fact madeVarying(Fact fact, ValueId at) {
  if (fact.frequency != Frequency::Varying) fact.cause = at;
  fact.frequency = fact.steadiest = Frequency::Varying;
  return fact;
}

bool isSameKind(const Fact& first, const Fact& second) {
  return first.frequency == second.frequency && first.interpolation == second.interpolation &&
         first.sampling == second.sampling;
}

/// Whether `op` keeps affine values affine, given which of its operands are uniform.
bool isLinear(Op op, std::span<const Fact> operands) {
  const auto isUniform = [&](size_t i) { return operands[i].isUniform(); };
  switch (op) {
    case Op::Add:
    case Op::Subtract:
    case Op::Negate:
    case Op::Radians:
    case Op::Degrees:
    case Op::Transpose:
    case Op::Construct:
    case Op::Member: return true;
    case Op::Multiply:
    case Op::MatrixProduct:
    case Op::Dot:
    case Op::Cross:
    case Op::Fma: return isUniform(0) || isUniform(1);
    case Op::Divide:
    case Op::Reflect:
    case Op::Index: return isUniform(1);
    case Op::Select: return isUniform(2);
    case Op::Mix: return isUniform(2) || (isUniform(0) && isUniform(1));
    default: return false;
  }
}

Fact applied(const Instruction& instruction, ValueId id, std::span<const Fact> operands) {
  Fact result{
      .number = mixNumbers(mixNumbers(static_cast<uint64_t>(instruction.op), instruction.immediate),
                           instruction.type.index)};
  for (const Fact& operand : operands) result = sumOf(result, operand, id);
  const bool bends = result.frequency == Frequency::Affine && !isLinear(instruction.op, operands);
  return bends || has(instruction.op, kWrites | kFragmentOnly) ? madeVarying(result, id) : result;
}

Facts constructed(const Module& module, ValueId id, std::span<const Facts* const> operands) {
  const Instruction& instruction = module[id];
  const Type& type = module[instruction.type];
  std::vector<Fact> parts;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Type& given = module.typeOf(instruction.operands[i]);
    if (type.kind == TypeKind::Vector && given.kind == TypeKind::Vector) {
      for (const Fact& part : operands[i]->split(given.width)) parts.push_back(part);
    } else {
      parts.push_back(operands[i]->whole);
    }
  }
  if (parts.empty() || parts.size() != trackedParts(type)) return {applied(instruction, id, parts)};
  Facts result = Facts::ofParts(std::move(parts), id);
  result.whole.number = mixNumbers(result.whole.number, instruction.type.index);
  return result;
}

Facts byComponent(const Module& module, ValueId id, std::span<const Facts* const> operands) {
  std::vector<Fact> parts(module.typeOf(id).width);
  std::vector<Fact> row(operands.size());
  for (uint32_t part = 0; part < parts.size(); ++part) {
    for (size_t i = 0; i < row.size(); ++i) row[i] = operands[i]->part(part);
    parts[part] = applied(module[id], id, row);
  }
  return Facts::ofParts(std::move(parts), id);
}

Facts swizzled(const Facts& vector, Swizzle swizzle, ValueId id) {
  if (swizzle.size() == 1) return {vector.part(swizzle[0])};
  std::vector<Fact> parts(swizzle.size());
  for (uint32_t i = 0; i < parts.size(); ++i) parts[i] = vector.part(swizzle[i]);
  return Facts::ofParts(std::move(parts), id);
}

}  // namespace

Facts Facts::ofParts(std::vector<Fact> parts, ValueId at) {
  Facts facts;
  for (const Fact& part : parts) facts.whole = sumOf(facts.whole, part, at);
  const auto isLikeWhole = [&](const Fact& part) {
    return isSameKind(part, facts.whole) || (part.isUniform() && facts.whole.isUniform());
  };
  if (std::ranges::all_of(parts, isLikeWhole)) return facts;
  facts.whole.steadiest = std::ranges::min(parts, {}, &Fact::steadiest).steadiest;
  facts.parts = std::move(parts);
  return facts;
}

Fact Facts::part(uint32_t index) const {
  if (index < parts.size()) return parts[index];
  Fact fact = whole;
  fact.number = mixNumbers(fact.number, index);
  return fact;
}

std::vector<Fact> Facts::split(uint32_t count) const {
  std::vector<Fact> all(count);
  for (uint32_t i = 0; i < count; ++i) all[i] = part(i);
  return all;
}

uint32_t trackedParts(const Type& type) {
  const size_t count = type.kind == TypeKind::Struct ? type.members.size() : type.count;
  return count <= kMostTrackedParts ? static_cast<uint32_t>(count) : 0;
}

uint64_t mixNumbers(uint64_t first, uint64_t second) {
  const uint64_t mixed = ((first ^ (first >> 29)) * 0xBF58476D1CE4E5B9) + second + 1;
  return (mixed ^ (mixed >> 31)) * 0x94D049BB133111EB;
}

Fact sourceFact(Frequency frequency, ValueId cause) {
  return {.frequency = frequency,
          .steadiest = frequency,
          .cause = frequency == Frequency::Constant ? ValueId{} : cause,
          .number = mixNumbers(UINT64_MAX, cause.index)};
}

Fact sumOf(const Fact& first, const Fact& second, ValueId at) {
  Fact sum = second.frequency > first.frequency ? second : first;
  sum.steadiest = sum.frequency;
  sum.loops = first.loops | second.loops;
  sum.number = mixNumbers(first.number, second.number);
  const bool areAffine =
      first.frequency == Frequency::Affine && second.frequency == first.frequency;
  return areAffine && !isSameKind(first, second) ? madeVarying(sum, at) : sum;
}

Fact chosenBy(const Fact& value, const Fact& chooser, ValueId at) {
  if (chooser.isUniform()) return sumOf(value, chooser, at);
  return madeVarying(value, at);
}

Facts eitherOf(const Facts& first, const Facts& second, const Fact& chooser, ValueId at) {
  if (first == second) return first;
  const auto either = [&](const Fact& a, const Fact& b) {
    return a == b ? a : chosenBy(sumOf(a, b, at), chooser, at);
  };
  std::vector<Fact> parts(std::max(first.parts.size(), second.parts.size()));
  if (parts.empty()) return {either(first.whole, second.whole)};
  for (uint32_t i = 0; i < parts.size(); ++i) parts[i] = either(first.part(i), second.part(i));
  return Facts::ofParts(std::move(parts), at);
}

Facts resultOf(const Module& module, ValueId id, std::span<const Facts* const> operands) {
  const Instruction& instruction = module[id];
  switch (instruction.op) {
    case Op::Let:
    case Op::Load: return *operands[0];
    case Op::Construct: return constructed(module, id, operands);
    case Op::Swizzle: return swizzled(*operands[0], instruction.swizzle(), id);
    case Op::Member: return {operands[0]->part(instruction.immediate)};
    case Op::Index:
      if (const Constant* index = module.asConstant(instruction.operands[1])) {
        return {operands[0]->part(static_cast<uint32_t>(index->scalars[0].asInt()))};
      }
      break;
    default: break;
  }
  const auto isMixed = [](const Facts* operand) { return !operand->parts.empty(); };
  if (module[instruction.type].kind == TypeKind::Vector && isComponentwise(instruction.op) &&
      std::ranges::any_of(operands, isMixed)) {
    return byComponent(module, id, operands);
  }
  std::vector<Fact> wholes(operands.size());
  std::ranges::transform(operands, wholes.begin(), &Facts::whole);
  return {applied(instruction, id, wholes)};
}

}  // namespace matiz::analysis
