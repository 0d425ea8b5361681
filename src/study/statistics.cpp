#include "study/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace matiz::study {
namespace {

/// How many samples may be left out at each end. Each sample falls below the true median with
/// probability one half, so the number that do is binomial.
size_t trimmable(size_t count) {
  constexpr double kEachTail = 0.025;
  const auto n = static_cast<double>(count);
  double logTerm = -n * std::log(2.0);
  double tail = std::exp(logTerm);
  size_t trimmed = 0;
  for (double k = 1;; ++k, ++trimmed) {
    logTerm += std::log((n - k + 1) / k);
    tail += std::exp(logTerm);
    if (tail > kEachTail) return trimmed;
  }
}

}  // namespace

Estimate median(std::vector<double> samples) {
  if (samples.size() < kFewestSamples) {
    throw internalError("an interval needs {} samples, not {}", kFewestSamples, samples.size());
  }
  std::ranges::sort(samples);
  const size_t last = samples.size() - 1;
  const size_t trimmed = trimmable(samples.size());
  return {(samples[last / 2] + samples[(last + 1) / 2]) / 2, samples[trimmed],
          samples[last - trimmed]};
}

}  // namespace matiz::study
