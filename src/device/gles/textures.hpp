#pragma once

#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "device/gles/texture.hpp"
#include "device/sharing.hpp"
#include "frame/usage.hpp"

namespace matiz::device::gles {

using TextureUploads = UploadCache<TextureKey, Texture>;

/// GLES has no views. Where a pass takes some layers of a texture, takes it as another kind, or
/// draws to one that is not stored bottom-up, it works on a copy of that part.
struct StandIn {
  Texture copy;
  Corner original;
  bool isWritten = false;  ///< Whether some step changes the original.

  void fetch(const Context& context) const;
  void writeBack(const Context& context) const;
};

/// The textures and samplers that one frame's steps name.
class Textures {
 public:
  Textures(const Context& context, TextureUploads& uploads, const frame::Frame& frame);

  /// Null for one that no step names.
  const Texture* operator[](frame::TextureId id) const { return textures_[id.index].get(); }
  /// `view` says how many levels and layers it has.
  const StandIn& standIn(const frame::TextureView& view, ir::Dimension dimension);
  GLuint nameOf(frame::SamplerId id, const frame::Sampler& sampler);

  /// Undoes whatever a run leaves that the next one would notice.
  void restore() const;

 private:
  using ViewKey = std::tuple<frame::TextureId, ir::Dimension, std::array<uint32_t, 4>>;

  const Context& context_;
  frame::ResourceSet written_;
  std::vector<std::shared_ptr<Texture>> textures_;
  std::map<frame::TextureId, std::shared_ptr<Texture>> originals_;  ///< Null for zeros.
  std::map<ViewKey, StandIn> standIns_;
  std::map<frame::SamplerId, Object> samplers_;
};

}  // namespace matiz::device::gles
