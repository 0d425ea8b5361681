#include "transform/add_fullscreen_vertex.hpp"

#include "ir/builder.hpp"
#include "transform/vertex_meaning.hpp"

namespace matiz::transform {
namespace {

using namespace ir;

class FullscreenVertex {
 public:
  explicit FullscreenVertex(Module& module)
      : module_(module),
        entry_{kFullscreenVertex, Stage::Vertex, module.addFunction(kFullscreenVertex)},
        build_(module, module[entry_.function].body) {}

  EntryPoint make(const EntryPoint& fragment) {
    placeCorner();
    for (const GlobalId id : fragment.inputs) {
      const Global& varying = module_[id];
      if (varying.io.builtin != BuiltinValue::None) continue;
      const Type& type = module_[varying.type];
      const ValueId value = valueFor(guessVertexMeaning(module_.nameOf(id), type), type.width);
      output(module_.nameOf(id), varying.io, build_.convert(type.scalar, value));
    }
    return entry_;
  }

 private:
  /// Vertices 0, 1 and 2 go to (0, 0), (2, 0) and (0, 2), where the target is the unit square.
  void placeCorner() {
    const GlobalId input = module_.addGlobal(
        "vertexIndex",
        {.type = kUint, .space = AddressSpace::Input, .io = {BuiltinValue::VertexIndex}});
    entry_.inputs.push_back(input);
    const auto side = [&](uint32_t vertex) {
      const ValueId isFar =
          build_.op(Op::Equal, {build_.load(input), build_.number(kUint, vertex)});
      return build_.op(Op::Select, {number(0), number(2), isFar});
    };
    corner_ = build_.let("corner", build_.construct(kVec2, {side(1), side(2)}));
    const ValueId doubled = build_.op(Op::Multiply, {corner_, number(2)});
    clip_ = build_.let("clip", build_.op(Op::Subtract, {doubled, number(1)}));
    output("position", {BuiltinValue::Position}, extend(clip_, 0, 4));
  }

  ValueId valueFor(VertexMeaning meaning, uint32_t width) const {
    switch (meaning) {
      // In front of a camera at the origin, which looks along -z.
      case VertexMeaning::Position: return extend(clip_, -0.5, width);
      case VertexMeaning::Uv: return extend(uv(), 0, width);
      case VertexMeaning::Normal:
        return extend(build_.op(Op::Multiply, {clip_, number(0.5)}), 1, width);
      case VertexMeaning::Tangent: return extend(pair(1, 0), 0, width);
      case VertexMeaning::Bitangent: return extend(pair(0, 1), 0, width);
      case VertexMeaning::Color: return extend(corner_, 0.5, width);
      case VertexMeaning::Constant: break;
    }
    return build_.number(vectorType(ScalarKind::Float, width), 1);
  }

  ValueId uv() const {
    if (module_.coordinates == Coordinates::Gl) return corner_;
    const ValueId u = build_.component(corner_, 0);
    const ValueId v = build_.op(Op::Subtract, {number(1), build_.component(corner_, 1)});
    return build_.construct(kVec2, {u, v});
  }

  /// The first `width` components of (xy, z, 1).
  ValueId extend(ValueId xy, double z, uint32_t width) const {
    if (width == 1) return build_.component(xy, 0);
    if (width == 2) return xy;
    if (width == 3) return build_.construct(kVec3, {xy, number(z)});
    return build_.construct(kVec4, {xy, number(z), number(1)});
  }

  ValueId number(double value) const { return build_.number(kFloat, value); }
  ValueId pair(double x, double y) const { return build_.construct(kVec2, {number(x), number(y)}); }

  void output(const std::string& name, const StageIo& io, ValueId value) {
    const Global global{.type = module_[value].type, .space = AddressSpace::Output, .io = io};
    entry_.outputs.push_back(module_.addGlobal(name, global));
    build_.store(entry_.outputs.back(), value);
  }

  Module& module_;
  EntryPoint entry_;
  Builder build_;
  ValueId corner_;
  ValueId clip_;
};

}  // namespace

void addFullscreenVertex(Module& module, const EntryPoint& fragment) {
  EntryPoint vertex = FullscreenVertex(module).make(fragment);
  module.entryPoints.insert(module.entryPoints.begin(), std::move(vertex));
}

}  // namespace matiz::transform
