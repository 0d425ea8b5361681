import { Cache } from '../cache.js';
import { bufferBytes, levelsOf } from '../contents.js';
import { DeviceLost, Refusal } from '../errors.js';
import { bytesOf } from '../program.js';
import { isSoftware } from '../software.js';
import { GlBuffer } from './buffers.js';
import { GlPass } from './pass.js';
import { Programs } from './programs.js';
import { GlTexture, copyLevels, copyTexels, cornerOf, createSampler, flipped } from './textures.js';
import { finish, waitUntil } from './wait.js';

/** @import { Corner, Device, DeviceInfo, Part, Program, RenderPass, Transfer } from '../types.js' */

/**
 * @typedef {object} Context
 * @property {WebGL2RenderingContext} gl
 * @property {Program} program
 * @property {Programs} programs
 * @property {Cache<number, GlTexture>} textures
 * @property {Cache<number, GlBuffer>} buffers
 * @property {Cache<number, WebGLSampler>} samplers
 */

const EXTENSIONS = ['EXT_color_buffer_float', 'EXT_color_buffer_half_float', 'EXT_float_blend', 'EXT_render_snorm'];

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Program} program
 * @returns {Context}
 */
function createContext(gl, program) {
  /** @param {number} id */
  const createTexture = (id) => {
    const described = program.textures[id];
    const texture = new GlTexture(gl, described, program.formats[described.format]);
    levelsOf(program, described).forEach((texels, level) => texture.upload(level, texels));
    return texture;
  };
  for (const name of EXTENSIONS) gl.getExtension(name);
  gl.disable(gl.DITHER);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  return {
    gl,
    program,
    programs: new Programs(gl, program),
    textures: new Cache(createTexture, (texture) => texture.destroy()),
    buffers: new Cache((id) => new GlBuffer(gl, bufferBytes(program, id)), (buffer) => buffer.destroy()),
    samplers: new Cache((id) => createSampler(gl, program.samplers[id])),
  };
}

/** @implements {Device} */
class WebGl2Device {
  #context;
  #timer;
  /** @type {Cache<RenderPass, GlPass>} */
  #passes = new Cache((step) => new GlPass(this.#context, step), (pass) => pass.destroy());

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Program} program
   */
  constructor(gl, program) {
    this.#context = createContext(gl, program);
    this.#timer = gl.getExtension('EXT_disjoint_timer_query_webgl2');
    this.hasTimer = Boolean(this.#timer);
    let name = gl.getParameter(gl.RENDERER);
    const unmasked = name === 'WebKit WebGL' && gl.getExtension('WEBGL_debug_renderer_info');
    if (unmasked) name = gl.getParameter(unmasked.UNMASKED_RENDERER_WEBGL);
    /** @type {DeviceInfo} */
    this.info = { name, backend: 'webgl2', software: isSoftware(name) };
  }

  /** @param {number} pipeline */
  build(pipeline) {
    return this.#context.programs.build(pipeline);
  }

  /** @param {Part[]} parts */
  async submit(parts) {
    const { gl } = this.#context;
    const start = performance.now();
    const queries = parts.flatMap((part) => this.#play(part) ?? []);
    await finish(gl);
    const wallMs = performance.now() - start;
    const error = gl.getError();
    await waitUntil(gl, () => queries.every((query) => gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)));
    const isDisturbed = queries.length > 0 && gl.getParameter(this.#timer.GPU_DISJOINT_EXT);
    const nanoseconds = queries.map((query) => (isDisturbed ? null : gl.getQueryParameter(query, gl.QUERY_RESULT)));
    for (const query of queries) gl.deleteQuery(query);
    if (error === gl.OUT_OF_MEMORY) throw new Refusal('the device is out of memory');
    if (error !== gl.NO_ERROR) throw new Refusal(`the browser refused it with GL error 0x${error.toString(16)}`);
    return { wallMs, nanoseconds };
  }

  /** @param {number} id */
  async read(id) {
    const { gl, textures } = this.#context;
    const texture = textures.get(id);
    const image = new ImageData(texture.shape.size[0], texture.shape.size[1]);
    const [framebuffer, pixels] = [gl.createFramebuffer(), gl.createBuffer()];
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    texture.attach(gl.READ_FRAMEBUFFER, 0, 0);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, pixels);
    gl.bufferData(gl.PIXEL_PACK_BUFFER, image.data.length, gl.STREAM_READ);
    gl.readPixels(0, 0, image.width, image.height, gl.RGBA, gl.UNSIGNED_BYTE, 0);
    await finish(gl);
    gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, image.data);
    gl.deleteBuffer(pixels);
    gl.deleteFramebuffer(framebuffer);
    image.data.set(flipped(image.data, image.height));
    return image;
  }

  sweep() {
    this.#passes.clear();
    this.#context.textures.sweep();
    this.#context.buffers.sweep();
  }

  /** Losing the context on purpose would free the rest too, but browsers warn of that. */
  destroy() {
    for (const cache of [this.#passes, this.#context.textures, this.#context.buffers]) cache.clear();
  }

  /**
   * Gives the query that times it, if any.
   * @param {Part} part
   */
  #play({ steps, isTimed, band }) {
    const { gl, program } = this.#context;
    const query = isTimed && this.#timer ? gl.createQuery() : undefined;
    if (query) gl.beginQuery(this.#timer.TIME_ELAPSED_EXT, query);
    try {
      for (const step of steps.map((id) => program.steps[id])) {
        if (step.kind === 'render') this.#passes.get(step).run(band);
        else if (step.kind !== 'compute') this.#transfer(step);
      }
    } catch (error) {
      throw gl.isContextLost() ? new DeviceLost() : error;
    } finally {
      if (query) gl.endQuery(this.#timer.TIME_ELAPSED_EXT);
    }
    return query;
  }

  /** @param {Transfer} step */
  #transfer(step) {
    const { gl, program, textures, buffers } = this.#context;
    /** @param {Corner} corner */
    const at = (corner) => ({ ...corner, texture: textures.get(corner.texture) });
    if (step.kind === 'write') {
      buffers.get(step.to.buffer).write(step.to.offset, bytesOf(program, step.bytes));
    } else if (step.kind === 'copyBuffer') {
      const { buffer, offset, size = Infinity } = step.from;
      buffers.get(step.to.buffer).write(step.to.offset, buffers.get(buffer).bytes.subarray(offset, offset + size));
    } else if (step.kind === 'cloneBuffer') {
      buffers.get(step.to).write(0, buffers.get(step.from).bytes);
    } else if (step.kind === 'copyTexture') {
      copyTexels(gl, at(step.from), at(step.to), step.size);
    } else if (program.textures[step.from].samples === 1) {
      // WebGL cannot copy samples, so a multisampled target keeps what the last run left.
      const [from, to] = [step.from, step.to].map((id) => cornerOf(textures.get(id)));
      copyLevels(gl, from, to, from.texture.shape);
    }
  }
}

/**
 * @param {Program} program
 * @returns {Promise<Device>}
 */
export async function openWebGl2(program) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
  const gl = canvas.getContext('webgl2', { antialias: false, depth: false });
  if (!gl) throw new Refusal('this browser offers no context');
  return new WebGl2Device(gl, program);
}
