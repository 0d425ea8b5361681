#include "variant/experiment.hpp"

#include "transform/double_arithmetic.hpp"
#include "transform/drop_arithmetic.hpp"
#include "transform/drop_reads.hpp"
#include "variant/edit.hpp"
#include "variant/half_resolution.hpp"
#include "variant/texels.hpp"

namespace matiz::variant {
namespace {

using frame::Frame;

Variant control(const Frame& frame) {
  return frame;
}

template <void (*Transform)(ir::Module&, ir::EntryPoint&)>
Variant withFragmentShaders(const Frame& frame) {
  Frame varied = frame;
  editFragmentShaders(varied, Transform);
  return varied;
}

Variant noArithmeticFewerTexels(const Frame& frame) {
  Variant varied = fewerTexels(frame);
  if (auto* fewer = std::get_if<Frame>(&varied))
    editFragmentShaders(*fewer, transform::dropArithmetic);
  return varied;
}

Variant noReads(const Frame& frame) {
  Frame varied = frame;
  bool changed = false;
  editFragmentShaders(varied, [&](ir::Module& module, ir::EntryPoint& entry) {
    changed = transform::dropReads(module, entry) || changed;
  });
  if (!changed) return NotApplicable{"the fragment stage reads no texture"};
  return varied;
}

Variant noPixels(const Frame& frame) {
  Frame varied = frame;
  // Not an empty rectangle, for which a driver may skip the draw.
  for (frame::Draw& draw : onlyPass(varied).draws) draw.scissor = {0, 0, 1, 1};
  return varied;
}

Variant emptyPass(const Frame& frame) {
  Frame varied = frame;
  onlyPass(varied).draws.clear();
  return varied;
}

// clang-format off
constexpr ExperimentInfo kExperiments[] = {
    {Experiment::Control,                 "control",                    "normal again",      control},
    {Experiment::HalfResolution,          "half_resolution",            "half resolution",   halfResolution},
    {Experiment::NoArithmetic,            "no_arithmetic",              "no arithmetic",     withFragmentShaders<transform::dropArithmetic>},
    {Experiment::FewerTexels,             "fewer_texels",               "fewer texels",      fewerTexels},
    {Experiment::NarrowerTexels,          "narrower_texels",            "narrower texels",   narrowerTexels},
    {Experiment::NoArithmeticFewerTexels, "no_arithmetic_fewer_texels", "no arithmetic, fewer texels", noArithmeticFewerTexels},
    {Experiment::DoubleArithmetic,        "double_arithmetic",          "double arithmetic", withFragmentShaders<transform::doubleArithmetic>},
    {Experiment::TinyTextures,            "tiny_textures",              "16x16 textures",    tinyTextures},
    {Experiment::NoReads,                 "no_reads",                   "no reads",          noReads},
    {Experiment::NoShading,               "no_shading",                 "no shading",        withFragmentShaders<transform::dropShading>},
    {Experiment::NoPixels,                "no_pixels",                  "no pixels",         noPixels},
    {Experiment::EmptyPass,               "empty_pass",                 "empty pass",        emptyPass},
};
// clang-format on

}  // namespace

std::span<const ExperimentInfo> allExperiments() {
  return kExperiments;
}

const ExperimentInfo& info(Experiment experiment) {
  return kExperiments[static_cast<size_t>(experiment)];
}

}  // namespace matiz::variant
