import { Refusal } from '../errors.js';
import { inBand, scissorOf, targetSize } from '../program.js';
import { GlBindings } from './bindings.js';
import { GlGeometry } from './geometry.js';
import { resetState, setState } from './state.js';
import { StandIn, cornerOf } from './textures.js';

/** @import { Band, Draw, RenderPass, View } from '../types.js' */
/** @import { Context } from './device.js' */
/** @import { GlTexture } from './textures.js' */

/** @param {Draw} draw */
const stateKey = (draw) => `${draw.pipeline} ${draw.stencilReference} ${draw.blendConstant}`;

/** A render pass with its framebuffers and draws made ready. */
export class GlPass {
  #context;
  #step;
  #framebuffer;
  #resolves;
  #draws;
  /** @type {GlTexture[]} */
  #targets = [];
  /** @type {StandIn[]} */
  #standIns = [];

  /**
   * @param {Context} context
   * @param {RenderPass} step
   */
  constructor(context, step) {
    this.#context = context;
    this.#step = step;
    this.#framebuffer = this.#createFramebuffer(step.colors.map(({ view }) => view), step.depth?.view);
    this.#resolves = step.colors.map(({ resolve }) => (resolve ? this.#createFramebuffer([resolve]) : null));
    this.#draws = step.draws.map((draw, i) => ({
      draw,
      changesState: i === 0 || stateKey(draw) !== stateKey(step.draws[i - 1]),
      bindings: new GlBindings(context, step, draw),
      geometry: new GlGeometry(context, draw),
    }));
  }

  /** @param {Band} [band] */
  run(band) {
    const { gl, program } = this.#context;
    const step = inBand(this.#step, band);
    const size = targetSize(program, step);
    const height = size[1];
    for (const standIn of this.#allStandIns()) standIn.fetch();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#framebuffer);
    this.#clear(step);
    gl.enable(gl.SCISSOR_TEST);
    try {
      for (const { draw, changesState, bindings, geometry } of this.#draws) {
        if (changesState) setState(gl, program.pipelines[draw.pipeline], draw);
        const [x, y, across, down, near, far] = draw.viewport ?? [0, 0, size[0], height, 0, 1];
        gl.viewport(Math.round(x), Math.round(height - y - down), Math.round(across), Math.round(down));
        gl.depthRange(near, far);
        const [left, top, width, rows] = scissorOf(draw, size, band);
        gl.scissor(left, height - top - rows, width, rows);
        bindings.use();
        geometry.draw();
      }
    } finally {
      resetState(gl);
    }
    this.#end(step);
  }

  destroy() {
    for (const framebuffer of [this.#framebuffer, ...this.#resolves]) this.#context.gl.deleteFramebuffer(framebuffer);
    for (const { geometry } of this.#draws) geometry.destroy();
    for (const { copy } of this.#allStandIns()) copy.destroy();
  }

  #allStandIns() {
    return [...this.#standIns, ...this.#draws.flatMap(({ bindings }) => bindings.standIns)];
  }

  /**
   * @param {View[]} colors
   * @param {View} [depth]
   */
  #createFramebuffer(colors, depth) {
    const { gl, textures } = this.#context;
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    const formats = [...colors, ...(depth ? [depth] : [])].map(({ texture: id, level, layer }, index) => {
      const texture = textures.get(id);
      this.#targets.push(texture);
      if (texture.isBottomUp) {
        texture.attach(gl.FRAMEBUFFER, level, layer, index);
      } else {
        // GL draws bottom-up, whatever the target.
        const standIn = new StandIn(gl, cornerOf(texture, level, layer), { dimension: '2d', levels: 1, layers: 1 });
        this.#standIns.push(standIn);
        standIn.copy.attach(gl.FRAMEBUFFER, 0, 0, index);
      }
      return texture.shape.format;
    });
    if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) {
      throw new Refusal(`this device cannot draw to ${formats.join(' with ')}`);
    }
    return framebuffer;
  }

  /** @param {RenderPass} step */
  #clear({ colors, depth }) {
    const { gl, program } = this.#context;
    gl.drawBuffers(colors.map((_, i) => gl.COLOR_ATTACHMENT0 + i));
    colors.forEach(({ view, load, clear }, i) => {
      if (load !== 'clear') return;
      const { encoding } = program.formats[program.textures[view.texture].format];
      if (encoding === 'uint') gl.clearBufferuiv(gl.COLOR, i, clear);
      else if (encoding === 'sint') gl.clearBufferiv(gl.COLOR, i, clear);
      else gl.clearBufferfv(gl.COLOR, i, clear);
    });
    if (!depth || depth.readOnly) return;
    gl.clearDepth(depth.clear);
    gl.clearStencil(depth.stencilClear);
    const clearsStencil = depth.stencilLoad === 'clear' && program.textures[depth.view.texture].format.includes('stencil');
    const bits = (depth.load === 'clear' ? gl.DEPTH_BUFFER_BIT : 0) | (clearsStencil ? gl.STENCIL_BUFFER_BIT : 0);
    if (bits !== 0) gl.clear(bits);
  }

  /** @param {RenderPass} step */
  #end(step) {
    const { gl, program } = this.#context;
    const [width, height] = targetSize(program, step);
    /** @type {number[]} */
    const discarded = step.depth?.store === 'discard' && !step.depth.readOnly ? [gl.DEPTH_ATTACHMENT] : [];
    step.colors.forEach(({ resolve, store }, i) => {
      if (store === 'discard') discarded.push(gl.COLOR_ATTACHMENT0 + i);
      if (!resolve) return;
      gl.readBuffer(gl.COLOR_ATTACHMENT0 + i);
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.#resolves[i]);
      gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    });
    if (discarded.length > 0) gl.invalidateFramebuffer(gl.READ_FRAMEBUFFER, discarded);
    for (const texture of this.#targets) texture.version++;
    for (const standIn of this.#standIns) standIn.writeBack();
    // Or else a driver that sees the next repeat clear the target may drop this one's draws.
    gl.flush();
  }
}
