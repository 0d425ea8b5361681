#include "sim/shader/lower/variables.hpp"

namespace matiz::sim {

Variable Variables::declare(const Scalars& initial, uint32_t depth) {
  const Variable variable{static_cast<uint32_t>(scalars_.size()),
                          static_cast<uint32_t>(initial.size())};
  for (const Register value : initial) {
    scalars_.push_back({emit_.code().registers.add({.isHome = true, .depth = depth}), {value}});
  }
  return variable;
}

Register Variables::load(uint32_t scalar) {
  if (!scalars_[scalar].state.value) {
    // The home may change while the value is still in use. Where it does not, the copy goes later.
    set(scalar, {emit_.effect(Opcode::Copy, {scalars_[scalar].home}, 0, 1)[0], true});
  }
  return scalars_[scalar].state.value;
}

void Variables::store(uint32_t scalar, Register value) {
  if (scalars_[scalar].state.value != value) set(scalar, {value, false});
}

void Variables::save(std::span<const Variable> variables) {
  for (const auto [first, count] : variables) {
    for (uint32_t scalar = first; scalar < first + count; ++scalar) {
      const auto [home, state] = scalars_[scalar];
      if (state.isSaved) continue;
      const bool othersMayRead = emit_.depth() > emit_[home].depth;
      emit_.append({othersMayRead ? Opcode::Assign : Opcode::Copy, {home}, {state.value}});
      set(scalar, {state.value, true});
    }
  }
}

void Variables::forget(std::span<const Variable> variables) {
  for (const auto [first, count] : variables) {
    for (uint32_t scalar = first; scalar < first + count; ++scalar) set(scalar, {{}, true});
  }
}

void Variables::rollBack(size_t mark) {
  for (; undo_.size() > mark; undo_.pop_back()) {
    scalars_[undo_.back().first].state = undo_.back().second;
  }
}

void Variables::set(uint32_t scalar, State state) {
  undo_.emplace_back(scalar, scalars_[scalar].state);
  scalars_[scalar].state = state;
}

}  // namespace matiz::sim
