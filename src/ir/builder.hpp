#pragma once

#include <string>
#include <vector>

#include "ir/module.hpp"
#include "ir/texture_call.hpp"

namespace matiz::ir {

/// Appends typed instructions to one block. It is a cheap handle, and folds nothing.
/// Operands that do not fit are an internal error, so readers check the user's types first.
class Builder {
 public:
  Builder(Module& module, BlockId block, Span span = {})
      : module_(&module), block_(block), span_(span) {}

  Module& module() const { return *module_; }
  BlockId block() const { return block_; }
  /// The same builder, giving its instructions another span.
  Builder at(Span span) const { return {*module_, block_, span}; }
  /// A builder for one of the blocks of an If, Switch or Loop.
  Builder inside(ValueId control, size_t position) const;
  bool isTerminated() const;

  /// A scalar, or a vector with `value` in each component.
  ValueId number(TypeId type, double value) const;
  ValueId boolean(bool value) const { return number(kBool, value ? 1 : 0); }
  ValueId zero(TypeId type) const;

  /// Any row that resultType covers. Scalars are spread to the width of the vectors beside them.
  ValueId op(Op op, Operands operands) const;
  ValueId texture(Op op, const TextureCall& call) const;
  ValueId call(FunctionId callee, Operands arguments = {}) const;

  ValueId construct(TypeId type, Operands parts) const;
  ValueId bitcast(TypeId type, ValueId value) const;
  ValueId member(ValueId base, uint32_t member) const;
  ValueId index(ValueId base, ValueId index) const;
  // These give `value` itself where it already is what they would make.
  ValueId spread(ValueId value, uint32_t width) const;
  ValueId convert(ScalarKind kind, ValueId value) const;
  ValueId swizzle(ValueId value, Swizzle swizzle) const;
  ValueId component(ValueId value, uint32_t i) const { return swizzle(value, {i}); }

  ValueId let(std::string name, ValueId value) const;
  ValueId variable(std::string name, TypeId type, ValueId initial = {}) const;
  ValueId load(ValueId pointer) const;
  ValueId load(GlobalId global) const { return load((*module_)[global].value); }
  /// With `components`, writes only those of the vector at `pointer`.
  ValueId store(ValueId pointer, ValueId value, Swizzle components = {}) const;
  ValueId store(GlobalId global, ValueId value) const {
    return store((*module_)[global].value, value);
  }

  // These come with empty blocks, to be filled through `inside`.
  ValueId branch(ValueId condition, TypeId result = kVoid) const;
  ValueId loop() const;
  ValueId switchOn(ValueId selector) const;
  Builder addCase(ValueId switchValue, std::vector<ValueId> labels, bool isDefault) const;
  /// Yield, Break, Continue, Return or Discard.
  ValueId jump(Op op, ValueId value = {}) const;

  /// Appends an instruction as it is, but for its span where it has none.
  ValueId append(Instruction instruction) const;
  /// Appends an instruction that exists and is in no block.
  ValueId keep(ValueId id) const;

 private:
  /// As append, but builds the instruction where it stays, which is quicker.
  ValueId make(Op op, TypeId type, Operands operands, uint32_t immediate = 0) const;
  /// A part of `base`: a pointer to it if `base` is a pointer.
  TypeId partType(ValueId base, TypeId part) const;

  Module* module_;
  BlockId block_;
  Span span_;
};

}  // namespace matiz::ir
