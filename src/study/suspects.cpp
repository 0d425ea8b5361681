#include "study/suspects.hpp"

#include <algorithm>

#include "analysis/static_cost.hpp"
#include "variant/shader_uses.hpp"

namespace matiz::study {
namespace {

constexpr size_t kMostSuspects = 3;
constexpr double kLeastShare = 0.05;

}  // namespace

std::vector<Suspect> findSuspects(const frame::Frame& frame, Cause cause) {
  const bool isCompute = std::holds_alternative<frame::ComputePass>(frame.steps.front());
  const auto shaders =
      variant::shadersOf(frame, 0, isCompute ? ir::Stage::Compute : ir::Stage::Fragment);
  const bool isInShader =
      cause != Cause::Geometry && cause != Cause::Fill && cause != Cause::Overhead;
  if (!isInShader || shaders.size() != 1) return {};

  std::vector<Suspect> suspects;
  double total = 0;
  for (analysis::LineCost& line :
       analysis::staticCostByLine(*shaders[0]->module, shaders[0]->entry())) {
    const double cost = cause == Cause::Arithmetic ? line.operations : line.reads;
    if (cost > 0) suspects.push_back({std::move(line.location), cost});
    total += cost;
  }
  for (Suspect& suspect : suspects) suspect.share /= total;
  std::erase_if(suspects, [](const Suspect& suspect) { return suspect.share < kLeastShare; });
  std::ranges::stable_sort(suspects, std::greater(), &Suspect::share);
  suspects.resize(std::min(suspects.size(), kMostSuspects));
  return suspects;
}

}  // namespace matiz::study
