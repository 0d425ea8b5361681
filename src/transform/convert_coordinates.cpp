#include "transform/convert_coordinates.hpp"

#include <algorithm>

#include "ir/evaluate.hpp"
#include "ir/function_queue.hpp"
#include "ir/layout.hpp"
#include "ir/rewrite.hpp"
#include "ir/rewrite_where.hpp"
#include "ir/walk.hpp"
#include "transform/entry_point.hpp"

namespace matiz::transform {
namespace {

using ir::Builder;
using ir::FunctionId;
using ir::GlobalId;
using ir::Instruction;
using ir::Module;
using ir::Op;
using ir::ValueId;

constexpr uint32_t kY = 1;
constexpr int64_t kLowestTexelOffset = -8;

// Clip depth.

void convertDepth(const Builder& builder, GlobalId position, ir::Coordinates target) {
  const auto read = [&](uint32_t i) { return builder.component(builder.load(position), i); };
  ValueId z = read(2);
  if (target == ir::Coordinates::Gl) {
    z = builder.op(Op::Multiply, {builder.number(ir::kFloat, 2), z});
    z = builder.op(Op::Subtract, {z, read(3)});
  } else {
    z = builder.op(Op::Add, {z, read(3)});
    z = builder.op(Op::Multiply, {z, builder.number(ir::kFloat, 0.5)});
  }
  builder.store(builder.module()[position].value, z, {2});
}

void convertDepthAtExits(Module& module, const ir::EntryPoint& entry, ir::Coordinates target) {
  const GlobalId position = findBuiltin(module, entry.outputs, ir::BuiltinValue::Position);
  if (!position) return;
  const ir::BlockId body = module[entry.function].body;
  ir::rewrite(module, body, [&](const Builder& builder, ValueId id) {
    if (module[id].op == Op::Return) convertDepth(builder, position, target);
    return builder.keep(id);
  });
  if (const Builder end(module, body); !end.isTerminated()) convertDepth(end, position, target);
}

// The fragment's position.

bool includesY(ir::Swizzle swizzle) {
  for (uint32_t i = 0; i < swizzle.size(); ++i) {
    if (swizzle[i] == kY) return true;
  }
  return false;
}

/// Whether `user` takes parts of a vector, or of a pointer to one, and y is not among them.
bool skipsY(const Module& module, const Instruction& user) {
  if (user.op == Op::Swizzle) return !includesY(user.swizzle());
  const ir::Constant* index = user.op == Op::Index ? module.asConstant(user.operands[1]) : nullptr;
  return index != nullptr && index->scalars[0].asInt() != kY;
}

/// Those of the reached functions that read the y of `input`.
std::vector<FunctionId> readersOfY(const Module& module, ValueId input) {
  std::vector<FunctionId> readers;
  ir::FunctionQueue queue(module);
  for (const ir::EntryPoint& entry : module.entryPoints) queue.add(entry.function);
  while (const FunctionId function = queue.next()) {
    bool found = false;
    ir::walk(module, module[function].body, [&](ValueId id) {
      const Instruction& user = module[id];
      if (user.op == Op::Call) queue.add(user.callee());
      if (user.op == Op::Load || skipsY(module, user)) return;
      for (const ValueId operand : user.operands) {
        const Instruction& value = module[operand];
        found = found || operand == input || (value.op == Op::Load && value.operands[0] == input);
      }
    });
    if (found) readers.push_back(function);
  }
  return readers;
}

GlobalId targetHeight(Module& module) {
  for (const GlobalId id : module.globals.ids()) {
    if (module[id].isTargetHeight) return id;
  }
  return module.addGlobal("targetHeight", {.type = ir::kFloat,
                                           .space = ir::AddressSpace::Uniform,
                                           .access = ir::Access::Read,
                                           .binding = ir::freeBinding(module),
                                           .isTargetHeight = true});
}

ValueId flippedFragCoord(const Builder& builder, GlobalId input) {
  const auto read = [&](ir::Swizzle part) { return builder.swizzle(builder.load(input), part); };
  const ValueId x = read({0});
  const ValueId height = builder.load(targetHeight(builder.module()));
  const ValueId y = builder.op(Op::Subtract, {height, read({kY})});
  return builder.construct(ir::kVec4, {x, y, read({2, 3})});
}

/// Makes what reads through the pointer `input` take `value`.
void replaceReads(Module& module, ir::BlockId block, ValueId input, ValueId value) {
  const auto isPointer = [&](ValueId id) {
    return module.typeOf(id).kind == ir::TypeKind::Pointer;
  };
  ir::rewrite(module, block, [&](const Builder& builder, ValueId id) {
    const Instruction& instruction = module[id];
    if (instruction.op != Op::Load && !isPointer(id)) return builder.keep(id);
    if (instruction.op == Op::Variable) return builder.keep(id);
    const ValueId base = instruction.operands[0] == input ? value : instruction.operands[0];
    if (isPointer(base)) return builder.keep(id);
    // The base was a pointer and is now a value, so this becomes one too.
    return instruction.op == Op::Index ? builder.index(base, instruction.operands[1]) : base;
  });
}

/// Computes the flipped position once, as each entry point starts: as a local value where only
/// entry points need it, and in a private variable where other functions do.
void convertFragCoord(Module& module, GlobalId input) {
  const ValueId pointer = module[input].value;
  const auto isEntry = [&](FunctionId function) {
    return std::ranges::count(module.entryPoints, function, &ir::EntryPoint::function) != 0;
  };
  const std::vector<FunctionId> readers = readersOfY(module, pointer);
  if (readers.empty()) return;
  GlobalId shared;
  if (!std::ranges::all_of(readers, isEntry)) {
    shared = module.addGlobal("fragCoord", {.type = ir::kVec4});
  }
  for (const ir::EntryPoint& entry : module.entryPoints) {
    if (std::ranges::count(entry.inputs, input) == 0) continue;
    const Builder start(module, module.blocks.add({}));
    const ValueId flipped = flippedFragCoord(start, input);
    const ir::BlockId body = module[entry.function].body;
    if (shared) {
      start.store(shared, flipped);
      replaceGlobal(module, entry.function, input, shared);
    } else {
      replaceReads(module, body, pointer, start.let("fragCoord", flipped));
    }
    const std::vector<ValueId>& prologue = module[start.block()].instructions;
    std::vector<ValueId>& list = module[body].instructions;
    list.insert(list.begin(), prologue.begin(), prologue.end());
  }
}

// Derivatives and textures.

class RowFlipper {
 public:
  explicit RowFlipper(Module& module) : module_(module) {}

  ValueId convert(const Builder& builder, ValueId id) {
    switch (module_[id].op) {
      case Op::Ddy:
      case Op::DdyFine:
      case Op::DdyCoarse: return builder.op(Op::Negate, {builder.keep(id)});
      case Op::TextureSample:
      case Op::TextureGather:
      case Op::TextureLoad:
      case Op::TextureStore: return convertAccess(builder, id);
      default: return builder.keep(id);
    }
  }

 private:
  ValueId convertAccess(const Builder& builder, ValueId id) {
    ir::TextureCall call = ir::TextureCall::of(module_[id]);
    const ir::TextureType& texture = module_.typeOf(call.texture).texture;
    if (texture.coordinateWidth() != 2) return builder.keep(id);

    if (call.sampler) {
      call.coordinate = builder.call(flipV(), {call.coordinate});
    } else {
      const ValueId size =
          builder.texture(Op::TextureSize, {.texture = call.texture, .level = call.level});
      call.coordinate =
          builder.call(flipRow(module_[call.coordinate].type), {call.coordinate, size});
    }
    if (call.ddx) {
      // A footprint is the same whichever way its axes point, so the screen's y does not matter.
      const ValueId mirror =
          module_.constant({ir::kVec2, {ir::Scalar::ofFloat(1), ir::Scalar::ofFloat(-1)}});
      call.ddx = builder.op(Op::Multiply, {call.ddx, mirror});
      call.ddy = builder.op(Op::Multiply, {call.ddy, mirror});
    }
    if (call.offset) call.offset = flipOffset(call.offset, module_[id].span);
    call.writeTo(module_[id]);
    builder.keep(id);
    // A gather lists one row from the left, and then the other from the right.
    return module_[id].op == Op::TextureGather ? builder.swizzle(id, {3, 2, 1, 0}) : id;
  }

  ValueId flipOffset(ValueId offset, const Span& span) {
    ir::Constant value = ir::Folder(module_).fold(offset)->value;
    const int64_t rows = value.scalars[kY].asInt();
    if (rows == kLowestTexelOffset) {
      throw module_.sources.error(
          span, "a texel offset of -8 in y is not supported where texture rows run the other way",
          {{"use -7 to 7, or add the offset to the coordinate"}});
    }
    value.scalars[kY] = ir::Scalar::ofInt(-rows);
    return module_.constant(std::move(value));
  }

  FunctionId flipV() {
    FunctionId& function = helpers_[ir::kVec2];
    if (function) return function;
    function = module_.addFunction("flipV", ir::kVec2);
    const ValueId uv = module_.addParameter(function, "uv", ir::kVec2);
    const Builder body(module_, module_[function].body);
    returnMirrored(body, uv, body.number(ir::kFloat, 1));
    return function;
  }

  FunctionId flipRow(ir::TypeId type) {
    FunctionId& function = helpers_[type];
    if (function) return function;
    function = module_.addFunction("flipRow", type);
    const ValueId texel = module_.addParameter(function, "texel", type);
    const ValueId size =
        module_.addParameter(function, "size", ir::vectorType(ir::ScalarKind::Uint, 2));
    const Builder body(module_, module_[function].body);
    const ValueId rows = body.convert(module_[type].scalar, body.component(size, kY));
    returnMirrored(body, texel,
                   body.op(Op::Subtract, {rows, body.number(module_[type].element, 1)}));
    return function;
  }

  /// Returns (x, top - y).
  void returnMirrored(const Builder& body, ValueId point, ValueId top) const {
    const ValueId x = body.component(point, 0);
    const ValueId y = body.op(Op::Subtract, {top, body.component(point, kY)});
    body.jump(Op::Return, body.construct(module_[point].type, {x, y}));
  }

  Module& module_;
  std::unordered_map<ir::TypeId, FunctionId> helpers_;  ///< By the type of the coordinate.
};

}  // namespace

void convertCoordinates(Module& module, ir::Coordinates target) {
  if (module.coordinates == target) return;
  module.coordinates = target;

  for (const ir::EntryPoint& entry : module.entryPoints) convertDepthAtExits(module, entry, target);
  for (const GlobalId id : module.globals.ids()) {
    if (module[id].io.builtin == ir::BuiltinValue::FragCoord) convertFragCoord(module, id);
  }
  RowFlipper flipper(module);
  ir::rewriteWhere(
      module, [](const Instruction& each) { return has(each.op, ir::kUsesQuad | ir::kTexture); },
      [&](const Builder& builder, ValueId id) { return flipper.convert(builder, id); });
}

}  // namespace matiz::transform
