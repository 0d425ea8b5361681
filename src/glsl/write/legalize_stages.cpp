#include "glsl/write/legalize_stages.hpp"

#include "ir/builder.hpp"
#include "transform/entry_point.hpp"

namespace matiz::glsl::writing {

using namespace ir;

void legalizeStages(Module& module) {
  for (EntryPoint& entry : module.entryPoints) {
    transform::flattenIntegerVaryings(module, entry);
    if (entry.stage != Stage::Vertex ||
        transform::findBuiltin(module, entry.outputs, BuiltinValue::PointSize)) {
      continue;
    }
    entry.outputs.push_back(module.addGlobal(
        "gl_PointSize",
        {.type = kFloat, .space = AddressSpace::Output, .io = {.builtin = BuiltinValue::PointSize}},
        Builder(module, module.root).number(kFloat, 1)));
  }
}

}  // namespace matiz::glsl::writing
