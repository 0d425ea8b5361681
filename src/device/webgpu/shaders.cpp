#include "device/webgpu/shaders.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "device/webgpu/clear_workgroup.hpp"
#include "device/webgpu/computed_overrides.hpp"
#include "device/webgpu/shader_limits.hpp"
#include "frame/passes.hpp"
#include "transform/bind_pointer_arguments.hpp"
#include "wgsl/writer.hpp"

namespace matiz::device::webgpu {

WGPUShaderModule Source::module(const Context& context) {
  const std::lock_guard lock(mutex_);
  if (!module_) module_ = context.compile(text_);
  return module_.get();
}

void Shaders::writeAll(std::span<const frame::Frame> frames) {
  std::erase_if(written_, [](const auto& entry) { return entry.first.object.expired(); });
  std::erase_if(sources_, [](const auto& source) { return source.expired(); });

  std::vector<std::shared_ptr<const ir::Module>> modules;
  for (const frame::Frame& frame : frames) {
    for (const frame::Step& step : frame.steps) {
      for (const frame::ShaderUse& use : frame::shaderUses(frame, step)) {
        const auto& module = use.shader->module;
        if (!written_.contains({module}) && std::ranges::find(modules, module) == modules.end())
          modules.push_back(module);
      }
    }
  }
  std::vector<wgsl::Output> outputs(modules.size());
  std::vector<Written> written(modules.size());
  parallelFor(modules.size(), [&](size_t i) {
    checkShaderLimits(*modules[i]);
    ir::Module module = withWorkgroupMemoryCleared(*modules[i]);
    transform::bindPointerArguments(module, transform::PointerArguments::AllButWholeVariables);
    written[i].hasComputedOverrides = dropComputedDefaults(module);
    outputs[i] = wgsl::write(std::move(module));
  });
  for (size_t i = 0; i < modules.size(); ++i) {
    written[i].source = intern(std::move(outputs[i].text));
    written[i].reflection = std::move(outputs[i].reflection);
    written_[{modules[i]}] = std::move(written[i]);
  }
}

std::shared_ptr<Source> Shaders::intern(std::string text) {
  for (const std::weak_ptr<Source>& known : sources_) {
    std::shared_ptr<Source> source = known.lock();
    if (source && source->text() == text) return source;
  }
  auto source = std::make_shared<Source>(std::move(text));
  sources_.push_back(source);
  return source;
}

WrittenStage Shaders::stageOf(const frame::Shader& shader) const {
  const auto& [source, reflection, hasComputedOverrides] = written_.at({shader.module});
  WrittenStage stage{source, reflection.entryPoints[shader.entryIndex].writtenName};
  const std::map<std::string, double> values =
      hasComputedOverrides ? computeOverrides(shader) : shader.overrides;
  for (const Reflection::Override& declared : reflection.overrides) {
    const auto given = values.find(declared.name);
    if (given == values.end()) continue;
    // One that has an id answers to nothing else.
    stage.constants[declared.id ? std::to_string(*declared.id) : declared.writtenName] =
        given->second;
  }
  for (const Reflection::Resource& resource : reflection.resources) {
    const auto& stages = resource.stages;
    if (resource.isTargetHeight &&
        std::count(stages.begin(), stages.end(), shader.entry().stage) > 0) {
      stage.targetHeight = resource.binding;
    }
  }
  return stage;
}

}  // namespace matiz::device::webgpu
