#pragma once

// Attributes that a primitive lacks, worked out for the vertices and indices that it has.

#include "scene/mesh/model.hpp"

namespace matiz::scene::mesh {

/// Its own normals, but where it has none, or one of no length, the mean of the triangles that meet
/// at the vertex, weighted by their angles.
Attribute completeNormals(const Primitive& primitive);

/// Whether `normals` stray far from those of the triangles, as on a cube of eight vertices.
bool roundsOffEdges(const Primitive& primitive, const Attribute& normals);

/// The positions along the two longest sides of the bounding box, from 0 to 1.
Attribute projectUvs(const Primitive& primitive);

/// The direction in which u grows. As in glTF, w times cross(normal, tangent) points up the image.
Attribute computeTangents(const Primitive& primitive, const Attribute& normals,
                          const Attribute& uvs);

Attribute computeBitangents(const Attribute& normals, const Attribute& tangents);

/// With v counted from the other edge of the image.
Attribute flipV(const Attribute& uvs);

}  // namespace matiz::scene::mesh
