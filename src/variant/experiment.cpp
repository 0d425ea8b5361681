#include "variant/experiment.hpp"

#include "base/error.hpp"
#include "frame/validate.hpp"
#include "transform/double_arithmetic.hpp"
#include "transform/drop_arithmetic.hpp"
#include "transform/drop_reads.hpp"
#include "transform/entry_point.hpp"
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
Variant withShading(const Frame& frame) {
  Frame varied = frame;
  editShading(varied, Transform);
  return varied;
}

Variant noArithmeticFewerTexels(const Frame& frame) {
  Variant varied = fewerTexels(frame);
  if (auto* fewer = std::get_if<Frame>(&varied)) editShading(*fewer, transform::dropArithmetic);
  return varied;
}

Variant noReads(const Frame& frame) {
  Frame varied = frame;
  bool changed = false;
  editShading(varied, [&](ir::Module& module, ir::EntryPoint& entry) {
    changed = transform::dropReads(module, entry) || changed;
  });
  if (!changed) return NotApplicable{"the shader reads no texture or buffer"};
  return varied;
}

Variant noPixels(const Frame& frame) {
  Frame varied = frame;
  auto* pass = std::get_if<frame::RenderPass>(&varied.steps.front());
  if (pass == nullptr) return NotApplicable{"it is a compute pass"};
  // Not an empty rectangle, for which a driver may skip the draw.
  for (frame::Draw& draw : pass->draws) draw.scissor = {0, 0, 1, 1};
  return varied;
}

Variant emptyPass(const Frame& frame) {
  Frame varied = frame;
  if (auto* render = std::get_if<frame::RenderPass>(&varied.steps.front())) {
    render->draws.clear();
    return varied;
  }
  // With no dispatch at all, a driver may leave the pass out.
  for (frame::Dispatch& dispatch : std::get<frame::ComputePass>(varied.steps.front()).dispatches) {
    dispatch.workgroups = {1, 1, 1};
    dispatch.indirect.reset();
  }
  editShading(varied, [](ir::Module& module, ir::EntryPoint& entry) {
    transform::replaceEntryFunction(module, entry);
  });
  return varied;
}

// clang-format off
constexpr ExperimentInfo kExperiments[] = {
    {Experiment::Control,                 "control",                    "normal again",      control},
    {Experiment::HalfResolution,          "half_resolution",            "half resolution",   halfResolution},
    {Experiment::NoArithmetic,            "no_arithmetic",              "no arithmetic",     withShading<transform::dropArithmetic>},
    {Experiment::FewerTexels,             "fewer_texels",               "fewer texels",      fewerTexels},
    {Experiment::NarrowerTexels,          "narrower_texels",            "narrower texels",   narrowerTexels},
    {Experiment::NoArithmeticFewerTexels, "no_arithmetic_fewer_texels", "no arithmetic, fewer texels", noArithmeticFewerTexels},
    {Experiment::DoubleArithmetic,        "double_arithmetic",          "double arithmetic", withShading<transform::doubleArithmetic>},
    {Experiment::TinyTextures,            "tiny_textures",              "tiny textures",     tinyTextures},
    {Experiment::NoReads,                 "no_reads",                   "no reads",          noReads},
    {Experiment::NoShading,               "no_shading",                 "no shading",        withShading<transform::dropShading>},
    {Experiment::HalfTarget,              "half_target",                "half its own size", halfTarget},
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

std::string whyInvalid(const frame::Frame& variant) {
  try {
    frame::validate(variant);
    return {};
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Input) throw;
    return fmt::format("it cannot be run ({})", error.message());
  }
}

}  // namespace matiz::variant
