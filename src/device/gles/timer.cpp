#include "device/gles/timer.hpp"

namespace matiz::device::gles {
namespace {

/// Whether the clock has jumped or changed its rate since this was last asked.
bool wasDisjoint() {
  GLint disjoint = 0;
  glGetIntegerv(GL_GPU_DISJOINT_EXT, &disjoint);
  return disjoint != 0;
}

}  // namespace

Timer::Timer(const Context& context, size_t passes) : context_(context), passes_(passes) {
  if (!context.info().hasTimestamps) return;
  queries_.reserve(2 * passes);
  for (size_t i = 0; i < 2 * passes; ++i) queries_.emplace_back(glGenQueries, glDeleteQueries);
  wasDisjoint();
}

void Timer::beginPass() {
  // Keeps the pass from starting while the work before it drains.
  if (context_.has().es31) glMemoryBarrier(GL_ALL_BARRIER_BITS);
  stamp();
}

void Timer::endPass() {
  stamp();
  // A tiler may drop a pass that it has not yet begun, once a later one clears the same target.
  glFlush();
}

/// A software driver gathers its work by tile, and would read the clock in the middle of it.
void Timer::stamp() {
  if (queries_.empty()) return;
  if (context_.info().software) glFinish();
  glQueryCounterEXT(queries_[next_++].name(), GL_TIMESTAMP_EXT);
  if (context_.info().software) glFinish();
}

std::vector<Timestamps> Timer::results() const {
  std::vector<Timestamps> pairs(passes_);
  if (queries_.empty()) return pairs;
  const auto read = [&](size_t query) {
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64vEXT(queries_[query].name(), GL_QUERY_RESULT, &nanoseconds);
    return nanoseconds;
  };
  for (size_t i = 0; i < passes_; ++i) pairs[i] = {read(2 * i), read((2 * i) + 1)};
  return wasDisjoint() ? std::vector<Timestamps>(passes_) : pairs;
}

}  // namespace matiz::device::gles
