#pragma once

// What a pipeline's shaders ask to have bound.

#include <span>
#include <string>
#include <vector>

#include "frame/frame.hpp"

namespace matiz::frame {

/// A binding point that one stage uses. It points into the shader's module.
struct Slot {
  ir::BindingPoint point;
  ir::Stage stage = ir::Stage::Fragment;
  std::string name;
  ir::AddressSpace space = ir::AddressSpace::Uniform;  ///< Uniform, Storage or Handle.
  const ir::Type* type = nullptr;
  ir::Access access = ir::Access::Read;
  uint32_t leastBytes = 0;                 ///< Of a buffer.
  std::vector<ir::BindingPoint> samplers;  ///< Those that a texture is sampled with.
};

/// One for each binding point that the entry point reaches, but for the target's height, which
/// back ends supply.
std::vector<Slot> slotsOf(const Shader& shader);
/// The vertex stage's and then the fragment stage's, so a point that both use comes twice.
std::vector<Slot> slotsOf(const RenderPipeline& pipeline);

/// Null if there is none.
const Binding* findBinding(std::span<const Binding> bindings, ir::BindingPoint point);

}  // namespace matiz::frame
