#pragma once

// Where the page must shrink a texture that an earlier pass drew, change its format or show it, it
// is given one more pass to play.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "frame/frame.hpp"

namespace matiz::report::page {

/// What best stands for the result of a pass.
std::optional<frame::TextureView> resultOf(const frame::Frame& frame, const frame::Step& step);

/// Whether a pick pass can read it, and draw to one like it.
bool canPick(const frame::Texture& texture);

class PickPasses {
 public:
  static constexpr frame::TextureId kFrom{0};
  static constexpr frame::TextureId kTo{1};

  /// A frame that fills each level and layer of `to` as variant::shrinkTexture would.
  frame::Frame copy(const frame::Texture& from, const frame::Texture& to, uint32_t shift);
  /// A frame that draws one level and layer of `from` to an rgba8unorm texture, as a PNG has it.
  frame::Frame show(const frame::Texture& from, const frame::TextureView& view);

 private:
  frame::Frame start(const frame::Texture& from, const frame::Texture& to, uint32_t shift,
                     std::string_view result);

  std::map<std::string, std::shared_ptr<const ir::Module>> modules_;
};

}  // namespace matiz::report::page
