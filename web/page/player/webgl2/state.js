// A pipeline's fixed state. Between passes all of it is off, so that clears and copies are whole.

import { Refusal } from '../errors.js';
import { toGl } from './enums.js';

/** @import { DepthStencil, Draw, Pipeline, Target } from '../types.js' */

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} capability
 * @param {boolean} isOn
 */
function enable(gl, capability, isOn) {
  if (isOn) gl.enable(capability);
  else gl.disable(capability);
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {DepthStencil} state
 * @param {number} reference
 */
function setDepthStencil(gl, state, reference) {
  enable(gl, gl.DEPTH_TEST, state.depthWriteEnabled || state.depthCompare !== 'always');
  gl.depthFunc(toGl(state.depthCompare));
  gl.depthMask(state.depthWriteEnabled);
  enable(gl, gl.POLYGON_OFFSET_FILL, state.depthBias !== 0 || state.depthBiasSlopeScale !== 0);
  if (state.depthBiasClamp === 0) {
    gl.polygonOffset(state.depthBiasSlopeScale, state.depthBias);
  } else {
    const clamped = gl.getExtension('EXT_polygon_offset_clamp');
    if (!clamped) throw new Refusal('this device cannot clamp a depth bias');
    clamped.polygonOffsetClampEXT(state.depthBiasSlopeScale, state.depthBias, state.depthBiasClamp);
  }
  const faces = [state.stencilFront, state.stencilBack];
  const hasEffect = faces.some((face) => Object.values(face).some((term) => term !== 'always' && term !== 'keep'));
  enable(gl, gl.STENCIL_TEST, hasEffect);
  if (!hasEffect) return;
  gl.stencilMask(state.stencilWriteMask);
  faces.forEach(({ compare, failOp, depthFailOp, passOp }, i) => {
    const side = i === 0 ? gl.FRONT : gl.BACK;
    gl.stencilFuncSeparate(side, toGl(compare), reference & 0xff, state.stencilReadMask);
    gl.stencilOpSeparate(side, toGl(failOp), toGl(depthFailOp), toGl(passOp));
  });
}

/** @param {Target} target */
function colorState({ writeMask, blend }) {
  const parts = blend ? [blend.color, blend.alpha] : [];
  return {
    mask: /** @type {[boolean, boolean, boolean, boolean]} */ ([1, 2, 4, 8].map((bit) => (writeMask & bit) !== 0)),
    blends: Boolean(blend),
    equations: /** @type {[number, number]} */ (parts.map(({ operation }) => toGl(operation))),
    factors: /** @type {[number, number, number, number]} */ (
      parts.flatMap(({ srcFactor, dstFactor }) => [toGl(srcFactor), toGl(dstFactor)])
    ),
  };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Target[]} targets
 */
function setColors(gl, targets) {
  gl.drawBuffers(targets.map(({ writeMask }, i) => (writeMask === 0 ? gl.NONE : gl.COLOR_ATTACHMENT0 + i)));
  const written = [...targets.entries()].filter(([, { writeMask }]) => writeMask !== 0);
  if (written.length === 0) return;
  const first = colorState(written[0][1]);
  gl.colorMask(...first.mask);
  enable(gl, gl.BLEND, first.blends);
  if (first.blends) {
    gl.blendEquationSeparate(...first.equations);
    gl.blendFuncSeparate(...first.factors);
  }
  for (const [index, target] of written.slice(1)) {
    const state = colorState(target);
    if (JSON.stringify(state) === JSON.stringify(first)) continue;
    const indexed = gl.getExtension('OES_draw_buffers_indexed');
    if (!indexed) throw new Refusal('this device blends and masks all attachments alike');
    indexed.colorMaskiOES(index, ...state.mask);
    indexed[state.blends ? 'enableiOES' : 'disableiOES'](gl.BLEND, index);
    if (!state.blends) continue;
    indexed.blendEquationSeparateiOES(index, ...state.equations);
    indexed.blendFuncSeparateiOES(index, ...state.factors);
  }
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Pipeline} pipeline
 * @param {Draw} draw
 */
export function setState(gl, { primitive, depthStencil, targets, multisample }, draw) {
  const allSamples = 2 ** multisample.count - 1;
  const mask = multisample.mask & allSamples;
  if (mask !== 0 && mask !== allSamples) throw new Refusal('it has no sample mask');
  enable(gl, gl.RASTERIZER_DISCARD, mask === 0);
  enable(gl, gl.SAMPLE_ALPHA_TO_COVERAGE, multisample.alphaToCoverageEnabled);
  gl.frontFace(primitive.frontFace === 'cw' ? gl.CW : gl.CCW);
  enable(gl, gl.CULL_FACE, primitive.cullMode !== 'none');
  gl.cullFace(primitive.cullMode === 'front' ? gl.FRONT : gl.BACK);
  if (depthStencil) setDepthStencil(gl, depthStencil, draw.stencilReference ?? 0);
  setColors(gl, targets);
  gl.blendColor(...(draw.blendConstant ?? [0, 0, 0, 0]));
}

/** @param {WebGL2RenderingContext} gl */
export function resetState(gl) {
  const capabilities = [gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD, gl.DEPTH_TEST, gl.STENCIL_TEST, gl.BLEND];
  for (const capability of capabilities) gl.disable(capability);
  gl.colorMask(true, true, true, true);
  gl.depthMask(true);
  gl.stencilMask(0xff);
}
