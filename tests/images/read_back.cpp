#include "images/read_back.hpp"

#include <algorithm>

#include "frame/passes.hpp"
#include "frame/slots.hpp"
#include "glsl/reader.hpp"
#include "glsl/writer.hpp"
#include "ir/layout.hpp"
#include "support/frames/sketch.hpp"
#include "wgsl/reader.hpp"
#include "wgsl/writer.hpp"

namespace matiz::test {
namespace {

ir::Module bothStages(const frame::RenderPipeline& pipeline) {
  ir::Module module = *pipeline.vertex.module;
  module.entryPoints = {pipeline.vertex.entry(), pipeline.fragment->entry()};
  return module;
}

std::map<std::string, double> bothOverrides(const frame::RenderPipeline& pipeline) {
  std::map<std::string, double> overrides = pipeline.vertex.overrides;
  overrides.insert(pipeline.fragment->overrides.begin(), pipeline.fragment->overrides.end());
  return overrides;
}

/// Gives the draw a pipeline like its own, with the stages of `read`.
frame::RenderPipeline& replaceShaders(frame::Frame& frame, frame::Draw& draw, ir::Module read) {
  const auto module = std::make_shared<const ir::Module>(std::move(read));
  draw.pipeline = frame.renderPipelines.add(frame.renderPipelines[draw.pipeline]);
  frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
  pipeline.vertex = shaderOf(module, ir::Stage::Vertex);
  pipeline.fragment = shaderOf(module, ir::Stage::Fragment);
  return pipeline;
}

/// `change` is given each draw, and a buffer that holds the height of its target.
template <class Change>
void changeDraws(frame::Frame& frame, const Change& change) {
  for (frame::Step& step : frame.steps) {
    auto* pass = std::get_if<frame::RenderPass>(&step);
    if (pass == nullptr) continue;
    const auto height = static_cast<float>(frame::targetOf(frame, *pass).size.height);
    const frame::BufferRange range{
        frame.buffers.add({"height", 16, bytesOf<float>({height, 0, 0, 0})})};
    for (frame::Draw& draw : pass->draws) change(draw, range);
  }
}

/// Binds what GLSL declares by the names that the writer says it gave.
class Rebinder {
 public:
  Rebinder(frame::Frame& frame, const ir::Module& read) : frame_(frame), read_(read) {}

  std::vector<frame::Binding> rebind(const Reflection& written,
                                     std::span<const frame::Binding> before,
                                     const frame::BufferRange& height) {
    frame::Bytes loose(ir::bufferSize(read_, {}));
    std::vector<frame::Binding> after;
    for (const Reflection::Resource& resource : written.resources) {
      const auto bound = [&](BindingPoint point) { return findBinding(before, point)->resource; };
      if (resource.isLoose) {
        copyFields(resource,
                   resource.isTargetHeight ? height
                                           : std::get<frame::BufferRange>(bound(resource.binding)),
                   loose);
      } else if (resource.kind != Reflection::ResourceKind::Sampler) {
        const ir::Global& global = find(resource.writtenName);
        after.push_back({global.binding, bound(resource.binding)});
        if (!global.sampler) continue;
        after.push_back({read_[global.sampler].binding,
                         resource.sampler ? bound(*resource.sampler) : frame_.samplers.add({})});
      }
    }
    after.push_back(
        {{}, frame::BufferRange{frame_.buffers.add({"loose", loose.size(), frame::share(loose)})}});
    return after;
  }

 private:
  /// A texture by its name, or a block by that of its type.
  const ir::Global& find(const std::string& name) const {
    for (const ir::GlobalId id : read_.globals.ids()) {
      const ir::Global& global = read_[id];
      const ir::Type& type = read_[global.type];
      if (type.kind == ir::TypeKind::Texture && read_.nameOf(id) == name) return global;
      if (global.space == ir::AddressSpace::Uniform && type.name == name) return global;
    }
    throw std::runtime_error("the GLSL does not declare " + name);
  }

  void copyFields(const Reflection::Resource& resource, const frame::BufferRange& range,
                  frame::Bytes& loose) const {
    const frame::SharedBytes& contents = frame_.buffers[range.buffer].contents;
    for (const ir::GlobalId id : read_.globals.ids()) {
      if (!contents || !read_[id].looseOffset) continue;
      for (const ir::Field& to : ir::fieldsOf(read_, id)) {
        const auto from =
            std::ranges::find(resource.fields, to.path, &Reflection::Field::writtenName);
        if (from != resource.fields.end())
          copyField(*from, &(*contents)[range.offset], to, loose.data());
      }
    }
  }

  void copyField(const Reflection::Field& from, const std::byte* source, const ir::Field& to,
                 std::byte* target) const {
    const ir::Type& type = read_[to.type];
    const uint32_t columns = type.kind == ir::TypeKind::Matrix ? type.count : 1;
    for (uint32_t element = 0; element < std::max(to.arrayLength, 1U); ++element) {
      for (uint32_t column = 0; column < columns; ++column) {
        const auto start = [&](const auto& field) {
          return field.offset + (element * field.arrayStride) + (column * field.matrixStride);
        };
        std::copy_n(source + start(from), 4 * type.width, target + start(to));
      }
    }
  }

  frame::Frame& frame_;
  const ir::Module& read_;
};

}  // namespace

frame::Frame readBackFromGlsl(frame::Frame frame) {
  changeDraws(frame, [&](frame::Draw& draw, const frame::BufferRange& height) {
    const frame::RenderPipeline& original = frame.renderPipelines[draw.pipeline];
    const glsl::Output written = glsl::write(bothStages(original), {bothOverrides(original)});
    const glsl::StageSource stages[] = {{{"written.vert", written.vertex}, ir::Stage::Vertex},
                                        {{"written.frag", written.fragment}, ir::Stage::Fragment}};
    const ir::Module& read =
        *replaceShaders(frame, draw, glsl::read(stages, {glsl::Dialect::Es300}).module)
             .vertex.module;
    draw.bindings = Rebinder(frame, read).rebind(written.reflection, draw.bindings, height);
  });
  return frame;
}

frame::Frame readBackFromWgsl(frame::Frame frame) {
  changeDraws(frame, [&](frame::Draw& draw, const frame::BufferRange& height) {
    const frame::RenderPipeline& original = frame.renderPipelines[draw.pipeline];
    const wgsl::Output written = wgsl::write(bothStages(original));
    const SourceFile file{"written.wgsl", written.text};
    frame::RenderPipeline& pipeline = replaceShaders(frame, draw, wgsl::read({&file, 1}));
    const std::map<std::string, double> overrides = bothOverrides(original);
    for (const Reflection::Override& declared : written.reflection.overrides) {
      if (!overrides.contains(declared.name)) continue;
      pipeline.vertex.overrides[declared.writtenName] = overrides.at(declared.name);
    }
    pipeline.fragment->overrides = pipeline.vertex.overrides;
    for (const Reflection::Resource& resource : written.reflection.resources) {
      if (resource.isTargetHeight) draw.bindings.push_back({resource.binding, height});
    }
  });
  return frame;
}

}  // namespace matiz::test
