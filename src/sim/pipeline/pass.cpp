#include "sim/pipeline/pass.hpp"

#include <algorithm>

#include "base/round_up.hpp"

namespace matiz::sim {

BatchShape shapeOf(const Program& program, const Options& options) {
  const uint32_t waveLanes = options.profile.waveLanes;
  const uint32_t wanted =
      program.dependsOnOrder ? BatchShape{}.lanes : std::clamp(options.batchLanes, 1U, kMostLanes);
  const auto [x, y, z] = program.workgroupSize;
  const bool computes = program.shader.entry().stage == ir::Stage::Compute;
  const uint32_t workgroupLanes = computes ? roundUp(x * y * z, waveLanes) : 0;
  return {roundUp(std::max(wanted, workgroupLanes), std::max(waveLanes, 64U)), waveLanes,
          workgroupLanes};
}

Core::Core(const Gpu& gpu, size_t calls, uint32_t targetHeight)
    : gpu_(gpu), targetHeight_(targetHeight), work_(calls) {
  if (gpu.options.counts) meter_ = std::make_unique<TrafficMeter>(gpu.memory, gpu.options.profile);
}

Core::Loaded& Core::load(const Program& program) {
  if (const auto found = loaded_.find(&program); found != loaded_.end()) return found->second;
  const Options& options = gpu_.options;
  const bool keepsWaveCosts =
      options.counts && options.keepsMaps && program.shader.entry().stage == ir::Stage::Fragment;
  Loaded loaded{Executor(program, shapeOf(program, options), options.stepLimit, keepsWaveCosts)};
  return loaded_.emplace(&program, std::move(loaded)).first->second;
}

Executor& Core::executor(const Program& program) {
  return load(program).executor;
}

Executor& Core::bound(const Program& program, size_t call,
                      std::span<const frame::Binding> bindings) {
  Loaded& loaded = load(program);
  if (loaded.call != call) loaded.executor.bind(gpu_.memory, bindings, targetHeight_, meter());
  loaded.call = call;
  return loaded.executor;
}

const BatchCounts& Core::run(Executor& executor, Batch& batch, size_t call) {
  const BatchCounts& counts = executor.run(batch);
  work_[call].operations += counts.operations;
  work_[call].flops += counts.flops;
  return counts;
}

void Core::beginUnit() {
  if (meter_) meter_->beginUnit();
}

void Core::addTo(const Program& program, ShaderCounts& counts) const {
  const auto found = loaded_.find(&program);
  if (found != loaded_.end()) found->second.executor.addTo(counts);
}

Core& Cores::operator[](uint32_t thread) {
  if (!cores_[thread]) cores_[thread] = std::make_unique<Core>(gpu_, calls_, targetHeight_);
  return *cores_[thread];
}

const Program& Cores::use(const frame::Shader& shader) {
  const Program& program = gpu_.programs[shader];
  if (std::ranges::find(programs_, &program) == programs_.end()) {
    programs_.push_back(&program);
    // A shader that never runs has counts too.
    (*this)[0].executor(program);
  }
  return program;
}

void Cores::addTo(PassCounts& counts) const {
  if (gpu_.options.counts) counts.shaders.resize(programs_.size());
  std::vector<const TrafficMeter*> meters;
  for (const std::unique_ptr<Core>& core : cores_) {
    if (!core) continue;
    for (size_t call = 0; call < calls_; ++call) counts.draws[call].work += core->work(call);
    for (size_t i = 0; i < counts.shaders.size(); ++i)
      core->addTo(*programs_[i], counts.shaders[i]);
    meters.push_back(core->meter());
  }
  for (const DrawCounts& call : counts.draws) counts.work += call.work;
  if (gpu_.options.counts) {
    counts.traffic = modelTraffic(gpu_.memory, gpu_.options.profile, meters, counts);
  }
}

}  // namespace matiz::sim
