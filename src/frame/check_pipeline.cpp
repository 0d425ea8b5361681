#include <algorithm>
#include <map>

#include "frame/checker.hpp"
#include "frame/passes.hpp"

namespace matiz::frame {
namespace {

/// A stage's inputs or outputs, built-in values left out.
std::map<uint32_t, ir::GlobalId> byLocation(const ir::Module& module,
                                            const std::vector<ir::GlobalId>& globals) {
  std::map<uint32_t, ir::GlobalId> located;
  for (const ir::GlobalId id : globals) {
    if (module[id].io.builtin == ir::BuiltinValue::None) located[module[id].io.location] = id;
  }
  return located;
}

bool carries(ir::Encoding encoding, const ir::Type& type) {
  return scalarKindOf(encoding) == (ir::isFloat(type.scalar) ? ir::ScalarKind::Float : type.scalar);
}

bool exists(const VertexFormat& format) {
  if (format.components < 1 || format.components > 4) return false;
  const uint32_t bytes = format.bytesPerComponent;
  const bool isNarrow = (bytes == 1 || bytes == 2) && format.components != 3;
  switch (format.encoding) {
    case ir::Encoding::Uint:
    case ir::Encoding::Sint: return bytes == 4 || isNarrow;
    case ir::Encoding::Unorm:
    case ir::Encoding::Snorm: return isNarrow;
    case ir::Encoding::Float: return bytes == 4 || (bytes == 2 && isNarrow);
    default: return false;
  }
}

void checkAttributes(const Checker& check, const RenderPipeline& pipeline) {
  std::map<uint32_t, VertexFormat> formats;
  for (const VertexLayout& layout : pipeline.vertexLayouts) {
    check.require(layout.stride % 4 == 0, "a vertex stride of {} is no multiple of 4",
                  layout.stride);
    for (const auto& [location, format, offset] : layout.attributes) {
      check.require(exists(format), "attribute {} has a format that WebGPU lacks", location);
      check.require(formats.emplace(location, format).second, "two attributes have location {}",
                    location);
      const uint64_t end = uint64_t{offset} + (format.components * format.bytesPerComponent);
      check.require(layout.stride == 0 || end <= layout.stride,
                    "attribute {} ends at byte {}, past the stride of {}", location, end,
                    layout.stride);
    }
  }
  const ir::Module& module = *pipeline.vertex.module;
  for (const auto& [location, id] : byLocation(module, pipeline.vertex.entry().inputs)) {
    check.require(formats.contains(location), "no vertex attribute feeds '{}' at location {}",
                  module.nameOf(id), location);
    check.require(carries(formats[location].encoding, module[module[id].type]),
                  "'{}' is a {}, but attribute {} holds another kind of number", module.nameOf(id),
                  module.types.name(module[id].type), location);
  }
}

void checkVaryings(const Checker& check, const Shader& vertex, const Shader& fragment) {
  const ir::Module& writer = *vertex.module;
  const ir::Module& reader = *fragment.module;
  const auto outputs = byLocation(writer, vertex.entry().outputs);
  for (const auto& [location, id] : byLocation(reader, fragment.entry().inputs)) {
    check.require(outputs.contains(location),
                  "the fragment stage reads '{}' at location {}, which the vertex stage lacks",
                  reader.nameOf(id), location);
    const ir::Global& input = reader[id];
    const ir::Global& output = writer[outputs.at(location)];
    check.require(input.type == output.type,
                  "'{}' is a {} in the fragment stage, but a {} in the vertex stage",
                  reader.nameOf(id), reader.types.name(input.type), writer.types.name(output.type));
    const bool isFlat = input.io.interpolation == ir::Interpolation::Flat;
    check.require(input.io.interpolation == output.io.interpolation &&
                      (isFlat || input.io.sampling == output.io.sampling),
                  "the two stages interpolate '{}' differently", reader.nameOf(id));
  }
}

/// As in GL, an attachment with no output is left alone, and an output with none is dropped.
void checkOutputs(const Checker& check, const RenderPipeline& pipeline, const RenderPass& pass) {
  const ir::Module& module = *pipeline.fragment->module;
  for (const auto& [location, id] : byLocation(module, pipeline.fragment->entry().outputs)) {
    if (location >= pass.colors.size()) continue;
    const Texture& target = check.frame.textures[pass.colors[location].view.texture];
    const ir::FormatInfo& format = ir::info(target.format);
    const ir::Type& type = module[module[id].type];
    check.require(carries(format.encoding, type) && type.width >= format.channels,
                  "output '{}' is a {}, which cannot fill '{}' of format {}; choose another format",
                  module.nameOf(id), module.types.name(module[id].type), target.name, format.name);
    const bool blends = location < pipeline.colors.size() && pipeline.colors[location].blend;
    check.require(!blends || ir::isFloat(type.scalar), "'{}' is {}, and integers do not blend",
                  target.name, format.name);
  }
  for (const ir::GlobalId id : pipeline.fragment->entry().outputs) {
    check.require(pass.depth || module[id].io.builtin != ir::BuiltinValue::FragDepth,
                  "the fragment stage writes depth, but the pass has no depth attachment");
  }
}

}  // namespace

void checkShader(const Checker& check, const Shader& shader, ir::Stage stage) {
  check.require(shader.module && shader.entryIndex < shader.module->entryPoints.size() &&
                    shader.entry().stage == stage,
                "the pipeline needs a {} entry point", ir::stageName(stage));
  const ir::Module& module = *shader.module;
  const std::vector<ir::ValueId>& declared = module[module.root].instructions;
  for (const auto& given : shader.overrides) {
    const auto isNamed = [&](ir::ValueId id) {
      return module[id].op == ir::Op::Override && module[id].name == given.first;
    };
    check.require(std::any_of(declared.begin(), declared.end(), isNamed),
                  "the shader has no override '{}'", given.first);
  }
}

void checkPipeline(const Checker& check, const RenderPipeline& pipeline, const RenderPass& pass) {
  checkShader(check, pipeline.vertex, ir::Stage::Vertex);
  checkAttributes(check, pipeline);
  check.require(pipeline.fragment || pass.colors.empty(),
                "the pass has colour attachments, so its pipeline needs a fragment stage");
  if (pipeline.fragment) {
    checkShader(check, *pipeline.fragment, ir::Stage::Fragment);
    checkVaryings(check, pipeline.vertex, *pipeline.fragment);
    checkOutputs(check, pipeline, pass);
  }
  check.require(!pass.depth || !pass.depth->readOnly || !pipeline.depthStencil.write,
                "the pipeline writes depth, but the attachment is read-only");
  check.require(!pipeline.alphaToCoverage || targetOf(check.frame, pass).samples > 1,
                "alpha to coverage needs a multisampled target");
}

}  // namespace matiz::frame
