#pragma once

#include <map>
#include <string>
#include <vector>

#include "scene/mesh/model.hpp"
#include "scene/mesh/vertex_sets.hpp"
#include "scene/scene.hpp"

namespace matiz::scene::mesh {

/// Makes the draws of one model in one frame, which share their buffers and pipelines.
class Drawer {
 public:
  Drawer(frame::Frame& frame, const Model& model);

  /// It has no bindings yet.
  frame::Draw draw(const Instance& instance, frame::RenderPipeline pipeline);

  /// What the draws so far were given that the model does not have, and what it has that they lack.
  std::vector<Assumption> assumed() const;

 private:
  /// The vertex buffers of one vertex set, as one vertex shader reads them.
  struct Feed {
    std::vector<frame::VertexLayout> layouts;
    std::vector<frame::BufferRange> buffers;
  };

  Feed makeFeed(const Primitive& primitive, const frame::Shader& shader);
  std::optional<Attribute> attributeFor(const Primitive& primitive, const std::string& input,
                                        const std::string& name);
  frame::BufferId bufferOf(const frame::SharedBytes& bytes, std::string_view name);
  frame::RenderPipelineId idOf(const frame::RenderPipeline& pipeline);

  frame::Frame& frame_;
  const Model& model_;
  std::vector<VertexSet> sets_;
  std::vector<uint32_t> setOfPrimitive_;
  std::map<frame::SharedBytes, frame::BufferId> buffers_;
  std::vector<frame::RenderPipelineId> pipelines_;
  std::map<std::pair<uint32_t, const ir::EntryPoint*>, Feed> feeds_;
  std::map<std::string, std::string> madeUp_;  ///< By the shader's name for the attribute.
};

}  // namespace matiz::scene::mesh
