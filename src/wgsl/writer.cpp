#include "wgsl/writer.hpp"

#include "transform/convert_coordinates.hpp"
#include "transform/widen_swizzle_stores.hpp"
#include "wgsl/cut_chains.hpp"
#include "wgsl/lay_out_uniforms.hpp"
#include "wgsl/legalize_constants.hpp"
#include "wgsl/legalize_stages.hpp"
#include "wgsl/legalize_textures.hpp"
#include "wgsl/polyfills.hpp"
#include "wgsl/printer.hpp"
#include "wgsl/reflect.hpp"

namespace matiz::wgsl {

Output write(ir::Module module) {
  transform::convertCoordinates(module, ir::Coordinates::WebGpu);
  const DeclaredResources declared = declaredResources(module);

  legalizeStages(module);
  layOutUniforms(module);
  legalizeTextures(module);
  transform::widenSwizzleStores(module);
  cutChains(module);
  legalizeConstants(module);
  addPolyfills(module);

  const emit::Inlining inlining(module);
  Symbols symbols(module, inlining);
  Output output{.text = print(module, inlining, symbols)};
  output.reflection = reflect(module, symbols, declared);
  return output;
}

}  // namespace matiz::wgsl
