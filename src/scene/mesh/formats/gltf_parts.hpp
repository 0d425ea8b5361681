#pragma once

#include "scene/mesh/formats/gltf_file.hpp"
#include "scene/mesh/model.hpp"

namespace matiz::scene::mesh::formats {

/// Fills in the model's materials and images. glTF's default material comes last.
void readGltfMaterials(GltfFile& file, Model& model);

/// Fans become triangles, and loops strips, since WebGPU has neither. The material is left at 0.
Primitive readGltfPrimitive(GltfFile& file, const JsonValue& primitive);

}  // namespace matiz::scene::mesh::formats
