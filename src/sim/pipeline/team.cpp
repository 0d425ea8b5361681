#include "sim/pipeline/team.hpp"

#include <thread>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace matiz::sim {

struct Team::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Team::Team(const Options& options)
    : arena_(std::make_unique<Arena>(options.threads == 0 ? int{Arena::automatic}
                                                          : static_cast<int>(options.threads))),
      onProgress_(options.onProgress) {}

Team::~Team() = default;

uint32_t Team::size() const {
  return arena_->max_concurrency();
}

void Team::forEach(size_t count, bool inOrder, const Job& job) {
  const auto run = [&, caller = std::this_thread::get_id()](size_t index, uint32_t thread) {
    job(index, thread);
    if (onProgress_ && std::this_thread::get_id() == caller) onProgress_();
  };
  if (inOrder || count <= 1 || size() == 1) {
    for (size_t index = 0; index < count; ++index) run(index, 0);
    return;
  }
  // Jobs differ widely in cost, so each is a task of its own.
  arena_->execute([&] {
    tbb::parallel_for(
        size_t{0}, count,
        [&](size_t index) { run(index, tbb::this_task_arena::current_thread_index()); },
        tbb::simple_partitioner());
  });
}

}  // namespace matiz::sim
