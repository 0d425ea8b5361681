#include "glsl/writer.hpp"

#include <cmath>

#include <fmt/core.h>

#include "glsl/write/combine_samplers.hpp"
#include "glsl/write/initialize_variables.hpp"
#include "glsl/write/legalize_operations.hpp"
#include "glsl/write/legalize_stages.hpp"
#include "glsl/write/legalize_textures.hpp"
#include "glsl/write/limits.hpp"
#include "glsl/write/printer.hpp"
#include "glsl/write/reflect.hpp"
#include "transform/convert_coordinates.hpp"

namespace matiz::glsl {
namespace {

bool fitsKind(ir::ScalarKind kind, double value) {
  switch (kind) {
    case ir::ScalarKind::Int: return value >= INT32_MIN && value <= INT32_MAX;
    case ir::ScalarKind::Uint: return value >= 0 && value <= UINT32_MAX;
    default: return std::isfinite(value);
  }
}

/// By name, or by number as in WebGPU. A value that is for another module is left alone.
void setOverrides(ir::Module& module, const std::map<std::string, double>& values) {
  for (const ir::ValueId id : module[module.root].instructions) {
    ir::Instruction& target = module[id];
    if (target.op != ir::Op::Override) continue;
    auto found = values.find(target.name);
    if (found == values.end() && target.immediate != 0) {
      found = values.find(std::to_string(target.immediate - 1));
    }
    if (found == values.end()) continue;
    const double value = found->second;
    if (!fitsKind(module[target.type].scalar, value)) {
      throw module.sources.error(target.span,
                                 fmt::format("'{}' cannot hold {}", target.name, value));
    }
    const ir::Builder builder(module, module.root);
    target.operands = {target.type == ir::kBool ? builder.boolean(value != 0)
                                                : builder.number(target.type, value)};
  }
}

}  // namespace

Output write(ir::Module module, const WriteOptions& options) {
  writing::checkExpressible(module);
  transform::convertCoordinates(module, ir::Coordinates::Gl);
  setOverrides(module, options.overrides);

  writing::Helpers helpers(module);
  writing::legalizeStages(module);
  writing::initializeVariables(module);
  writing::legalizeTextures(module);
  writing::combineSamplers(module);
  writing::legalizeOperations(module, helpers);

  const emit::Inlining inlining(module, emit::Selection::Lazy);
  const writing::Qualifiers qualifiers(module, inlining);
  const writing::Plan plan{module, helpers, inlining, qualifiers, options.isSeparate};
  Output output;
  for (const ir::EntryPoint& entry : module.entryPoints) {
    writing::Symbols symbols(plan, entry);
    (entry.stage == Stage::Vertex ? output.vertex : output.fragment) = print(plan, symbols);
    reflect(plan, symbols, output.reflection);
  }
  return output;
}

}  // namespace matiz::glsl
