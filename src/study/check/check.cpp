#include "study/check/check.hpp"

#include <array>

#include "base/error.hpp"
#include "base/suggest.hpp"
#include "study/check/measures.hpp"
#include "study/check/rules.hpp"

namespace matiz::study::check {

std::string_view name(Severity severity) {
  constexpr std::string_view kNames[] = {"note", "warning", "error"};
  return kNames[static_cast<size_t>(severity)];
}

std::span<const Code> allCodes() {
  static constexpr std::array kCodes{
      kPositionUnwritten,   kUnfilterableFormat, kNanThroughMix,  kUndefinedResult,
      kDerivativeInBranch,  kHoistableWork,      kVertexLighting, kDivergentBranch,
      kLateDepthTest,       kTinyTriangles,      kOverdraw,       kScatteredReads,
      kMultisampledGBuffer, kUnreadChannels,     kOverBudget,     kOverBaseline};
  return kCodes;
}

const Code& findCode(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Code& code : allCodes()) {
    if (code.name == name) return code;
    names.push_back(code.name);
  }
  throw inputError("no finding has the code '{}'{}", name, didYouMean(name, names));
}

std::vector<Finding> findings(const scene::Scene& scene, const Count& count,
                              const Options& options) {
  constexpr std::array kRules{checkPosition,    checkFilters,        checkHazards,
                              checkDerivatives, checkHoisting,       checkVertexLighting,
                              checkBranches,    checkEarlyDepth,     checkTriangleSizes,
                              checkOverdraw,    checkScatteredReads, checkMultisampling};
  Inspection inspection(scene, count);
  for (Pass& pass : inspection.passes) {
    options.progress("checking " + pass.name());
    for (const auto rule : kRules) rule(inspection, pass);
  }
  checkChannels(inspection);
  return std::move(inspection).findings();
}

}  // namespace matiz::study::check
