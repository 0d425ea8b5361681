#include "study/isolate.hpp"

#include <algorithm>

#include "frame/passes.hpp"
#include "frame/usage.hpp"
#include "study/read_depth.hpp"

namespace matiz::study {
namespace {

using frame::SharedBytes;

bool canBeCopied(ir::TextureFormat format) {
  return !frame::hasStencil(format) && format != ir::TextureFormat::Depth24Plus;
}

bool testsEarlierStencil(const frame::Frame& frame, const frame::RenderPass& pass) {
  const auto tests = [&](const frame::Draw& draw) {
    const frame::DepthStencilState& state = frame.renderPipelines[draw.pipeline].depthStencil;
    return state.front.compare != frame::Compare::Always ||
           state.back.compare != frame::Compare::Always;
  };
  return pass.depth && frame::hasStencil(frame.textures[pass.depth->view.texture].format) &&
         (pass.depth->readOnly || pass.depth->stencilLoad == frame::LoadOp::Load) &&
         std::ranges::any_of(pass.draws, tests);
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

  const auto prefix = [&] {
    frame::Frame frame = frame_;
    frame.steps.resize(step);
    return frame;
  };
  std::unique_ptr<device::LoadedFrame> loaded;
  const auto before = [&]() -> device::LoadedFrame& {
    if (loaded) return *loaded;
    loaded = device_.load(prefix());
    loaded->run();
    return *loaded;
  };

  IsolatedPass pass{frame_};
  pass.frame.steps = {frame_.steps[step]};
  const frame::Usage usage = usageOf(frame_, frame_.steps[step]);
  for (const frame::Use<frame::Texture>& use : usage.textures) {
    if (!use.reads || !textureWriters.contains(use.id)) continue;
    frame::Texture& texture = pass.frame.textures[use.id];
    if (texture.samples > 1) {
      pass.lostInputs.push_back(texture.name);
      continue;
    }
    std::vector<SharedBytes>& levels = textures_[{use.id, textureWriters[use.id]}];
    if (levels.empty() && !canBeCopied(texture.format)) {
      levels = readDepth(device_, prefix(), use.id);
    }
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

  auto* render = std::get_if<frame::RenderPass>(&pass.frame.steps.front());
  if (render == nullptr || !render->depth) return pass;
  const frame::Texture& depths = frame_.textures[render->depth->view.texture];
  if (depths.samples > 1) {
    // Against a lost depth buffer of zeros every fragment would fail.
    if (!render->depth->readOnly) render->depth->load = frame::LoadOp::Clear;
  } else if (textureWriters.contains(render->depth->view.texture) &&
             testsEarlierStencil(frame_, *render)) {
    pass.lostInputs.push_back(depths.name);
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
