#pragma once

#include <cstddef>
#include <vector>

namespace matiz::study {

/// A median, and an interval that holds the true median with at least 95% confidence.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// Fewer samples than this give no such interval.
constexpr size_t kFewestSamples = 6;

/// The interval comes from order statistics, so it assumes nothing about the shape of the noise.
Estimate median(std::vector<double> samples);

}  // namespace matiz::study
