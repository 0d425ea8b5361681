#include "variant/rewrite/sample.hpp"

#include "sim/simulate.hpp"

namespace matiz::variant::rewrite {

sim::FrameCounts sampleCounts(const frame::Frame& frame) {
  constexpr uint64_t kLanes = 16384;
  return sim::simulate(frame, {.sampleLanes = kLanes}).counts;
}

}  // namespace matiz::variant::rewrite
