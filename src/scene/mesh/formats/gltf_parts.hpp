#pragma once

#include "scene/mesh/formats/gltf_file.hpp"
#include "scene/mesh/model.hpp"

namespace matiz::scene::mesh::formats {

// Of a primitive.
constexpr uint32_t kLineLoopMode = 2;
constexpr uint32_t kTrianglesMode = 4;
constexpr uint32_t kFanMode = 6;

/// Refuses a file whose counts are past the limits, before any of its data is read.
void checkGltfSize(const GltfFile& file);

/// Fills in the model's materials and images. glTF's default material comes last.
void readGltfMaterials(GltfFile& file, Model& model);

/// Fans become triangles, and loops strips, since WebGPU has neither. The material is left at 0.
Primitive readGltfPrimitive(GltfFile& file, const JsonValue& primitive);

}  // namespace matiz::scene::mesh::formats
