#include "variant/switchable.hpp"

#include <map>
#include <set>

#include <fmt/core.h>

#include "frame/passes.hpp"
#include "ir/validate.hpp"
#include "ir/walk.hpp"
#include "transform/double_arithmetic.hpp"
#include "transform/double_frag_coord.hpp"
#include "transform/drop_arithmetic.hpp"
#include "transform/drop_reads.hpp"
#include "transform/entry_point.hpp"
#include "transform/merge_functions.hpp"
#include "transform/shrink_textures.hpp"
#include "variant/edit.hpp"
#include "variant/reads.hpp"
#include "variant/texels.hpp"

namespace matiz::variant {
namespace {

struct Switch {
  std::string_view name;
  std::string_view help;
  ShaderEdit edit;
};

std::vector<Switch> switchesFor(const frame::Shader& shader) {
  std::vector<Switch> switches{
      {"no_arithmetic", "keeps each read and its address, and shows a checksum of them",
       transform::dropArithmetic},
      {"double_arithmetic", "does the arithmetic twice, for the same picture",
       transform::doubleArithmetic},
  };
  if (shader.entry().stage == ir::Stage::Fragment) {
    switches.insert(switches.begin(),
                    {"half_resolution", "draw to a target half as wide and high; keep the uniforms",
                     transform::doubleFragCoord});
  }
  const auto resources = resourcesRead(shader);
  transform::Shrinks shrinks;
  for (const auto& [resource, steering] : resources) {
    const ir::Type& type = (*shader.module)[(*shader.module)[resource].type];
    if (type.kind != ir::TypeKind::Texture || type.texture.access != ir::Access::Read) continue;
    shrinks[resource] = {.shift = kFewerTexelsShift, .keepsLevel = true};
  }
  if (!shrinks.empty()) {
    switches.push_back({"fewer_texels", "bind textures a quarter as wide and high",
                        [shrinks](ir::Module& module, ir::EntryPoint& entry) {
                          transform::shrinkTextures(module, entry, shrinks);
                        }});
  }
  if (!resources.empty()) {
    switches.push_back({"no_reads", "makes each read up from its address", transform::dropReads});
  }
  return switches;
}

/// Chooses among the variants in a chain of `else if`, which ends in the shader as written.
void addSwitches(ir::Module& module, ir::EntryPoint& entry, const std::vector<Switch>& switches) {
  const ir::Builder root(module, module.root);
  std::vector<ir::ValueId> flags(switches.size());
  for (size_t i = 0; i < flags.size(); ++i) {
    flags[i] = root.append({.op = ir::Op::Override,
                            .type = ir::kBool,
                            .operands = {root.boolean(false)},
                            .name = std::string(switches[i].name)});
  }

  const ir::EntryPoint original = entry;
  module[original.function].name = "shade";
  ir::Builder b = transform::replaceEntryFunction(module, entry);
  std::map<ir::FunctionId, std::string> variantNames;
  for (size_t i = 0; i < flags.size(); ++i) {
    ir::EntryPoint varied = original;
    transform::separateCallTree(module, varied);
    switches[i].edit(module, varied);
    module[varied.function].name = "with";
    for (const ir::FunctionId id : ir::reachableFunctions(module, varied.function)) {
      variantNames[id] = fmt::format("{}_{}", module[id].name, switches[i].name);
    }
    const ir::ValueId choice = b.branch(flags[i]);
    b.inside(choice, ir::kThen).call(varied.function);
    b = b.inside(choice, ir::kElse);
  }
  b.call(original.function);

  transform::mergeEqualFunctions(module);
  for (auto& [id, name] : variantNames) module[id].name = std::move(name);
}

wgsl::Output writeWithSwitches(const frame::Shader& shader) {
  ir::Module module = *shader.module;
  const std::vector<Switch> switches = switchesFor(shader);
  addSwitches(module, module.entryPoints[shader.entryIndex], switches);
  ir::validate(module);

  wgsl::Output output = wgsl::write(std::move(module));
  std::string header = fmt::format(
      "// Set one of these to 1 in the {} stage's `constants`, and time the pass again.\n",
      shader.entry().stage == ir::Stage::Compute ? "compute" : "fragment");
  for (const Switch& option : switches) {
    header += fmt::format("//   {:<19}{}\n", option.name, option.help);
  }
  for (const Reflection::Resource& resource : output.reflection.resources) {
    if (resource.name != transform::kScratchName) continue;
    header += fmt::format("// Always bind a storage buffer of 4 bytes at group {}, binding {}.\n",
                          resource.binding.group, resource.binding.binding);
  }
  output.text.insert(0, header + "\n");
  return output;
}

}  // namespace

std::vector<SwitchableShader> writeSwitchable(const frame::Frame& frame) {
  std::vector<SwitchableShader> shaders;
  std::set<const frame::Shader*> done;
  for (const size_t step : frame::passSteps(frame)) {
    const auto add = [&](const std::string& name, const frame::Shader& shader) {
      if (!done.insert(&shader).second) return;
      shaders.push_back(
          {name.empty() ? frame::passName(frame, step) : name, writeWithSwitches(shader)});
    };
    if (const auto* pass = std::get_if<frame::RenderPass>(&frame.steps[step])) {
      for (const frame::Draw& draw : pass->draws) {
        const frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
        if (pipeline.fragment) add(pipeline.name, *pipeline.fragment);
      }
      continue;
    }
    for (const frame::Dispatch& dispatch :
         std::get<frame::ComputePass>(frame.steps[step]).dispatches) {
      const frame::ComputePipeline& pipeline = frame.computePipelines[dispatch.pipeline];
      add(pipeline.name, pipeline.compute);
    }
  }
  return shaders;
}

}  // namespace matiz::variant
