#include "variant/rewrite/table.hpp"

#include "variant/rewrite/proposers.hpp"

namespace matiz::variant::rewrite {

std::span<const Rewrite> allRewrites() {
  // What removes work comes before what moves it, so that costs are those of the work that is left.
  // clang-format off
  static constexpr Rewrite kRewrites[] = {
      {"fix-uniforms",    false, proposeFixedUniforms},
      {"idle-depth",      false, proposeIdleDepth},
      {"unused-output",   false, proposeUnusedOutputs},
      {"unused-varyings", false, proposeUnusedVaryings},
      {"vertex-cache",    false, proposeVertexCache},
      {"front-to-back",   false, proposeFrontToBack},
      {"discard-samples", false, proposeDiscardedSamples},
      {"hoist",           false, proposeHoisting},
      {"branch",          false, proposeBranches},
      {"select",          false, proposeSelects},
      {"narrow-format",   true,  proposeNarrowFormats},
      {"simplify",        true,  proposeSimplerMeshes},
      {"smoothstep",      true,  proposeSoftEdges},
      {"mediump",         true,  proposeMediump},
      {"f16",             true,  proposeHalfFloats},
  };
  // clang-format on
  return kRewrites;
}

}  // namespace matiz::variant::rewrite
