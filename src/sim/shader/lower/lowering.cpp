#include "sim/shader/lower/lowering.hpp"

#include <utility>

namespace matiz::sim {
namespace {

void appendKinds(const ir::Types& types, ir::TypeId id, std::vector<ir::ScalarKind>& kinds) {
  const ir::Type& type = types[id];
  if (type.kind == ir::TypeKind::Struct) {
    for (const ir::Member& member : type.members) appendKinds(types, member.type, kinds);
  } else if (type.kind == ir::TypeKind::Array) {
    for (uint32_t i = 0; i < type.count; ++i) appendKinds(types, type.element, kinds);
  } else {
    kinds.insert(kinds.end(), types.scalarCount(id), type.scalar);
  }
}

Word wordOf(ir::Scalar scalar, ir::ScalarKind kind) {
  if (isFloat(kind)) return std::bit_cast<Word>(static_cast<float>(scalar.asFloat()));
  return static_cast<Word>(kind == ir::ScalarKind::Bool ? 0 - scalar.bits : scalar.bits);
}

}  // namespace

std::vector<ir::ScalarKind> scalarKinds(const ir::Types& types, ir::TypeId type) {
  std::vector<ir::ScalarKind> kinds;
  appendKinds(types, type, kinds);
  return kinds;
}

Lowering::Lowering(const ir::Module& module, const ir::EntryPoint& entry, uint32_t counted,
                   Code& code)
    : module(module),
      entry(entry),
      counted(counted),
      live(analysis::liveSlice(module, entry)),
      code(code),
      emit(code),
      variables(emit),
      values(module.instructions.size()),
      folder_(module) {}

const Scalars& Lowering::scalarsOf(ir::ValueId id) {
  Scalars& scalars = values[id.index];
  if (scalars.empty()) {
    if (const ir::Constant* constant = module.asConstant(id)) scalars = scalarsOf(*constant);
  }
  return scalars;
}

Scalars Lowering::scalarsOf(const ir::Constant& constant) {
  const std::vector<ir::ScalarKind> kinds = scalarKinds(module.types, constant.type);
  Scalars scalars(kinds.size());
  for (size_t i = 0; i < kinds.size(); ++i) {
    scalars[i] = emit.word(wordOf(constant.scalars[i], kinds[i]));
  }
  return scalars;
}

Scalars Lowering::zeros(ir::TypeId type) {
  Scalars scalars(module.types.scalarCount(type), emit.word(0));
  return scalars;
}

const ir::Constant* Lowering::constantOf(ir::ValueId id) {
  const ir::Evaluation* folded = folder_.fold(id);
  return folded != nullptr && !folded->isFault ? &folded->value : nullptr;
}

void Lowering::check(HazardKind kind, Predicate predicate, std::array<Register, 2> tested,
                     const Scalars& shown, ir::ScalarKind shownKind, Register subject) {
  const std::optional<uint32_t> added =
      addCheck(kind, {.predicate = predicate, .shownKind = shownKind, .subject = subject});
  if (!added) return;
  // A vector over a scalar asks the same of it for each component.
  const auto question = std::tuple(current, code.flows.size(), tested);
  if (std::exchange(lastQuestion_, question) == question) return;
  Scalars operands{tested[0], tested[1] ? tested[1] : tested[0]};
  operands.insert(operands.end(), shown.begin(), shown.end());
  emit.effect(Opcode::Check, std::move(operands), *added);
}

std::optional<uint32_t> Lowering::addCheck(HazardKind kind, Check check) {
  if (!counts(current)) return std::nullopt;
  check.hazard = hazardAt(module[current].span.expansion, kind);
  check.instruction = current;
  return addTo(code.checks, check);
}

void Lowering::useQuads() {
  code.usesQuads = true;
  if (const std::optional<uint32_t> added = addCheck(HazardKind::Derivative, {})) {
    emit.effect(Opcode::CheckQuads, {}, *added);
  }
}

void Lowering::watch(Register value, ir::ScalarKind kind) {
  if (counted != 0 && isFloat(kind)) emit.effect(Opcode::Watch, {value}, 0);
}

uint32_t Lowering::hazardAt(Range range, HazardKind kind) {
  // Finding a line takes a scan of its file.
  const auto [known, isNew] = hazardsByPosition_.try_emplace({range.begin, kind});
  if (!isNew) return known->second;
  const Location location = module.sources.locate(range).value_or(Location{});
  const auto [line, isNewLine] = hazardsByLine_.try_emplace({location.file, location.line, kind});
  if (isNewLine) line->second = addTo(code.hazards, {kind, location});
  return known->second = line->second;
}

}  // namespace matiz::sim
