#include "device/gles/state.hpp"

#include <algorithm>
#include <cmath>

#include "device/gles/enums.hpp"
#include "device/portable.hpp"
#include "frame/passes.hpp"

namespace matiz::device::gles {
namespace {

void setEnabled(GLenum capability, bool isOn) {
  (isOn ? glEnable : glDisable)(capability);
}

void setViewport(const Context& context, const frame::Viewport& port) {
  if (context.has().fractionalViewport) {
    glViewportIndexedfOES(0, port.x, port.y, port.width, port.height);
  } else {
    glViewport(std::lround(port.x), std::lround(port.y), std::lround(port.width),
               std::lround(port.height));
  }
  glDepthRangef(port.minDepth, port.maxDepth);
}

void setStencil(GLenum side, const frame::StencilFace& face, uint32_t reference, uint32_t mask) {
  glStencilFuncSeparate(side, toGl(face.compare), reference & 0xFF, mask);
  glStencilOpSeparate(side, toGl(face.fail), toGl(face.depthFail), toGl(face.pass));
}

void setDepthStencil(const Context& context, const frame::DepthStencilState& state,
                     uint32_t reference) {
  // A test that is off writes nothing either.
  setEnabled(GL_DEPTH_TEST, state.write || state.compare != frame::Compare::Always);
  glDepthFunc(toGl(state.compare));
  setEnabled(GL_POLYGON_OFFSET_FILL, state.bias != 0 || state.biasSlope != 0);
  if (context.has().biasClamp) {
    glPolygonOffsetClampEXT(state.biasSlope, static_cast<float>(state.bias), state.biasClamp);
  } else {
    glPolygonOffset(state.biasSlope, static_cast<float>(state.bias));
  }
  setEnabled(GL_STENCIL_TEST,
             state.front != frame::StencilFace{} || state.back != frame::StencilFace{});
  setStencil(GL_FRONT, state.front, reference, state.stencilReadMask);
  setStencil(GL_BACK, state.back, reference, state.stencilReadMask);
  glStencilMask(state.stencilWriteMask);
}

GLboolean writes(const frame::ColorState& state, uint32_t channel) {
  return (state.writeMask >> channel) & 1;
}

void setAllColors(const frame::ColorState& state) {
  glColorMask(writes(state, 0), writes(state, 1), writes(state, 2), writes(state, 3));
  setEnabled(GL_BLEND, state.blend.has_value());
  if (!state.blend) return;
  const auto& [color, alpha] = *state.blend;
  glBlendEquationSeparate(toGl(color.op), toGl(alpha.op));
  glBlendFuncSeparate(toGl(color.src), toGl(color.dst), toGl(alpha.src), toGl(alpha.dst));
}

void setColor(GLuint index, const frame::ColorState& state) {
  glColorMaski(index, writes(state, 0), writes(state, 1), writes(state, 2), writes(state, 3));
  (state.blend ? glEnablei : glDisablei)(GL_BLEND, index);
  if (!state.blend) return;
  const auto& [color, alpha] = *state.blend;
  glBlendEquationSeparatei(index, toGl(color.op), toGl(alpha.op));
  glBlendFuncSeparatei(index, toGl(color.src), toGl(color.dst), toGl(alpha.src), toGl(alpha.dst));
}

void requireFeatures(const Features& has, const State& state) {
  if (state.colors.size() > 1 && !has.blendByAttachment) {
    throw unsupported("blending or masks that differ by attachment before OpenGL ES 3.2");
  }
  if (state.sampleMask != UINT32_MAX && !has.es31) {
    throw unsupported("a sample mask before OpenGL ES 3.1");
  }
  if (state.depthStencil && state.depthStencil->biasClamp != 0 && !has.biasClamp) {
    throw unsupported("a clamped depth bias on this driver");
  }
}

}  // namespace

State State::of(const Loader& loader, const frame::RenderPass& pass, const frame::Draw& draw) {
  const frame::RenderPipeline& pipeline = loader.frame.renderPipelines[draw.pipeline];
  const auto [size, samples] = frame::targetOf(loader.frame, pass);
  const auto height = static_cast<float>(size.height);
  State state{.viewport = draw.viewport.value_or(
                  frame::Viewport{0, 0, static_cast<float>(size.width), height}),
              .scissor = draw.scissor,
              .frontFace = pipeline.frontFace,
              .cull = pipeline.cull,
              .stencilReference = draw.stencilReference,
              .colors = colorStates(pipeline, pass),
              .blendConstant = draw.blendConstant,
              .alphaToCoverage = pipeline.alphaToCoverage};
  state.viewport.y = height - state.viewport.y - state.viewport.height;
  if (state.scissor) state.scissor->y = size.height - state.scissor->y - state.scissor->height;
  if (pass.depth) state.depthStencil = pipeline.depthStencil;
  if (std::ranges::adjacent_find(state.colors, std::not_equal_to{}) == state.colors.end()) {
    state.colors.resize(1);
  }
  // GL ignores the mask where there is one sample.
  const uint32_t allSamples = (1U << samples) - 1;
  const uint32_t mask = pipeline.sampleMask & allSamples;
  state.rasterizes = mask != 0;
  if (state.rasterizes && mask != allSamples) state.sampleMask = mask;
  requireFeatures(loader.context.has(), state);
  return state;
}

void State::set(const Context& context) const {
  setViewport(context, viewport);
  setEnabled(GL_SCISSOR_TEST, scissor.has_value());
  if (scissor) glScissor(scissor->x, scissor->y, scissor->width, scissor->height);

  glFrontFace(frontFace == frame::Winding::Clockwise ? GL_CW : GL_CCW);
  setEnabled(GL_CULL_FACE, cull != frame::Cull::None);
  glCullFace(cull == frame::Cull::Front ? GL_FRONT : GL_BACK);
  setEnabled(GL_RASTERIZER_DISCARD, !rasterizes);

  setDepthStencil(context, depthStencil.value_or(frame::DepthStencilState{}), stencilReference);
  glDepthMask(!depthStencil || depthStencil->write ? GL_TRUE : GL_FALSE);

  setAllColors(colors.front());
  for (GLuint i = 1; i < colors.size(); ++i) setColor(i, colors[i]);
  const auto constant = [&](size_t i) { return static_cast<float>(blendConstant[i]); };
  glBlendColor(constant(0), constant(1), constant(2), constant(3));

  setEnabled(GL_SAMPLE_ALPHA_TO_COVERAGE, alphaToCoverage);
  if (context.has().es31) {
    setEnabled(GL_SAMPLE_MASK, sampleMask != UINT32_MAX);
    glSampleMaski(0, sampleMask);
  }
}

}  // namespace matiz::device::gles
