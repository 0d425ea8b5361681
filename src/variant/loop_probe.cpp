#include "variant/loop_probe.hpp"

#include <map>

#include "frame/passes.hpp"
#include "transform/bound_loops.hpp"
#include "transform/entry_point.hpp"
#include "variant/edit.hpp"

namespace matiz::variant {
namespace {

using namespace frame;
using ir::Op;

ir::GlobalId addIo(ir::Module& module, ir::AddressSpace space) {
  return module.addGlobal(
      "stoppedLoop",
      {.type = ir::kUint, .space = space, .io = {.interpolation = ir::Interpolation::Flat}});
}

/// A fragment stage that writes the flag that its vertex stage gives it.
Shader forwardingShader() {
  auto module = std::make_shared<ir::Module>();
  const ir::GlobalId input = addIo(*module, ir::AddressSpace::Input);
  const ir::GlobalId output = addIo(*module, ir::AddressSpace::Output);
  const ir::FunctionId function = module->addFunction("forward");
  const ir::Builder b(*module, (*module)[function].body);
  b.store(output, b.load(input));
  module->entryPoints.push_back({"forward", ir::Stage::Fragment, function, {input}, {output}});
  return {.module = std::move(module)};
}

class ProbeMaker {
 public:
  ProbeMaker(const Frame& frame, uint32_t limit) : probe_{frame, {}}, limit_(limit) {}

  LoopProbe make(size_t step, ir::Stage stage) && {
    probe_.frame.steps.resize(step + 1);
    if (stage == ir::Stage::Compute) {
      probeDispatches();
    } else {
      probeDraws(stage);
    }
    return std::move(probe_);
  }

 private:
  void probeDispatches() {
    Frame& frame = probe_.frame;
    probe_.flag = frame.buffers.add({"loop probe", sizeof(uint32_t)});
    for (Dispatch& dispatch : std::get<ComputePass>(frame.steps.back()).dispatches) {
      const Shader shader =
          bounded(frame.computePipelines[dispatch.pipeline].compute, reportInBuffer);
      bindScratch(dispatch, shader, probe_.flag);
      dispatch.pipeline = frame.computePipelines.add({"loop probe", shader});
    }
  }

  void probeDraws(ir::Stage stage) {
    Frame& frame = probe_.frame;
    auto& pass = std::get<RenderPass>(frame.steps.back());
    const bool isVertex = stage == ir::Stage::Vertex;
    frame.output = frame.textures.add({.name = "loop probe",
                                       .format = ir::TextureFormat::R16Uint,
                                       .size = isVertex ? Extent{} : targetOf(frame, pass).size});
    // With no depth test, fragments that a late test would shade and then reject are run too.
    pass.colors = {{.view = {frame.output}}};
    pass.depth.reset();
    std::erase_if(pass.draws, [&](const Draw& draw) {
      return !isVertex && !frame.renderPipelines[draw.pipeline].fragment;
    });

    std::map<RenderPipelineId, RenderPipelineId> probing;
    for (Draw& draw : pass.draws) {
      RenderPipelineId& id = probing[draw.pipeline];
      if (!id)
        id = frame.renderPipelines.add(probePipeline(frame.renderPipelines[draw.pipeline], stage));
      draw.pipeline = id;
      if (!isVertex) continue;
      draw.viewport.reset();
      draw.scissor.reset();
    }
  }

  RenderPipeline probePipeline(const RenderPipeline& original, ir::Stage stage) {
    RenderPipeline pipeline{original.name,          original.vertex,   original.fragment,
                            original.vertexLayouts, original.topology, original.frontFace,
                            original.cull};
    if (stage == ir::Stage::Fragment) {
      pipeline.fragment = bounded(*original.fragment, reportAsColor);
    } else {
      pipeline.vertex = bounded(original.vertex, reportAsPoint);
      pipeline.fragment = forwardingShader();
      pipeline.topology = Topology::Points;
    }
    return pipeline;
  }

  /// Passes the flag on, so that an invocation that ended by itself hides none that was stopped.
  using Report = void (*)(const ir::Builder&, ir::EntryPoint&, ir::ValueId flag,
                          ir::ValueId hasEnded);

  static void reportAsColor(const ir::Builder& b, ir::EntryPoint& entry, ir::ValueId flag,
                            ir::ValueId hasEnded) {
    entry.outputs = {addIo(b.module(), ir::AddressSpace::Output)};
    b.store(entry.outputs.front(), flag);
    b.inside(b.branch(hasEnded), ir::kThen).jump(Op::Discard);
  }

  static void reportAsPoint(const ir::Builder& b, ir::EntryPoint& entry, ir::ValueId flag,
                            ir::ValueId hasEnded) {
    entry.outputs = {
        addIo(b.module(), ir::AddressSpace::Output),
        b.module().addGlobal("position", {.type = ir::kVec4,
                                          .space = ir::AddressSpace::Output,
                                          .io = {.builtin = ir::BuiltinValue::Position}})};
    const ir::ValueId offScreen = b.number(ir::kVec3, 9);
    const ir::ValueId place = b.op(Op::Select, {b.zero(ir::kVec3), offScreen, hasEnded});
    b.store(entry.outputs.front(), flag);
    b.store(entry.outputs.back(), b.construct(ir::kVec4, {place, b.number(ir::kFloat, 1)}));
  }

  static void reportInBuffer(const ir::Builder& b, ir::EntryPoint& /*entry*/, ir::ValueId flag,
                             ir::ValueId hasEnded) {
    b.inside(b.branch(hasEnded), ir::kElse)
        .store(transform::addScratchBuffer(b.module(), ir::kUint), flag);
  }

  Shader bounded(const Shader& shader, Report report) {
    return edited(shader, [&](ir::Module& module, ir::EntryPoint& entry) {
      const transform::BoundLoops bounds = transform::boundLoops(module, entry, limit_);
      transform::makeOutputsPrivate(module, entry);
      const ir::FunctionId original = entry.function;
      const ir::Builder b = transform::replaceEntryFunction(module, entry);
      b.call(original);

      const ir::ValueId culprit = b.load(bounds.culprit);
      const ir::ValueId earlierLoops =
          b.number(ir::kUint, static_cast<double>(probe_.loops.size()));
      const ir::ValueId flag = b.op(Op::Add, {culprit, earlierLoops});
      report(b, entry, flag, b.op(Op::Equal, {culprit, b.zero(ir::kUint)}));
      for (const Span& loop : bounds.loops) {
        probe_.loops.push_back(module.sources.locate(loop.expansion));
      }
    });
  }

  LoopProbe probe_;
  uint32_t limit_;
};

}  // namespace

LoopProbe makeLoopProbe(const Frame& frame, size_t step, ir::Stage stage, uint32_t limit) {
  return ProbeMaker(frame, limit).make(step, stage);
}

}  // namespace matiz::variant
