#pragma once

#include <string_view>
#include <vector>

#include "emit/inlining.hpp"

namespace matiz::glsl::writing {

/// Whether it is written as a uniform block. All other uniforms are loose.
bool isBlock(const ir::Module& module, const ir::Global& global);

/// Whether GLSL compilers take `op` of constants as a constant expression. By the specification
/// they take every built-in function, but glslang does not.
bool isFoldedByCompilers(ir::Op op);

/// What stands before `type` where it has `declared` precision: nothing where that is the default.
std::string_view precisionPrefix(const ir::Module& module, ir::TypeId type, ir::Precision declared);

/// The precision of each value, and whether it is a constant expression, by GLSL's rules.
class Qualifiers {
 public:
  Qualifiers(const ir::Module& module, const emit::Inlining& inlining);

  ir::Precision precision(ir::ValueId id) const { return values_[id.index].precision; }
  bool isConstant(ir::ValueId id) const {
    return values_[id.index].isConstant || module_[id].op == ir::Op::Constant;
  }

 private:
  struct Value {
    ir::Precision precision = ir::Precision::None;
    bool isConstant = false;
  };

  void qualify(ir::BlockId block, bool isInRoot);
  ir::Precision findPrecision(const ir::Instruction& instruction) const;
  bool hasConstantDefinition(const ir::Instruction& instruction) const;

  const ir::Module& module_;
  const emit::Inlining& inlining_;
  std::vector<Value> values_;
};

}  // namespace matiz::glsl::writing
