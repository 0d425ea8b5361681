#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/shader/code.hpp"

namespace matiz::sim {

/// The scalars of a value, in the order that a Constant lists them.
using Scalars = std::vector<Register>;

/// Appends operations to Code. It computes nothing twice within a scope, and puts what depends on
/// invariants alone in the prologue.
class Emitter {
 public:
  explicit Emitter(Code& code) : code_(code), scope_(code.scopes.add({})) {}

  Code& code() const { return code_; }
  RegisterInfo& operator[](Register id) const { return code_.registers[id]; }

  Register word(Word bits);
  Register number(float value) { return word(std::bit_cast<Word>(value)); }
  /// An operation whose one result depends on nothing but its operands and its detail.
  Register pure(Opcode opcode, std::array<Register, 3> operands, uint32_t detail = 0);
  Register operator()(Opcode opcode, Register a, Register b = {}, Register c = {}) {
    return pure(opcode, {a, b, c});
  }
  /// Any other operation. Its results are new.
  Scalars effect(Opcode opcode, Scalars operands, uint32_t detail, uint32_t results = 0);
  void append(Operation operation);
  [[noreturn]] static void refuseLength();
  /// The same value in a register that is sure to be wide.
  Register widened(Register value);

  ScopeId scope() const { return scope_; }
  uint32_t depth() const { return code_.scopes[scope_].depth; }
  /// A new scope inside the present one.
  ScopeId addScope() const { return code_.scopes.add({scope_, depth() + 1}); }
  void enter(ScopeId scope);
  void leave();

 private:
  using Key = std::array<uint32_t, 5>;
  struct KeyHash {
    size_t operator()(const Key& key) const;
  };

  Code& code_;
  ScopeId scope_;
  std::unordered_map<Key, Register, KeyHash> known_;
  /// For each scope entered, what was first computed in it.
  std::vector<std::vector<Key>> learned_;
};

}  // namespace matiz::sim
