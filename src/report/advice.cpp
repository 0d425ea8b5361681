#include "report/advice.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace matiz::report {
namespace {

using study::Cause;
using variant::Experiment;

constexpr std::string_view kFewerPixels = "Run this pass at half resolution and scale it up.";

// clang-format off
constexpr Tip kTips[] = {
    {Cause::Arithmetic, "Do less for each pixel: fewer rounds and octaves, earlier exits.", Experiment::NoArithmetic},
    {Cause::Arithmetic, "Compute what depends on uniforms alone once, on the host or for each vertex."},
    {Cause::Arithmetic, "Bake what never changes, such as noise, into a small texture."},
    {Cause::Arithmetic, kFewerPixels, Experiment::HalfResolution},

    {Cause::Bandwidth, "Use formats with half the bytes a texel.", Experiment::NarrowerTexels},
    {Cause::Bandwidth, "Read smaller textures, or higher mip levels.", Experiment::FewerTexels},
    {Cause::Bandwidth, "Drop unused channels, and merge passes that only hand pixels on."},
    {Cause::Bandwidth, kFewerPixels, Experiment::HalfResolution},

    {Cause::Locality, "Give the textures mipmaps, or read smaller ones.", Experiment::FewerTexels},
    {Cause::Locality, "Keep neighbouring pixels' reads close: a smaller radius, or one random offset for each tile."},
    {Cause::Locality, kFewerPixels, Experiment::HalfResolution},

    {Cause::TextureRate, "Read fewer times: split a blur in two, let one linear read stand for four, pack channels.", Experiment::NoReads},
    {Cause::TextureRate, "Use narrower formats, which filter faster.", Experiment::NarrowerTexels},
    {Cause::TextureRate, "Use a cheaper filter: no anisotropy, and one mip level in place of two."},
    {Cause::TextureRate, kFewerPixels, Experiment::HalfResolution},

    {Cause::Fill, "Cover fewer pixels: merge this pass into its neighbour, scissor it, cut overdraw."},
    {Cause::Fill, kFewerPixels, Experiment::HalfResolution},
    {Cause::Fill, "Tune the shader last: it is the smaller part.", Experiment::NoShading},
    {Cause::Fill, "Give it a smaller target.", Experiment::HalfTarget},

    {Cause::Geometry, "Draw fewer triangles: levels of detail, and culling before the draw."},
    {Cause::Geometry, "Index the mesh, order it for the vertex cache, and pass fewer varyings."},

    {Cause::Overhead, "Leave the shader alone: merge this pass with others, or run it less often."},
};
// clang-format on

std::optional<double> ratioOf(const study::PassDiagnosis& pass, Experiment experiment) {
  for (const study::ExperimentResult& result : pass.experiments) {
    if (result.experiment == experiment && result.ratio) return result.ratio->value;
  }
  return std::nullopt;
}

void addTips(const study::PassDiagnosis& pass, Cause cause, std::vector<std::string>& advice) {
  for (const Tip& tip : kTips) {
    if (tip.cause != cause) continue;
    std::string text = std::string(tip.text);
    if (tip.measuredBy) {
      const double ratio = ratioOf(pass, *tip.measuredBy).value_or(1);
      if (ratio > kWorthSaying) continue;
      text +=
          fmt::format(" (\"{}\" saved {:.0f}%.)", info(*tip.measuredBy).label, 100 * (1 - ratio));
    }
    if (std::ranges::find(advice, text) == advice.end()) advice.push_back(std::move(text));
  }
}

}  // namespace

std::span<const Tip> allTips() {
  return kTips;
}

std::vector<std::string> advise(const study::PassDiagnosis& pass) {
  if (pass.isMinor) return {"Start with the dearer passes."};
  std::vector<std::string> advice;
  advice.reserve(pass.inputsToSupply.size());
  for (const scene::Assumption& input : pass.inputsToSupply) {
    advice.push_back(
        fmt::format("Give the real {} with {}, and run again.", input.name, input.option));
  }
  // Where both limit it, traffic comes first: it is what slower devices have least of.
  if (pass.verdict == study::Verdict::Both) addTips(pass, Cause::Locality, advice);
  if (pass.cause) addTips(pass, *pass.cause, advice);
  if (advice.empty()) {
    advice.emplace_back(
        "Start with the experiment whose bar is shortest: it bounds what that kind of "
        "change can win.");
    advice.emplace_back(
        "Run again on an idle device, at the size and with the inputs that you ship.");
  }
  return advice;
}

}  // namespace matiz::report
