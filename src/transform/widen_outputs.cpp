#include "transform/widen_outputs.hpp"

#include <algorithm>

#include "ir/builder.hpp"
#include "ir/walk.hpp"

namespace matiz::transform {
namespace {

using namespace ir;

void makePrivate(Module& module, FunctionId root, GlobalId id) {
  Global& global = module[id];
  global.space = AddressSpace::Private;
  global.io = {};
  const auto retype = [&](ValueId value) {
    const Type& type = module.typeOf(value);
    if (type.kind != TypeKind::Pointer || rootOf(module, value) != global.value) return;
    module[value].type = module.types.pointer(AddressSpace::Private, type.element);
  };
  retype(global.value);
  walkReachable(module, root, retype);
}

}  // namespace

void widenOutputs(Module& module, EntryPoint& fragment) {
  const auto isNarrow = [&](GlobalId id) {
    return module[id].io.builtin == BuiltinValue::None && module[module[id].type].width < 4;
  };
  if (std::none_of(fragment.outputs.begin(), fragment.outputs.end(), isNarrow)) return;

  // A wrapper sees the outputs last, wherever the user's function returns.
  const FunctionId shade = fragment.function;
  fragment.function = module.addFunction(module[shade].name);
  const Builder build(module, module[fragment.function].body);
  build.call(shade);
  for (GlobalId& output : fragment.outputs) {
    if (!isNarrow(output)) continue;
    const Type& narrow = module[module[output].type];
    Global wide = module[output];
    wide.type = vectorType(narrow.scalar, 4);
    makePrivate(module, shade, output);
    std::vector<ValueId> parts{build.load(output)};
    for (uint32_t i = narrow.width; i < 4; ++i) {
      parts.push_back(build.number(scalarType(narrow.scalar), i == 3 ? 1 : 0));
    }
    output = module.addGlobal(module.nameOf(output), wide);
    build.store(output, build.construct(wide.type, parts));
  }
}

}  // namespace matiz::transform
