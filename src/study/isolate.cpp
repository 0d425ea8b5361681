#include "study/isolate.hpp"

#include <algorithm>

#include "frame/passes.hpp"
#include "frame/usage.hpp"

namespace matiz::study {
namespace {

using frame::SharedBytes;

bool canBeRead(const frame::Texture& texture) {
  return texture.samples == 1 && !frame::hasStencil(texture.format) &&
         texture.format != ir::TextureFormat::Depth24Plus;
}

template <class Resource>
void noteWrites(const std::vector<frame::Use<Resource>>& uses, size_t step,
                std::map<Id<Resource>, size_t>& lastWriters) {
  for (const frame::Use<Resource>& use : uses) {
    if (use.writes) lastWriters[use.id] = step;
  }
}

bool sameBytes(const SharedBytes& a, const SharedBytes& b) {
  return a == b || (a && b && *a == *b);
}

}  // namespace

IsolatedPass Isolator::isolate(size_t step) {
  std::map<frame::TextureId, size_t> textureWriters;
  std::map<frame::BufferId, size_t> bufferWriters;
  for (size_t earlier = 0; earlier < step; ++earlier) {
    const frame::Usage usage = usageOf(frame_, frame_.steps[earlier]);
    noteWrites(usage.textures, earlier, textureWriters);
    noteWrites(usage.buffers, earlier, bufferWriters);
  }

  std::unique_ptr<device::LoadedFrame> loaded;
  const auto before = [&]() -> device::LoadedFrame& {
    if (loaded) return *loaded;
    frame::Frame prefix = frame_;
    prefix.steps.resize(step);
    loaded = device_.load(prefix);
    loaded->run();
    return *loaded;
  };

  IsolatedPass pass{frame_};
  pass.frame.steps = {frame_.steps[step]};
  const frame::Usage usage = usageOf(frame_, frame_.steps[step]);
  for (const frame::Use<frame::Texture>& use : usage.textures) {
    if (!use.reads || !textureWriters.contains(use.id)) continue;
    frame::Texture& texture = pass.frame.textures[use.id];
    if (!canBeRead(texture)) {
      pass.lostInputs.push_back(texture.name);
      continue;
    }
    std::vector<SharedBytes>& levels = textures_[{use.id, textureWriters[use.id]}];
    for (auto level = static_cast<uint32_t>(levels.size()); level < texture.levels; ++level) {
      levels.push_back(frame::share(before().read(use.id, level).bytes));
    }
    texture.contents = levels;
  }
  for (const frame::Use<frame::Buffer>& use : usage.buffers) {
    if (!use.reads || !bufferWriters.contains(use.id)) continue;
    SharedBytes& bytes = buffers_[{use.id, bufferWriters[use.id]}];
    if (!bytes) bytes = frame::share(before().read(use.id));
    pass.frame.buffers[use.id].contents = bytes;
  }

  // Against a lost depth buffer of zeros every fragment would fail.
  auto* render = std::get_if<frame::RenderPass>(&pass.frame.steps.front());
  if (render != nullptr && render->depth && !render->depth->readOnly &&
      !canBeRead(frame_.textures[render->depth->view.texture])) {
    render->depth->load = frame::LoadOp::Clear;
  }
  return pass;
}

bool readSameData(const frame::Frame& a, const frame::Frame& b) {
  const frame::Usage usage = usageOf(a, a.steps.front());
  const auto sameTexture = [&](const frame::Use<frame::Texture>& use) {
    return std::ranges::equal(a.textures[use.id].contents, b.textures[use.id].contents, sameBytes);
  };
  const auto sameBuffer = [&](const frame::Use<frame::Buffer>& use) {
    return a.buffers[use.id].size == b.buffers[use.id].size &&
           sameBytes(a.buffers[use.id].contents, b.buffers[use.id].contents);
  };
  return std::ranges::all_of(usage.textures, sameTexture) &&
         std::ranges::all_of(usage.buffers, sameBuffer);
}

}  // namespace matiz::study
