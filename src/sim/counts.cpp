#include "sim/counts.hpp"

namespace matiz::sim {

WorkCounts& WorkCounts::operator+=(const WorkCounts& other) {
  using W = WorkCounts;
  static constexpr std::array kCounters{&W::vertices,
                                        &W::vertexInvocations,
                                        &W::triangles,
                                        &W::lines,
                                        &W::points,
                                        &W::culledTriangles,
                                        &W::fragments,
                                        &W::quads,
                                        &W::helperLanes,
                                        &W::partialFragments,
                                        &W::earlyRejections,
                                        &W::lateRejections,
                                        &W::discards,
                                        &W::depthTests,
                                        &W::depthWrites,
                                        &W::blends,
                                        &W::operations,
                                        &W::computeInvocations,
                                        &W::flops};
  static_assert(sizeof(W) == (kCounters.size() * sizeof(uint64_t)) + sizeof(TriangleSizes));
  for (const auto counter : kCounters) this->*counter += other.*counter;
  for (size_t i = 0; i < triangleSizes.size(); ++i) triangleSizes[i] += other.triangleSizes[i];
  return *this;
}

}  // namespace matiz::sim
