#include "sim/shader/lower/emitter.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace matiz::sim {

size_t Emitter::KeyHash::operator()(const Key& key) const {
  size_t hash = 0;
  for (const uint32_t part : key) hash = (hash ^ part) * 0x9E3779B97F4A7C15;
  return hash >> 16;
}

Register Emitter::word(Word bits) {
  const Register value = pure(Opcode::Constant, {}, bits);
  code_.registers[value].constant = bits;
  return value;
}

Register Emitter::pure(Opcode opcode, std::array<Register, 3> operands, uint32_t detail) {
  const Key key{static_cast<uint32_t>(opcode), operands[0].index, operands[1].index,
                operands[2].index, detail};
  Register& result = known_[key];
  if (result) return result;

  const bool isInvariant = std::ranges::all_of(
      operands, [&](Register operand) { return !operand || code_.registers[operand].isInvariant; });
  result = code_.registers.add({.isInvariant = isInvariant});
  Operation operation{
      opcode, {result}, {operands.begin(), std::ranges::find(operands, Register{})}, detail};
  if (isInvariant) {
    code_.prologue.push_back(std::move(operation));
  } else {
    append(std::move(operation));
    if (!learned_.empty()) learned_.back().push_back(key);
  }
  return result;
}

Scalars Emitter::effect(Opcode opcode, Scalars operands, uint32_t detail, uint32_t results) {
  Scalars made(results);
  for (Register& result : made) result = code_.registers.add({});
  append({opcode, made, std::move(operands), detail});
  return made;
}

void Emitter::append(Operation operation) {
  if (code_.body.size() + code_.prologue.size() > kMostOperations) refuseLength();
  operation.scope = scope_;
  code_.body.push_back(std::move(operation));
}

void Emitter::refuseLength() {
  throw inputError(
      "with its calls inlined, the shader passes the simulator's limit of {} operations",
      kMostOperations);
}

Register Emitter::widened(Register value) {
  const Register wide = effect(Opcode::Copy, {value}, 0, 1)[0];
  code_.registers[wide].isWide = true;
  return wide;
}

void Emitter::enter(ScopeId scope) {
  scope_ = scope;
  learned_.emplace_back();
}

void Emitter::leave() {
  for (const Key& key : learned_.back()) known_.erase(key);
  learned_.pop_back();
  scope_ = code_.scopes[scope_].parent;
}

}  // namespace matiz::sim
