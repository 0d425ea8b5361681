#include "wgsl/lay_out_uniforms.hpp"

#include <algorithm>
#include <map>

#include "base/hash_map.hpp"
#include "base/round_up.hpp"
#include "ir/layout.hpp"
#include "ir/rewrite_where.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;

constexpr uint32_t kRowBytes = 16;

class UniformLayout {
 public:
  explicit UniformLayout(Module& module) : module_(module) {}

  void run() {
    std::map<BindingPoint, std::vector<GlobalId>> loose;
    for (const GlobalId id : module_.globals.ids()) {
      const Global& global = module_[id];
      if (global.space != AddressSpace::Uniform) continue;
      if (global.looseOffset) {
        loose[global.binding].push_back(id);
      } else {
        retype(id);
      }
    }
    for (auto& [binding, globals] : loose) gather(binding, globals);

    rewriteWhere(
        module_, [this](const Instruction& instruction) { return reachesUniform(instruction); },
        [this](const Builder& builder, ValueId id) { return redirect(builder, id); });
  }

 private:
  struct Place {
    ValueId buffer;
    uint32_t member = 0;
  };

  /// A type whose size and alignment in WGSL are those of `id` in std140.
  TypeId stored(TypeId id) {
    if (const TypeId* known = stored_.find(id)) return *known;
    const Type& type = module_[id];
    TypeId result = id;
    if (type.kind == TypeKind::Struct) {
      result = storedStruct(id, true);
    } else if (type.kind == TypeKind::Array || (type.kind == TypeKind::Matrix && type.width == 2)) {
      const TypeId element = stored(type.element);
      const Type& shape = module_[element];
      const bool isSmall = shape.isScalarOrVector() && shape.width < 3;
      result = module_.types.array(isSmall ? vectorType(shape.scalar, 4) : element, type.count);
    } else if (type.scalar == ScalarKind::Bool) {
      result = vectorType(ScalarKind::Uint, type.width);
    }
    return stored_[id] = result;
  }

  /// naga forgets a struct's own `@align`s where it is a member, so the member must say it again.
  uint32_t statedAlign(TypeId id) const {
    while (module_[id].kind == TypeKind::Array) id = module_[id].element;
    const auto isStated = [](const Member& member) { return member.align != 0; };
    return std::ranges::any_of(module_[id].members, isStated) ? kRowBytes : 0;
  }

  TypeId storedStruct(TypeId id, bool isNested) {
    std::vector<Member> members = module_[id].members;
    uint32_t align = 0;
    for (Member& member : members) {
      member.type = stored(member.type);
      member.align = statedAlign(member.type);
      align = std::max(align, layoutOf(module_.types, member.type, Packing::Wgsl).align);
    }
    if (isNested && align < kRowBytes) members[0].align = kRowBytes;
    if (members == module_[id].members) return id;
    return module_.types.addStruct(module_[id].name + (isNested ? "_std140" : ""), members);
  }

  void retype(GlobalId id) {
    Global& global = module_[id];
    Instruction& declaration = module_[global.value];
    if (declaration.name.empty()) declaration.name = instanceName(module_[global.type].name);
    if (global.packing != Packing::Std140) return;
    const bool isStruct = module_[global.type].kind == TypeKind::Struct;
    global.type = isStruct ? storedStruct(global.type, false) : stored(global.type);
    global.packing = Packing::Wgsl;
    declaration.type = module_.types.pointer(AddressSpace::Uniform, global.type);
  }

  static std::string instanceName(std::string block) {
    if (block.empty() || block[0] < 'A' || block[0] > 'Z') return block + "_block";
    block[0] = static_cast<char>(block[0] - 'A' + 'a');
    return block;
  }

  void gather(BindingPoint binding, std::vector<GlobalId>& globals) {
    const auto offsetOf = [&](GlobalId id) { return *module_[id].looseOffset; };
    std::ranges::stable_sort(globals, {}, offsetOf);
    std::vector<Member> members;
    std::vector<uint32_t> positions;
    members.reserve(globals.size());
    positions.reserve(globals.size());
    uint32_t start = 0;
    if (offsetOf(globals[0]) != 0) members.push_back({.name = "padding", .type = kUint});
    for (const GlobalId id : globals) {
      // Two stages may each declare the same uniform.
      if (members.empty() || offsetOf(id) != start) {
        const Global& global = module_[id];
        const TypeId type = global.packing == Packing::Std140 ? stored(global.type) : global.type;
        if (!members.empty()) reach(members.back(), start, type, offsetOf(id));
        members.push_back({.name = module_.nameOf(id), .type = type, .align = statedAlign(type)});
        start = offsetOf(id);
      }
      positions.push_back(static_cast<uint32_t>(members.size() - 1));
    }
    const TypeId type = module_.types.addStruct("Uniforms", std::move(members));
    const GlobalId buffer = module_.addGlobal(
        "uniforms", {.type = type, .space = AddressSpace::Uniform, .binding = binding});
    for (size_t i = 0; i < globals.size(); ++i) {
      places_[module_[globals[i]].value] = {module_[buffer].value, positions[i]};
    }
  }

  /// Pads `member`, which is at `start`, if the next would otherwise fall short of `offset`.
  void reach(Member& member, uint32_t start, TypeId next, uint32_t offset) const {
    const uint32_t end = start + layoutOf(module_.types, member.type, Packing::Wgsl).size;
    const uint32_t align = layoutOf(module_.types, next, Packing::Wgsl).align;
    if (roundUp(end, align) != offset) member.size = offset - start;
  }

  bool reachesUniform(const Instruction& instruction) const {
    if (instruction.operands.empty() || !instruction.operands[0]) return false;
    const Type& pointer = module_.typeOf(instruction.operands[0]);
    return pointer.space == AddressSpace::Uniform && pointer.kind == TypeKind::Pointer;
  }

  ValueId redirect(const Builder& builder, ValueId id) {
    Instruction& instruction = module_[id];
    ValueId& base = instruction.operands[0];
    if (const Place* place = places_.find(base))
      base = builder.member(place->buffer, place->member);
    switch (instruction.op) {
      case Op::Member: return builder.member(base, instruction.immediate);
      case Op::Index: return builder.index(base, instruction.operands[1]);
      case Op::Let: return builder.let(instruction.name, base);
      case Op::Load:
        if (module_.typeOf(base).element == instruction.type) return builder.keep(id);
        return unpack(builder, builder.load(base), instruction.type);
      default: return builder.keep(id);
    }
  }

  /// A stored value as the `type` that it stands for.
  ValueId unpack(const Builder& builder, ValueId value, TypeId type) {
    if (module_[value].type == type) return value;
    const Type& shape = module_[type];
    if (shape.isScalarOrVector()) {
      return builder.convert(shape.scalar, builder.swizzle(value, Swizzle::first(shape.width)));
    }
    if (shape.kind == TypeKind::Matrix) return unpackParts(builder, value, type);
    return builder.call(unpacker(module_[value].type, type), {value});
  }

  ValueId unpackParts(const Builder& builder, ValueId value, TypeId type) {
    const Type& shape = module_[type];
    std::vector<ValueId> parts;
    parts.reserve(shape.members.size() + shape.count);
    for (uint32_t i = 0; i < shape.members.size(); ++i) {
      parts.push_back(unpack(builder, builder.member(value, i), shape.members[i].type));
    }
    for (uint32_t i = 0; i < shape.count; ++i) {
      parts.push_back(
          unpack(builder, builder.index(value, builder.number(kInt, i)), shape.element));
    }
    return builder.construct(type, parts);
  }

  ValueId unpackArray(const Builder& builder, ValueId value, TypeId type) {
    const ValueId result = builder.variable("result", type);
    const ValueId loop = builder.loop();
    const ValueId i = builder.inside(loop, kSetup).variable("i", kInt, builder.zero(kInt));
    const Builder test = builder.inside(loop, kTest);
    test.jump(Op::Yield, test.op(Op::Less, {test.load(i), test.number(kInt, module_[type].count)}));
    const Builder body = builder.inside(loop, kBody);
    const ValueId element = unpack(body, body.index(value, body.load(i)), module_[type].element);
    body.store(body.index(result, body.load(i)), element);
    const Builder step = builder.inside(loop, kStep);
    step.store(i, step.op(Op::Add, {step.load(i), step.number(kInt, 1)}));
    return builder.load(result);
  }

  FunctionId unpacker(TypeId from, TypeId to) {
    FunctionId& function = unpackers_[{from, to}];
    if (function) return function;
    const bool isArray = module_[to].kind == TypeKind::Array;
    function = module_.addFunction("unpack_" + (isArray ? "array" : module_[to].name), to);
    const ValueId value = module_.addParameter(function, "stored", from);
    const Builder body(module_, module_[function].body);
    body.jump(Op::Return, isArray ? unpackArray(body, value, to) : unpackParts(body, value, to));
    return function;
  }

  Module& module_;
  HashMap<TypeId, TypeId> stored_;
  HashMap<ValueId, Place> places_;
  std::map<std::pair<TypeId, TypeId>, FunctionId> unpackers_;
};

}  // namespace

void layOutUniforms(Module& module) {
  UniformLayout(module).run();
}

}  // namespace matiz::wgsl
