#include <bit>

#include "ir/evaluate.hpp"
#include "ir/texture_call.hpp"
#include "ir/typing.hpp"
#include "ir/validator.hpp"

namespace matiz::ir {
namespace {

/// Ticks off the operands of one call that its operation has a use for.
class OperandChecker {
 public:
  OperandChecker(const Module& module, const TextureCall& call)
      : module_(module), call_(call), texture_(module.typeOf(call.texture).texture) {}

  std::string_view faultIn(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::TextureSample:
        checkFiltered();
        checkLevelOfDetail();
        break;
      case Op::TextureGather:
        checkFiltered();
        require(texture_.sizeWidth() == 2, "the texture cannot be gathered from");
        if (!texture_.depth) constant(integers(call_.component, 1));
        break;
      case Op::TextureLoad:
        checkTexel();
        require(texture_.access != Access::Write, "the texture cannot be read");
        if (texture_.multisampled) required(integers(call_.sample, 1));
        if (hasLevels()) integers(call_.level, 1);
        break;
      case Op::TextureStore:
        checkTexel();
        require(texture_.access != Access::Read, "the texture cannot be written");
        required(typed(call_.texel, vectorType(texture_.sampled, 4)));
        break;
      case Op::TextureSize:
        if (hasLevels()) integers(call_.level, 1);
        break;
      default: break;
    }
    require(accepted_ == instruction.operands.size(), "a texture operand has no use here");
    require(instruction.type == textureResultType(instruction.op, texture_), "wrong result type");
    return fault_;
  }

 private:
  bool hasLevels() const { return !texture_.multisampled && !texture_.storageFormat; }

  void require(bool condition, std::string_view reason) {
    if (!condition && fault_.empty()) fault_ = reason;
  }

  /// Accepts an operand, if it is present, that has either type.
  ValueId typed(ValueId operand, TypeId type, TypeId otherType = {}) {
    if (!operand) return operand;
    ++accepted_;
    require(module_[operand].type == type || module_[operand].type == otherType,
            "a texture operand has the wrong type");
    return operand;
  }

  ValueId integers(ValueId operand, uint32_t width) {
    return typed(operand, vectorType(ScalarKind::Int, width), vectorType(ScalarKind::Uint, width));
  }

  ValueId direction(ValueId operand) {
    return typed(operand, vectorType(ScalarKind::Float, texture_.coordinateWidth()));
  }

  void required(ValueId operand) {
    require(static_cast<bool>(operand), "a texture operand is missing");
  }

  void constant(ValueId operand) {
    require(!operand || Folder(module_).fold(operand) != nullptr,
            "a texture operand must be constant");
  }

  void checkFiltered() {
    require(hasLevels(), "the texture cannot be sampled");
    required(call_.sampler);
    if (call_.sampler) {
      ++accepted_;
      const Type& sampler = module_.typeOf(call_.sampler);
      require(sampler.kind == TypeKind::Sampler &&
                  sampler.comparison == static_cast<bool>(call_.reference),
              "a comparison needs a comparison sampler, and any other read a plain one");
    }
    required(direction(call_.coordinate));
    if (texture_.arrayed()) required(integers(call_.layer, 1));
    if (texture_.depth) typed(call_.reference, kFloat);
    if (!texture_.cube()) {
      constant(typed(call_.offset, vectorType(ScalarKind::Int, texture_.coordinateWidth())));
    }
  }

  void checkLevelOfDetail() {
    if (call_.level) {
      typed(call_.level, kFloat);
    } else if (call_.ddx) {
      direction(call_.ddx);
      required(direction(call_.ddy));
    } else {
      typed(call_.bias, kFloat);
    }
  }

  void checkTexel() {
    require(!texture_.cube(), "a cube has no texel coordinates");
    required(integers(call_.coordinate, texture_.coordinateWidth()));
    if (texture_.arrayed()) required(integers(call_.layer, 1));
  }

  const Module& module_;
  const TextureCall& call_;
  const TextureType& texture_;
  size_t accepted_ = 1;  // The texture.
  std::string_view fault_;
};

}  // namespace

std::string_view textureCallFault(const Module& module, const Instruction& instruction) {
  if (std::popcount(instruction.immediate) != std::ssize(instruction.operands)) {
    return "wrong number of operands";
  }
  const TextureCall call = TextureCall::of(instruction);
  if (!call.texture || module.typeOf(call.texture).kind != TypeKind::Texture) {
    return "there is no texture";
  }
  return OperandChecker(module, call).faultIn(instruction);
}

}  // namespace matiz::ir
