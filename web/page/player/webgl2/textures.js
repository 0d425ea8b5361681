// GL keeps the bottom row of a picture first, so 2D textures and their arrays are stored upside
// down. Cubes and 3D textures are alike in both APIs.

import { Refusal } from '../errors.js';
import { levelSize } from '../program.js';
import { textureFormat, toGl } from './enums.js';

/** @import { Format, Program, Shape, Size } from '../types.js' */
/** @typedef {{ texture: GlTexture, level: number, origin: Size }} GlCorner */

/**
 * @param {string} dimension
 * @param {number} layers
 */
export function targetFor(dimension, layers) {
  if (dimension === '3d') return toGl('TEXTURE_3D');
  if (dimension === 'cube' && layers === 6) return toGl('TEXTURE_CUBE_MAP');
  return toGl(dimension === '2d-array' || layers > 1 ? 'TEXTURE_2D_ARRAY' : 'TEXTURE_2D');
}

/**
 * @param {Uint8Array | Uint8ClampedArray} texels
 * @param {number} height
 */
export function flipped(texels, height) {
  const rowBytes = texels.length / height;
  const copy = new Uint8Array(texels.length);
  for (let y = 0; y < height; y++) {
    copy.set(texels.subarray(y * rowBytes, (y + 1) * rowBytes), (height - 1 - y) * rowBytes);
  }
  return copy;
}

/**
 * GL takes red first, a depth of 24 bits at the top of its word, and an array of the right type.
 * @param {Uint8Array} texels which it changes
 * @param {string} name
 * @param {Format} format
 */
function repack({ buffer }, name, { encoding, channels, bytes }) {
  if (name.startsWith('bgra')) {
    return new Uint8Array(
      new Uint32Array(buffer).map((w) => (w & 0xff00ff00) | ((w & 0xff) << 16) | ((w >> 16) & 0xff)).buffer,
    );
  }
  if (name.startsWith('depth24')) return new Uint32Array(buffer).map((w) => (w << 8) | (w >>> 24));
  if (name.startsWith('rgb10') || name.startsWith('rg11')) return new Uint32Array(buffer);
  const width = bytes / channels;
  if (width === 4 && !encoding.endsWith('int')) return new Float32Array(buffer);
  const isSigned = encoding === 'snorm' || encoding === 'sint';
  const types = isSigned ? [Int8Array, Int16Array, Int32Array] : [Uint8Array, Uint16Array, Uint32Array];
  return new types[width >> 1](/** @type {ArrayBuffer} */ (buffer));
}

export class GlTexture {
  /** It grows with each change, so that a copy can tell that it is stale. */
  version = 0;
  #gl;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Shape} shape
   * @param {Format} format
   */
  constructor(gl, shape, format) {
    this.#gl = gl;
    this.shape = shape;
    this.format = format;
    const [width, height, depth] = shape.size;
    const [internal] = textureFormat(shape.format, format);
    const most = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    if (Math.max(width, height) > most) throw new Refusal(`"${shape.name}" is over ${most} texels wide`);
    this.target = shape.samples > 1 ? gl.RENDERBUFFER : targetFor(shape.dimension, depth);
    this.isBottomUp = this.target !== gl.TEXTURE_CUBE_MAP && this.target !== gl.TEXTURE_3D;
    if (shape.samples > 1) {
      this.object = gl.createRenderbuffer();
      gl.bindRenderbuffer(this.target, this.object);
      gl.renderbufferStorageMultisample(this.target, shape.samples, internal, width, height);
      return;
    }
    this.object = gl.createTexture();
    gl.bindTexture(this.target, this.object);
    if (this.#isFlat()) gl.texStorage2D(this.target, shape.levels, internal, width, height);
    else gl.texStorage3D(this.target, shape.levels, internal, width, height, depth);
    // With these, a texture of any format is complete without a sampler.
    gl.texParameteri(this.target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texParameteri(this.target, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
  }

  #isFlat() {
    return this.target === this.#gl.TEXTURE_2D || this.target === this.#gl.TEXTURE_CUBE_MAP;
  }

  /** @param {number} layer */
  #face(layer) {
    const gl = this.#gl;
    return this.target === gl.TEXTURE_2D ? this.target : gl.TEXTURE_CUBE_MAP_POSITIVE_X + layer;
  }

  /**
   * @param {number} level
   * @param {Uint8Array} texels
   */
  upload(level, texels) {
    const gl = this.#gl;
    const [width, height, depth] = levelSize(this.shape, level);
    const [, channels, type] = textureFormat(this.shape.format, this.format);
    const layerBytes = texels.length / depth;
    for (let z = 0; z < depth; z++) {
      const layer = texels.subarray(z * layerBytes, (z + 1) * layerBytes);
      const copy = this.isBottomUp ? flipped(layer, height) : layer.slice();
      const data = repack(copy, this.shape.format, this.format);
      if (this.#isFlat()) gl.texSubImage2D(this.#face(z), level, 0, 0, width, height, channels, type, data);
      else gl.texSubImage3D(this.target, level, 0, 0, z, width, height, 1, channels, type, data);
    }
  }

  /**
   * Attaches one layer to the bound `framebuffer`. A colour becomes attachment `index`.
   * @param {number} framebuffer
   * @param {number} level
   * @param {number} layer
   */
  attach(framebuffer, level, layer, index = 0) {
    const gl = this.#gl;
    let point = gl.COLOR_ATTACHMENT0 + index;
    if (this.format.encoding === 'depth') {
      point = this.format.channels === 2 ? gl.DEPTH_STENCIL_ATTACHMENT : gl.DEPTH_ATTACHMENT;
    }
    if (this.shape.samples > 1) gl.framebufferRenderbuffer(framebuffer, point, this.target, this.object);
    else if (this.#isFlat()) gl.framebufferTexture2D(framebuffer, point, this.#face(layer), this.object, level);
    else gl.framebufferTextureLayer(framebuffer, point, this.object, level, layer);
  }

  destroy() {
    if (this.shape.samples > 1) this.#gl.deleteRenderbuffer(this.object);
    else this.#gl.deleteTexture(this.object);
  }
}

/**
 * Keeps the picture upright, however the two textures are stored.
 * @param {WebGL2RenderingContext} gl
 * @param {GlCorner} from
 * @param {GlCorner} to
 * @param {Size} size
 */
export function copyTexels(gl, from, to, [width, height, depth]) {
  /**
   * @param {GlCorner} corner
   * @returns {[number, number, number, number]}
   */
  const edges = ({ texture, level, origin: [x, y] }) => {
    const top = texture.isBottomUp ? levelSize(texture.shape, level)[1] - y : y;
    return [x, top, x + width, texture.isBottomUp ? top - height : top + height];
  };
  const { encoding, channels } = from.texture.format;
  const depthBits = gl.DEPTH_BUFFER_BIT | (channels === 2 ? gl.STENCIL_BUFFER_BIT : 0);
  const [source, target] = [gl.createFramebuffer(), gl.createFramebuffer()];
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
  gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, target);
  for (let z = 0; z < depth; z++) {
    from.texture.attach(gl.READ_FRAMEBUFFER, from.level, from.origin[2] + z);
    to.texture.attach(gl.DRAW_FRAMEBUFFER, to.level, to.origin[2] + z);
    gl.blitFramebuffer(...edges(from), ...edges(to), encoding === 'depth' ? depthBits : gl.COLOR_BUFFER_BIT, gl.NEAREST);
  }
  gl.deleteFramebuffer(source);
  gl.deleteFramebuffer(target);
  to.texture.version++;
}

/**
 * Copies every level of `shape`, counting from those of the two corners.
 * @param {WebGL2RenderingContext} gl
 * @param {GlCorner} from
 * @param {GlCorner} to
 * @param {Shape} shape
 */
export function copyLevels(gl, from, to, shape) {
  for (let i = 0; i < shape.levels; i++) {
    copyTexels(gl, { ...from, level: from.level + i }, { ...to, level: to.level + i }, levelSize(shape, i));
  }
}

/**
 * @param {GlTexture} texture
 * @returns {GlCorner}
 */
export function cornerOf(texture, level = 0, layer = 0) {
  return { texture, level, origin: [0, 0, layer] };
}

/** WebGL has no views. A pass that takes part of a texture, or takes it as another kind, gets a copy. */
export class StandIn {
  #gl;
  #original;
  #version = -1;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {GlCorner} original
   * @param {{ dimension: GPUTextureViewDimension, levels: number, layers: number }} part
   */
  constructor(gl, original, { dimension, levels, layers }) {
    const { shape, format } = original.texture;
    const [width, height] = levelSize(shape, original.level);
    this.#gl = gl;
    this.#original = original;
    this.copy = new GlTexture(gl, { ...shape, dimension, levels, size: [width, height, layers] }, format);
  }

  fetch() {
    if (this.#version === this.#original.texture.version) return;
    copyLevels(this.#gl, this.#original, cornerOf(this.copy), this.copy.shape);
    this.#version = this.#original.texture.version;
  }

  writeBack() {
    copyLevels(this.#gl, cornerOf(this.copy), this.#original, this.copy.shape);
    this.#version = this.#original.texture.version;
  }
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Program['samplers'][number]} described
 */
export function createSampler(gl, described) {
  const sampler = gl.createSampler();
  /** @type {(key: number, term: string) => void} */
  const set = (key, term) => gl.samplerParameteri(sampler, key, toGl(term));
  set(gl.TEXTURE_MAG_FILTER, described.magFilter);
  set(gl.TEXTURE_MIN_FILTER, `${described.minFilter}-mipmap-${described.mipmapFilter}`);
  set(gl.TEXTURE_WRAP_S, described.addressModeU);
  set(gl.TEXTURE_WRAP_T, described.addressModeV);
  set(gl.TEXTURE_WRAP_R, described.addressModeW);
  gl.samplerParameterf(sampler, gl.TEXTURE_MIN_LOD, described.lodMinClamp);
  gl.samplerParameterf(sampler, gl.TEXTURE_MAX_LOD, described.lodMaxClamp);
  if (described.compare) {
    set(gl.TEXTURE_COMPARE_MODE, 'COMPARE_REF_TO_TEXTURE');
    set(gl.TEXTURE_COMPARE_FUNC, described.compare);
  }
  const anisotropy = described.maxAnisotropy > 1 && gl.getExtension('EXT_texture_filter_anisotropic');
  if (anisotropy) gl.samplerParameterf(sampler, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, described.maxAnisotropy);
  return sampler;
}
