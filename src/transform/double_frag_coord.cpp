#include "transform/double_frag_coord.hpp"

#include "transform/entry_point.hpp"

namespace matiz::transform {

using namespace ir;

void doubleFragCoord(Module& module, EntryPoint& entry) {
  const GlobalId input = findBuiltin(module, entry.inputs, BuiltinValue::FragCoord);
  if (!input) return;
  const FunctionId original = entry.function;
  const GlobalId scaled = module.addGlobal("fullSizeCoord", {.type = kVec4});
  replaceGlobal(module, original, input, scaled);

  const Builder b = replaceEntryFunction(module, entry);
  const ValueId position = b.load(input);
  const ValueId doubled = b.op(Op::Multiply, {b.swizzle(position, {0, 1}), b.number(kFloat, 2)});
  const ValueId centred = b.op(Op::Subtract, {doubled, b.number(kFloat, 0.5)});
  b.store(scaled, b.construct(kVec4, {centred, b.swizzle(position, {2, 3})}));
  b.call(original);
}

}  // namespace matiz::transform
