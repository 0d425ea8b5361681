#pragma once

#include <map>
#include <string>
#include <vector>

#include "scene/file/project.hpp"
#include "scene/file/scene_file.hpp"

namespace matiz::scene::file {

/// The scene's named textures and buffers in one frame. Each is made when a pass first needs it.
class Resources {
 public:
  Resources(const Project& project, frame::Frame& frame, frame::Extent screen, const Host& host)
      : project_(project), frame_(frame), screen_(screen), host_(host) {}

  /// Refuses those that are too large, or too large together, before any is made.
  void checkSizes() const;

  /// With 1 sample, it is where the multisampled one is resolved.
  frame::TextureId target(const Name& name, uint32_t samples);

  /// The resources of the pass's binds, and samplers for the textures among them.
  std::vector<frame::Binding> bind(const Pass& pass);

  /// The steps that end a frame, so that the next can read it as the previous one.
  const std::vector<frame::TextureCopy>& copiesForNextFrame() const { return copies_; }

 private:
  frame::TextureId texture(const BindSpec& bind, const ir::TextureType& type);
  frame::BufferId buffer(const Pass& pass, const BindSpec& bind);
  frame::TextureId previous(const Name& name);
  TextureSetting settingOf(const TextureSpec& spec, const ir::TextureType& type) const;
  frame::TextureId load(const TextureSpec& spec, const ir::TextureType& type);
  frame::Sampler sampler(const BindSpec& bind, const Sampling& sampling, frame::TextureId texture,
                         bool compares) const;
  void bindSamplers(const Pass& pass, std::vector<frame::Binding>& bindings);

  const Project& project_;
  frame::Frame& frame_;
  frame::Extent screen_;
  const Host& host_;
  std::map<std::pair<std::string, uint32_t>, frame::TextureId> targets_;  ///< By name and samples.
  std::map<std::string, frame::TextureId> previous_;
  std::map<std::string, frame::TextureId> loaded_;
  std::map<std::string, frame::BufferId> buffers_;
  std::vector<frame::TextureCopy> copies_;
};

}  // namespace matiz::scene::file
