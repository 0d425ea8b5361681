#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/error.hpp"
#include "sim/pipeline/pass.hpp"

namespace matiz::sim {
namespace {

using Triple = std::array<uint32_t, 3>;

constexpr uint32_t kMostWorkgroups = 65535;  // Along each axis, as in WebGPU.
constexpr uint64_t kMostInvocations = uint64_t{1} << 34;
/// One core takes about this many lanes of consecutive workgroups at a time.
constexpr uint32_t kUnitLanes = 4096;

uint64_t volumeOf(const Triple& size) {
  return uint64_t{size[0]} * size[1] * size[2];
}

Triple placeIn(const Triple& size, uint64_t index) {
  return {static_cast<uint32_t>(index % size[0]), static_cast<uint32_t>(index / size[0] % size[1]),
          static_cast<uint32_t>(index / size[0] / size[1])};
}

/// WebGPU refuses a dispatch that is too large, and skips it if its size comes from a buffer.
Triple workgroupsOf(const Memory& memory, const frame::Dispatch& dispatch) {
  Triple size = dispatch.workgroups;
  if (dispatch.indirect) {
    std::memcpy(size.data(), &memory.buffer(dispatch.indirect->buffer)[dispatch.indirect->offset],
                sizeof size);
  }
  if (std::ranges::max(size) <= kMostWorkgroups) return size;
  if (dispatch.indirect) return {};
  throw inputError("a dispatch of {}x{}x{} workgroups has more than {} along one axis", size[0],
                   size[1], size[2], kMostWorkgroups);
}

class DispatchRun {
 public:
  DispatchRun(const Gpu& gpu, const Program& program, const frame::Dispatch& dispatch, size_t call)
      : program_(program),
        dispatch_(dispatch),
        call_(call),
        workgroups_(workgroupsOf(gpu.memory, dispatch)),
        shape_(shapeOf(program, gpu.options)) {
    for (uint32_t i = 0; i < workgroupSize_; ++i) {
      const Triple id = placeIn(program.workgroupSize, i);
      for (size_t axis = 0; axis < id.size(); ++axis) localIds_[axis].push_back(id[axis]);
    }
  }

  uint64_t invocations() const { return volumeOf(workgroups_) * workgroupSize_; }

  /// Runs about `share` of the invocations, and gives their number. `order` moves on past them.
  uint64_t run(Team& team, Cores& cores, double share, uint64_t& order) const {
    const uint64_t units = (volumeOf(workgroups_) + unitWorkgroups_ - 1) / unitWorkgroups_;
    if (units == 0) return 0;
    if (static_cast<double>(invocations()) * share > kMostInvocations) {
      throw inputError("a dispatch of {} invocations is too large to simulate; the most is {}",
                       invocations(), kMostInvocations);
    }
    const auto chosen = std::max<uint64_t>(std::llround(static_cast<double>(units) * share), 1);
    std::atomic<uint64_t> ran = 0;
    team.forEach(chosen, program_.dependsOnOrder, [&](size_t index, uint32_t thread) {
      // One unit from each stretch, at a place that the golden ratio keeps from forming columns.
      const auto boundary = [&](uint64_t i) {
        return (i * (units / chosen)) + (i * (units % chosen) / chosen);
      };
      const uint64_t length = boundary(index + 1) - boundary(index);
      const double place = static_cast<uint32_t>((index + 1) * 0x9E3779B9U) * 0x1p-32;
      ran += runUnit(cores[thread],
                     boundary(index) + static_cast<uint64_t>(place * static_cast<double>(length)),
                     order);
    });
    order += volumeOf(workgroups_) * shape_.workgroupLanes;
    return ran;
  }

 private:
  uint64_t runUnit(Core& core, uint64_t unit, uint64_t order) const {
    core.beginUnit();
    Executor& executor = core.bound(program_, call_, dispatch_.bindings);
    const uint32_t stride = shape_.workgroupLanes;
    const uint64_t end = std::min((unit + 1) * unitWorkgroups_, volumeOf(workgroups_));
    uint64_t first = unit * unitWorkgroups_;
    Batch batch;
    batch.placeOf = [&](uint32_t lane) {
      Place place = placeIn(workgroups_, first + (lane / stride));
      const Triple local = placeIn(program_.workgroupSize, lane % stride);
      for (size_t i = 0; i < 3; ++i) place[i] = (place[i] * program_.workgroupSize[i]) + local[i];
      return place;
    };
    for (; first < end; first += shape_.lanes / stride) {
      const auto count =
          static_cast<uint32_t>(std::min<uint64_t>(shape_.lanes / stride, end - first));
      batch.running = LaneMask::first(stride == workgroupSize_ ? count * stride : 0);
      for (uint32_t i = 0; i < count; ++i) {
        feed(executor, i * stride, placeIn(workgroups_, first + i));
        if (stride == workgroupSize_) continue;
        for (uint32_t lane = 0; lane < workgroupSize_; ++lane)
          batch.running.set((i * stride) + lane);
      }
      batch.real = batch.running;
      batch.order = order + (first * stride);
      core.run(executor, batch, call_);
    }
    const uint64_t invocations = (end - (unit * unitWorkgroups_)) * workgroupSize_;
    core.work(call_).computeInvocations += invocations;
    return invocations;
  }

  void feed(Executor& executor, uint32_t firstLane, const Triple& workgroup) const {
    using enum ir::BuiltinValue;
    for (size_t port = 0; port < program_.inputs.size(); ++port) {
      for (uint32_t axis = 0; axis < program_.inputs[port].width; ++axis) {
        Word* input = executor.input(port, axis);
        if (input == nullptr) continue;
        const std::span lanes(input + firstLane, workgroupSize_);
        const auto fromLocalId = [&](uint32_t base) {
          std::ranges::transform(localIds_[axis], lanes.begin(),
                                 [=](Word id) { return base + id; });
        };
        switch (program_.inputs[port].io.builtin) {
          case LocalInvocationId: fromLocalId(0); break;
          case GlobalInvocationId:
            fromLocalId(workgroup[axis] * program_.workgroupSize[axis]);
            break;
          case WorkgroupId: std::ranges::fill(lanes, workgroup[axis]); break;
          case NumWorkgroups: std::ranges::fill(lanes, workgroups_[axis]); break;
          default: std::iota(lanes.begin(), lanes.end(), 0);
        }
      }
    }
  }

  const Program& program_;
  const frame::Dispatch& dispatch_;
  size_t call_;
  Triple workgroups_;
  BatchShape shape_;
  uint32_t workgroupSize_ = static_cast<uint32_t>(volumeOf(program_.workgroupSize));
  uint32_t unitWorkgroups_ = kUnitLanes / shape_.workgroupLanes;
  std::array<std::vector<Word>, 3> localIds_;
};

}  // namespace

void runPass(const Gpu& gpu, const frame::ComputePass& pass, PassCounts& counts) {
  Cores cores(gpu, pass.dispatches.size(), 0);
  const auto planned = [&](size_t call) {
    const frame::Dispatch& dispatch = pass.dispatches[call];
    const frame::Shader& shader = gpu.memory.frame().computePipelines[dispatch.pipeline].compute;
    return DispatchRun(gpu, cores.use(shader), dispatch, call);
  };

  double share = 1;
  if (gpu.options.sampleLanes) {
    double expected = 0;
    for (size_t call = 0; call < pass.dispatches.size(); ++call) {
      expected += static_cast<double>(planned(call).invocations());
    }
    if (expected > 0)
      share = std::min(static_cast<double>(*gpu.options.sampleLanes) / expected, 1.0);
  }

  // Each is planned when its turn comes, since an earlier one may write its size.
  double invocations = 0;
  uint64_t ran = 0;
  uint64_t order = 0;
  for (size_t call = 0; call < pass.dispatches.size(); ++call) {
    counts.draws.push_back(
        {gpu.memory.frame().computePipelines[pass.dispatches[call].pipeline].name});
    const DispatchRun dispatch = planned(call);
    ran += dispatch.run(gpu.team, cores, share, order);
    invocations += static_cast<double>(dispatch.invocations());
  }
  if (invocations > 0) counts.sampledShare = static_cast<double>(ran) / invocations;
  cores.addTo(counts);
}

}  // namespace matiz::sim
