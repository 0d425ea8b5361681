#pragma once

// The parsers. Each takes a file's name and bytes, and leaves it to readModel to check indices, add
// normals, and put the file's name on an Error that has no place.

#include <string>
#include <string_view>

#include "base/source.hpp"
#include "scene/mesh/model.hpp"

namespace matiz::scene::mesh::formats {

/// JSON or GLB, by content.
Model parseGltf(const SourceFile& file);
Model parseObj(const SourceFile& file);
Model parsePly(const SourceFile& file);
Model parseStl(const SourceFile& file);

/// One instance of `primitive`, with the default material.
Model modelOf(Primitive primitive);

/// The path of a file that the one at `path` refers to, with either kind of slash.
std::string pathBeside(const std::string& path, std::string reference);

}  // namespace matiz::scene::mesh::formats
