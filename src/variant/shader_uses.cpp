#include "variant/shader_uses.hpp"

#include <algorithm>
#include <set>

#include "frame/slots.hpp"
#include "ir/walk.hpp"

namespace matiz::variant {

std::vector<const frame::Shader*> shadersOf(const frame::Frame& frame, size_t step,
                                            ir::Stage stage) {
  std::set<const frame::Shader*> shaders;
  for (const ShaderUse& use : shaderUses(frame, frame.steps[step])) {
    if (use.shader->entry().stage == stage) shaders.insert(use.shader);
  }
  return {shaders.begin(), shaders.end()};
}

frame::TextureId boundTexture(const ShaderUse& use, ir::GlobalId global) {
  const ir::Module& module = *use.shader->module;
  if (module[module[global].type].kind != ir::TypeKind::Texture) return {};
  const frame::Binding* binding = frame::findBinding(*use.bindings, module[global].binding);
  return binding != nullptr ? std::get<frame::TextureView>(binding->resource).texture
                            : frame::TextureId{};
}

std::vector<uint64_t> UniformField::scalarOffsets() const {
  const uint64_t columns = type->kind == ir::TypeKind::Matrix ? type->count : 1;
  const uint64_t scalarBytes = type->scalar == ir::ScalarKind::Half ? 2 : 4;
  std::vector<uint64_t> offsets;
  for (uint64_t element = 0; element < std::max(field.arrayLength, 1U); ++element) {
    for (uint64_t column = 0; column < columns; ++column) {
      const uint64_t start = range.offset + field.offset + (element * field.arrayStride) +
                             (column * field.matrixStride);
      for (uint64_t row = 0; row < type->width; ++row)
        offsets.push_back(start + (row * scalarBytes));
    }
  }
  return offsets;
}

std::vector<UniformField> uniformFields(const ShaderUse& use) {
  const ir::Module& module = *use.shader->module;
  std::vector<UniformField> fields;
  for (const ir::GlobalId id : ir::usedGlobals(module, use.shader->entry().function)) {
    const frame::Binding* binding = frame::findBinding(*use.bindings, module[id].binding);
    if (module[id].space != ir::AddressSpace::Uniform || binding == nullptr) continue;
    for (const ir::Field& field : ir::fieldsOf(module, id)) {
      fields.push_back(
          {field, &module[field.type], std::get<frame::BufferRange>(binding->resource)});
    }
  }
  return fields;
}

}  // namespace matiz::variant
