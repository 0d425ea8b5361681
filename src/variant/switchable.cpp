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

std::vector<Switch> switchesFor(const frame::Shader& fragment) {
  std::vector<Switch> switches{
      {"half_resolution", "draw to a target half as wide and high; keep the uniforms",
       transform::doubleFragCoord},
      {"no_arithmetic", "keeps each read and its address, and shows a checksum of them",
       transform::dropArithmetic},
      {"double_arithmetic", "does the arithmetic twice, for the same picture",
       transform::doubleArithmetic},
  };
  transform::Shrinks shrinks;
  for (const auto& [texture, steering] : resourcesRead(fragment)) {
    if ((*fragment.module)[texture].space != ir::AddressSpace::Handle) continue;
    shrinks[texture] = {.shift = kFewerTexelsShift, .keepsLevel = true};
  }
  if (shrinks.empty()) return switches;
  switches.push_back({"fewer_texels", "bind textures a quarter as wide and high",
                      [shrinks](ir::Module& module, ir::EntryPoint& entry) {
                        transform::shrinkTextures(module, entry, shrinks);
                      }});
  switches.push_back({"no_reads", "makes each texel up from its address", transform::dropReads});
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

wgsl::Output writePipeline(const frame::RenderPipeline& pipeline) {
  const frame::Shader& fragment = *pipeline.fragment;
  ir::Module module = *fragment.module;
  const std::vector<Switch> switches = switchesFor(fragment);
  addSwitches(module, module.entryPoints[fragment.entryIndex], switches);
  ir::validate(module);

  wgsl::Output output = wgsl::write(std::move(module));
  std::string header =
      "// Set one of these to 1 in the fragment stage's `constants`, and time the pass again.\n";
  for (const Switch& option : switches) {
    header += fmt::format("//   {:<19}{}\n", option.name, option.help);
  }
  output.text.insert(0, header + "\n");
  return output;
}

}  // namespace

std::vector<SwitchableShader> writeSwitchable(const frame::Frame& frame) {
  std::vector<SwitchableShader> shaders;
  std::set<frame::RenderPipelineId> done;
  for (const size_t step : frame::passSteps(frame)) {
    const auto* pass = std::get_if<frame::RenderPass>(&frame.steps[step]);
    if (pass == nullptr) continue;
    for (const frame::Draw& draw : pass->draws) {
      const frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
      if (!pipeline.fragment || !done.insert(draw.pipeline).second) continue;
      shaders.push_back({pipeline.name.empty() ? frame::passName(frame, step) : pipeline.name,
                         writePipeline(pipeline)});
    }
  }
  return shaders;
}

}  // namespace matiz::variant
