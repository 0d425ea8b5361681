#pragma once

#include <span>

#include "matiz/material.hpp"

namespace matiz::tsl::lighting {

/// A point that is lit, in world space.
struct Surface {
  Node position;
  Node normal;
  Node toCamera;
  Node color;
  Node metalness;
  Node roughness;
  Node occlusion;  ///< May be empty.
};

/// The light that the surface sends to the camera, by appendix B of the glTF specification.
Node shade(const Surface& surface, std::span<const Light> lights);

}  // namespace matiz::tsl::lighting
