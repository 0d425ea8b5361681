#pragma once

#include <string>

#include "scene/mesh/model.hpp"

namespace matiz::scene::mesh {

/// By its extension.
bool isModelFile(const std::string& path);

/// `sphere` or `plane`.
bool isShape(const std::string& source);

/// Throws an input Error if it has too many instances, or too many triangles in all of them.
void checkDrawnCounts(const Model& model);

/// Reads a glTF, GLB, OBJ, PLY or STL file, or makes `sphere` or `plane`, which span -1 to 1.
/// The model has something to draw, and all its indices are in range.
Model readModel(const std::string& source);

}  // namespace matiz::scene::mesh
