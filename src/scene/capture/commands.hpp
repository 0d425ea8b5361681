#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "base/json/json_value.hpp"
#include "frame/slots.hpp"
#include "scene/capture/resources.hpp"

namespace matiz::scene::capture {

/// Plays the calls on a pass encoder, which set state, into draws and dispatches that each carry
/// all of theirs.
class CommandPlayer {
 public:
  /// Refuses a capture that has too many commands, before any is played.
  CommandPlayer(const JsonValue& root, Resources& resources, frame::Frame& frame);

  std::vector<frame::Draw> draws(const JsonValue& commands);
  std::vector<frame::Dispatch> dispatches(const JsonValue& commands);

 private:
  struct BoundGroup {
    JsonValue group;
    JsonValue offsets;
  };
  /// What a bundle neither inherits nor leaves behind.
  struct Bound {
    std::optional<uint32_t> pipeline;
    std::map<uint32_t, BoundGroup> groups;
    std::map<uint32_t, frame::BufferRange> vertexBuffers;
    std::optional<frame::Indices> indices;
  };

  /// Each returns whether the command is one of its own.
  bool bind(const JsonValue& command, std::string_view pipelines);
  bool draw(const JsonValue& command);
  bool setPassState(const JsonValue& command);
  void executeBundle(const JsonValue& bundle);

  uint32_t pipelineFor(const JsonValue& command) const;
  std::vector<frame::Binding> bindings(const std::vector<frame::Slot>& slots,
                                       const JsonValue& command);
  frame::Binding binding(const frame::Slot& slot, const JsonValue& entry, const BoundGroup& bound);
  frame::TextureView view(const frame::Slot& slot, const JsonValue& from);
  frame::BufferRange range(const JsonValue& buffer, const JsonValue& offset,
                           const JsonValue& size) const;
  void spend(size_t work);

  JsonValue root_;
  Resources& resources_;
  frame::Frame& frame_;
  std::map<uint32_t, std::vector<frame::Slot>> renderSlots_;
  size_t workDone_ = 0;

  Bound bound_;
  frame::Draw passState_;  ///< Its viewport, scissor, blend constant and stencil reference.
  std::vector<frame::Draw> draws_;
};

}  // namespace matiz::scene::capture
