#include "glsl/separate_textures.hpp"

namespace matiz::glsl {

Operand combineSampler(Context& context, TypeId type, const CallSite& call) {
  ir::Types& types = context.module.types;
  ir::TextureType plain = types[type].texture;
  const bool compares = std::exchange(plain.depth, false);
  const TypeId separate = context.types.separateTexture(types.texture(plain));
  const std::span<Argument> arguments = call.arguments;
  if (arguments.size() != 2 || arguments[0].type != separate ||
      types[arguments[1].type].kind != TypeKind::Sampler) {
    throw context.error(call.span, "'{}' is made from a '{}' and a 'sampler'", call.name,
                        context.nameOf(separate));
  }
  const Resource both{resourceOf(context, arguments[0]).value,
                      resourceOf(context, arguments[1]).sampler};
  settleHandle(context, both.value, type, arguments[0].span);
  settleHandle(context, both.sampler, types.sampler(compares), arguments[1].span);
  std::vector<Resource>& resources = context.linkage.resources;
  resources.push_back(both);
  return {.type = type,
          .span = call.span,
          .firstResource = static_cast<uint32_t>(resources.size() - 1)};
}

void settleHandle(Context& context, ValueId handle, TypeId type, const Span& use) {
  ir::Instruction& declaration = context.module[handle];
  const bool isOpen = context.linkage.settledHandles.insert(handle).second;
  if (declaration.type == type) return;
  if (!isOpen || declaration.op != Op::Global) {
    throw context.error(use,
                        "this use of '{}' is not supported: a separate texture or sampler that "
                        "compares depths must be a uniform that is used for nothing else",
                        declaration.name);
  }
  declaration.type = context.module[declaration.global()].type = type;
}

}  // namespace matiz::glsl
