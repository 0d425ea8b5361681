// The vertex stage for a fragment shader that is put on a model.

#include <algorithm>
#include <map>

#include "base/words.hpp"
#include "ir/builder.hpp"
#include "ir/layout.hpp"
#include "scene/mesh/draws.hpp"
#include "transform/vertex_meaning.hpp"

namespace matiz::scene::mesh {
namespace {

using ir::Op;
using ir::ValueId;

class MeshVertex {
 public:
  explicit MeshVertex(ir::Module& module)
      : module_(module),
        entry_{"meshVertex", ir::Stage::Vertex, module.addFunction("meshVertex")},
        build_(module, module[entry_.function].body) {}

  ir::EntryPoint make(const std::vector<ir::GlobalId>& varyings) {
    declareMatrices();
    output("clipPosition", {ir::BuiltinValue::Position}, apply(kModelViewProjection, position()));
    lightsInViewSpace_ = std::any_of(varyings.begin(), varyings.end(), [&](ir::GlobalId id) {
      return meaningOf(id) == transform::VertexMeaning::Position && isInViewSpace(id);
    });
    for (const ir::GlobalId id : varyings) {
      const ir::Type& type = module_[module_[id].type];
      if (module_[id].io.builtin != ir::BuiltinValue::None) continue;
      output(module_.nameOf(id), module_[id].io,
             build_.convert(type.scalar, cut(valueFor(id), type.width)));
    }
    return entry_;
  }

 private:
  enum Member : uint8_t { kModelViewProjection, kModel, kModelView, kWorldNormal, kViewNormal };

  void declareMatrices() {
    std::vector<ir::Member> members;
    for (const char* name :
         {"modelViewProjection", "model", "modelView", "worldNormal", "modelViewNormal"}) {
      members.push_back({name, ir::matrixType(4, 4)});
    }
    matrices_ =
        module_.addGlobal("meshMatrices", {.type = module_.types.addStruct("MeshMatrices", members),
                                           .space = ir::AddressSpace::Uniform,
                                           .access = ir::Access::Read,
                                           .binding = ir::freeBinding(module_)});
  }

  transform::VertexMeaning meaningOf(ir::GlobalId varying) const {
    return transform::guessVertexMeaning(module_.nameOf(varying), module_[module_[varying].type]);
  }

  bool isInViewSpace(ir::GlobalId varying) const {
    return Words(module_.nameOf(varying)).hasAny("view eye camera");
  }

  /// A vec4.
  ValueId valueFor(ir::GlobalId varying) {
    using enum transform::VertexMeaning;
    const Words words(module_.nameOf(varying));
    const bool isLocal = words.hasAny("local object");
    const bool isViewed = isInViewSpace(varying) || (lightsInViewSpace_ && !words.hasAny("world"));
    const auto direction = [&](std::string_view name, Member matrix) {
      const ValueId local = extend(attribute(name, ir::kVec3), 0);
      return isLocal ? local : extend(build_.op(Op::Normalize, {cut(apply(matrix, local), 3)}), 1);
    };
    switch (meaningOf(varying)) {
      case Position:
        // three.js's points from the surface to the camera.
        if (module_.nameOf(varying) == "vViewPosition")
          return build_.op(Op::Negate, {apply(kModelView, position())});
        return isLocal ? position()
                       : apply(isInViewSpace(varying) ? kModelView : kModel, position());
      case Uv:
        return build_.construct(ir::kVec4, {attribute(kUv, ir::kVec2), number(0), number(1)});
      case Normal: return direction(kNormal, isViewed ? kViewNormal : kWorldNormal);
      case Tangent: return direction(kTangent, isViewed ? kModelView : kModel);
      case Bitangent: return direction(kBitangent, isViewed ? kModelView : kModel);
      case Color: return attribute(kColor, ir::kVec4);
      case Constant: break;
    }
    return build_.number(ir::kVec4, 1);
  }

  ValueId attribute(std::string_view name, ir::TypeId type) {
    ValueId& value = attributes_[name];
    if (value) return value;
    const ir::StageIo io{.location = static_cast<uint32_t>(entry_.inputs.size())};
    entry_.inputs.push_back(module_.addGlobal(
        std::string(name), {.type = type, .space = ir::AddressSpace::Input, .io = io}));
    return value = build_.load(entry_.inputs.back());
  }

  ValueId position() { return extend(attribute(kPosition, ir::kVec3), 1); }

  ValueId apply(Member matrix, ValueId vector) const {
    return build_.op(Op::MatrixProduct,
                     {build_.load(build_.member(module_[matrices_].value, matrix)), vector});
  }

  ValueId cut(ValueId vector, uint32_t width) const {
    if (width == 1) return build_.component(vector, 0);
    if (width == 2) return build_.swizzle(vector, {0, 1});
    return width == 3 ? build_.swizzle(vector, {0, 1, 2}) : vector;
  }

  ValueId extend(ValueId xyz, double w) const {
    return build_.construct(ir::kVec4, {xyz, number(w)});
  }
  ValueId number(double value) const { return build_.number(ir::kFloat, value); }

  void output(const std::string& name, const ir::StageIo& io, ValueId value) {
    const ir::Global global{
        .type = module_[value].type, .space = ir::AddressSpace::Output, .io = io};
    entry_.outputs.push_back(module_.addGlobal(name, global));
    build_.store(entry_.outputs.back(), value);
  }

  ir::Module& module_;
  ir::EntryPoint entry_;
  ir::Builder build_;
  ir::GlobalId matrices_;
  std::map<std::string_view, ValueId> attributes_;
  bool lightsInViewSpace_ = false;
};

}  // namespace

void addMeshVertex(ir::Module& module) {
  std::erase_if(module.entryPoints,
                [](const ir::EntryPoint& e) { return e.stage == ir::Stage::Vertex; });
  const ir::EntryPoint* fragment = module.findEntryPoint(ir::Stage::Fragment);
  ir::EntryPoint vertex =
      MeshVertex(module).make(fragment != nullptr ? fragment->inputs : std::vector<ir::GlobalId>());
  module.entryPoints.insert(module.entryPoints.begin(), std::move(vertex));
}

}  // namespace matiz::scene::mesh
