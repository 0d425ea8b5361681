import { Refusal } from '../errors.js';
import { attachmentsOf, levelSize, targetSize } from '../program.js';
import { BLOCK_PADDING } from './buffers.js';
import { StandIn, cornerOf, targetFor } from './textures.js';
import { uniformSetter } from './uniforms.js';

/** @import { Draw, Point, Range, RenderPass, Uniform, View } from '../types.js' */
/** @import { Context } from './device.js' */

/** @param {Point} point */
const keyOf = ({ group, binding }) => `${group}:${binding}`;

/** The uniforms, blocks and textures of one draw. */
export class GlBindings {
  /** @type {StandIn[]} */
  standIns = [];
  /** @type {(() => void)[]} */
  #setters = [];
  /**
   * The view of the draw's in each texture unit.
   * @type {View[]}
   */
  #units = [];
  #context;
  #linked;
  #bound;

  /**
   * @param {Context} context
   * @param {RenderPass} pass
   * @param {Draw} draw
   */
  constructor(context, pass, draw) {
    const { program } = context;
    const { vertex, fragment, layout } = program.pipelines[draw.pipeline];
    this.#context = context;
    this.#linked = context.programs.get(draw.pipeline);
    this.#bound = program.bindings[draw.bindings];
    for (const uniform of [...vertex.glsl.uniforms, ...(fragment?.glsl.uniforms ?? [])]) {
      if (uniform.kind === 'height') {
        this.#setters.push(...this.#looseSetters(uniform, Float32Array.of(targetSize(program, pass)[1]).buffer));
      } else if (uniform.kind === 'texture') {
        const entry = layout.find((point) => keyOf(point) === keyOf(uniform));
        this.#addTexture(uniform, entry?.texture ?? {}, attachmentsOf(pass));
      } else {
        this.#addBuffer(uniform);
      }
    }
  }

  use() {
    this.#context.gl.useProgram(this.#linked.object);
    for (const set of this.#setters) set();
  }

  /**
   * @param {Uniform} uniform
   * @param {ArrayBuffer} bytes
   */
  #looseSetters(uniform, bytes) {
    return uniform.fields.flatMap((field) => {
      const active = this.#linked.uniforms.get(field.name);
      return active ? [uniformSetter(this.#context.gl, active, field, bytes)] : [];
    });
  }

  /** @param {Uniform} uniform */
  #addBuffer(uniform) {
    const { gl, buffers } = this.#context;
    const { buffer: id, offset } = /** @type {Range} */ (this.#bound[keyOf(uniform)]);
    const buffer = buffers.get(id);
    if (uniform.kind === 'block') {
      const index = gl.getUniformBlockIndex(this.#linked.object, uniform.name);
      if (index === gl.INVALID_INDEX) return;
      const upload = buffer.bind(gl.UNIFORM_BUFFER);
      const size = Math.ceil(uniform.size / BLOCK_PADDING) * BLOCK_PADDING;
      this.#setters.push(() => gl.bindBufferRange(gl.UNIFORM_BUFFER, index, upload, offset, size));
      return;
    }
    let version = -1;
    /** @type {(() => void)[]} */
    let setters = [];
    this.#setters.push(() => {
      if (version !== buffer.version) setters = this.#looseSetters(uniform, buffer.read(offset, uniform.size));
      version = buffer.version;
      for (const set of setters) set();
    });
  }

  /**
   * @param {Uniform} uniform
   * @param {GPUTextureBindingLayout} layout
   * @param {View[]} attachments
   */
  #addTexture(uniform, { viewDimension: dimension = '2d', sampleType }, attachments) {
    const { gl, textures, samplers } = this.#context;
    const active = this.#linked.uniforms.get(uniform.name);
    if (!active) return;
    const view = /** @type {View} */ (this.#bound[keyOf(uniform)]);
    let texture = textures.get(view.texture);
    const { shape } = texture;
    if (sampleType === 'float' && shape.format.includes('32float') && !gl.getExtension('OES_texture_float_linear')) {
      throw new Refusal(`this device cannot filter "${shape.name}", which is ${shape.format}`);
    }

    let first = view.level;
    const levels = Math.min(view.levels ?? Infinity, shape.levels - first);
    const allLayers = levelSize(shape, first)[2];
    const layers = dimension === '3d' ? allLayers : (view.layers ?? allLayers - view.layer);
    const isAttached = attachments.some(
      ({ texture: id, level }) => id === view.texture && level >= first && level < first + levels,
    );
    // The range of levels belongs to the texture, so one draw cannot see it with two.
    const hasOtherLevels = this.#units.some(
      (other) => other.texture === view.texture && (other.level !== first || other.levels !== view.levels),
    );
    if (texture.target !== targetFor(dimension, layers) || layers !== allLayers || isAttached || hasOtherLevels) {
      const standIn = new StandIn(gl, cornerOf(texture, first, view.layer), { dimension, levels, layers });
      this.standIns.push(standIn);
      [texture, first] = [standIn.copy, 0];
    }

    const unit = this.#units.push(view) - 1;
    const sampled = uniform.sampler && this.#bound[keyOf(uniform.sampler)];
    const sampler = sampled && 'sampler' in sampled ? samplers.get(sampled.sampler) : null;
    this.#setters.push(() => {
      gl.uniform1i(active.location, unit);
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(texture.target, texture.object);
      gl.bindSampler(unit, sampler);
      if (texture.shape.levels === 1) return;
      gl.texParameteri(texture.target, gl.TEXTURE_BASE_LEVEL, first);
      gl.texParameteri(texture.target, gl.TEXTURE_MAX_LEVEL, first + levels - 1);
    });
  }
}
