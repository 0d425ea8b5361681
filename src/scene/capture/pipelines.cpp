#include "scene/capture/pipelines.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "scene/capture/names.hpp"
#include "scene/capture/spelling.hpp"
#include "wgsl/reader.hpp"

namespace matiz::scene::capture {
namespace {

using namespace frame;
using Modules = std::vector<std::shared_ptr<const ir::Module>>;

/// A label as the stem of a file, which commands may write: it has no folders, and is not hidden.
std::string fileStem(std::string label) {
  if (label.ends_with(".wgsl")) label.resize(label.size() - 5);
  std::ranges::replace_if(
      label, [](char c) { return std::string_view("/\\:*?\"<>|").find(c) != std::string::npos; },
      '_');
  label.erase(0, label.find_first_not_of(". "));
  return label.empty() ? "shader" : label;
}

/// Modules of the same text are one, under the first one's name.
Modules readModules(const Archive& archive, const JsonValue& list) {
  UniqueNames names("-");
  std::map<std::string, std::shared_ptr<const ir::Module>> byText;
  Modules modules;
  size_t bytesLeft = limits::kSourceBytes;
  for (const JsonValue& from : list.elements()) {
    const std::string text = archive.text(from["code"].text(), bytesLeft);
    bytesLeft -= text.size();
    std::shared_ptr<const ir::Module>& module = byText[text];
    if (!module) {
      const SourceFile file{names.take(fileStem(toLabel(from["label"]))) + ".wgsl", text};
      module = std::make_shared<const ir::Module>(wgsl::read({&file, 1}));
    }
    modules.push_back(module);
  }
  return modules;
}

/// WebGPU knows an override by its `@id`, if it has one, and a Frame by its name.
std::string overrideName(const ir::Module& module, const std::string& key) {
  for (const ir::ValueId id : module[module.root].instructions) {
    const ir::Instruction& declared = module[id];
    if (declared.op == ir::Op::Override && declared.immediate > 0 &&
        std::to_string(declared.immediate - 1) == key) {
      return declared.name;
    }
  }
  return key;
}

BlendComponent readBlendComponent(const JsonValue& from) {
  constexpr std::string_view kFactors =
      "zero one src one-minus-src src-alpha one-minus-src-alpha dst one-minus-dst dst-alpha "
      "one-minus-dst-alpha src-alpha-saturated constant one-minus-constant";
  return {choice(from["operation"], "add subtract reverse-subtract min max", BlendOp::Add),
          choice(from["srcFactor"], kFactors, BlendFactor::One),
          choice(from["dstFactor"], kFactors, BlendFactor::Zero)};
}

ColorState readColorState(const JsonValue& from) {
  ColorState state{.writeMask = from ? from["writeMask"].whole(0xF) : 0};
  if (const JsonValue blend = from["blend"]) {
    state.blend = {readBlendComponent(blend["color"]), readBlendComponent(blend["alpha"])};
  }
  return state;
}

StencilFace readStencilFace(const JsonValue& from) {
  const auto operation = [&](std::string_view key) {
    return choice(from[key],
                  "keep zero replace invert increment-clamp decrement-clamp increment-wrap "
                  "decrement-wrap",
                  StencilOp::Keep);
  };
  return {toCompare(from["compare"]), operation("failOp"), operation("depthFailOp"),
          operation("passOp")};
}

DepthStencilState readDepthStencil(const JsonValue& from) {
  return {.compare = toCompare(from["depthCompare"]),
          .write = from["depthWriteEnabled"].isTrue(),
          .bias = static_cast<int32_t>(
              std::clamp<double>(from["depthBias"].number(0), INT32_MIN, INT32_MAX)),
          .biasSlope = static_cast<float>(from["depthBiasSlopeScale"].number(0)),
          .biasClamp = static_cast<float>(from["depthBiasClamp"].number(0)),
          .front = readStencilFace(from["stencilFront"]),
          .back = readStencilFace(from["stencilBack"]),
          .stencilReadMask = from["stencilReadMask"].whole(0xFF) & 0xFF,
          .stencilWriteMask = from["stencilWriteMask"].whole(0xFF) & 0xFF};
}

/// A slot that the pipeline leaves out has no attributes.
VertexLayout readVertexLayout(const JsonValue& from) {
  VertexLayout layout{.stride = from["arrayStride"].whole(0),
                      .perInstance = choice(from["stepMode"], "vertex instance", false)};
  for (const JsonValue& attribute : from["attributes"].elements()) {
    layout.attributes.push_back({attribute["shaderLocation"].whole(),
                                 toVertexFormat(attribute["format"]), attribute["offset"].whole()});
  }
  return layout;
}

class PipelineReader {
 public:
  PipelineReader(const Archive& archive, const JsonValue& root)
      : list_(root["modules"]), modules_(readModules(archive, list_)) {}

  RenderPipeline render(const JsonValue& from) {
    const JsonValue primitive = from["primitive"];
    RenderPipeline pipeline{
        .vertex = shader(from["vertex"], ir::Stage::Vertex),
        .topology = choice(primitive["topology"],
                           "point-list line-list line-strip triangle-list triangle-strip",
                           Topology::Triangles),
        .frontFace = choice(primitive["frontFace"], "ccw cw", Winding::CounterClockwise),
        .cull = choice(primitive["cullMode"], "none front back", Cull::None),
        .depthStencil = readDepthStencil(from["depthStencil"]),
        .sampleMask = from["multisample"]["mask"].whole(UINT32_MAX),
        .alphaToCoverage = from["multisample"]["alphaToCoverageEnabled"].isTrue()};
    if (from["fragment"]) pipeline.fragment = shader(from["fragment"], ir::Stage::Fragment);
    pipeline.name = nameOf(from, from[pipeline.fragment ? "fragment" : "vertex"]);
    for (const JsonValue& layout : from["vertex"]["buffers"].elements()) {
      pipeline.vertexLayouts.push_back(readVertexLayout(layout));
    }
    for (const JsonValue& target : from["fragment"]["targets"].elements()) {
      pipeline.colors.push_back(readColorState(target));
    }
    return pipeline;
  }

  ComputePipeline compute(const JsonValue& from) {
    return {nameOf(from, from["compute"]), shader(from["compute"], ir::Stage::Compute)};
  }

 private:
  std::string nameOf(const JsonValue& pipeline, const JsonValue& stage) {
    std::string label = toLabel(pipeline["label"]);
    if (label.empty()) label = toLabel(list_.at(stage["module"])["label"]);
    return names_.take(label.empty() ? pipeline.path() : label);
  }

  Shader shader(const JsonValue& from, ir::Stage stage) const {
    list_.at(from["module"]);
    Shader shader{modules_[from["module"].whole()]};
    const ir::Module& module = *shader.module;
    const ir::EntryPoint* entry = module.findEntryPoint(stage, from["entryPoint"].text(""));
    if (entry == nullptr) throw from.error("names an entry point that its module lacks");
    shader.entryIndex = entry - module.entryPoints.data();
    for (const std::string& key : from["constants"].keys()) {
      shader.overrides[overrideName(module, key)] = from["constants"][key].number();
    }
    return shader;
  }

  JsonValue list_;
  Modules modules_;
  UniqueNames names_{" #"};
};

}  // namespace

void readPipelines(const Archive& archive, const JsonValue& root, Frame& frame) {
  PipelineReader reader(archive, root);
  for (const JsonValue& from : root["renderPipelines"].elements()) {
    frame.renderPipelines.add(reader.render(from));
  }
  for (const JsonValue& from : root["computePipelines"].elements()) {
    frame.computePipelines.add(reader.compute(from));
  }
}

}  // namespace matiz::scene::capture
