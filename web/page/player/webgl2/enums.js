// WebGPU's terms in WebGL's. Most of them follow from the spelling.

/** @import { Format } from '../types.js' */

/** @type {Record<string, string>} */
const RENAMED = {
  'less-equal': 'LEQUAL',
  'greater-equal': 'GEQUAL',
  'not-equal': 'NOTEQUAL',
  'increment-clamp': 'INCR',
  'decrement-clamp': 'DECR',
  'increment-wrap': 'INCR_WRAP',
  'decrement-wrap': 'DECR_WRAP',
  add: 'FUNC_ADD',
  subtract: 'FUNC_SUBTRACT',
  'reverse-subtract': 'FUNC_REVERSE_SUBTRACT',
  src: 'SRC_COLOR',
  'one-minus-src': 'ONE_MINUS_SRC_COLOR',
  dst: 'DST_COLOR',
  'one-minus-dst': 'ONE_MINUS_DST_COLOR',
  'src-alpha-saturated': 'SRC_ALPHA_SATURATE',
  constant: 'CONSTANT_COLOR',
  'one-minus-constant': 'ONE_MINUS_CONSTANT_COLOR',
  'mirror-repeat': 'MIRRORED_REPEAT',
  'point-list': 'POINTS',
  'line-list': 'LINES',
  'triangle-list': 'TRIANGLES',
};

/** @type {Record<string, string[]>} */
const PACKED_FORMATS = {
  rgb10a2uint: ['RGB10_A2UI', 'RGBA_INTEGER', 'UNSIGNED_INT_2_10_10_10_REV'],
  rgb10a2unorm: ['RGB10_A2', 'RGBA', 'UNSIGNED_INT_2_10_10_10_REV'],
  rg11b10ufloat: ['R11F_G11F_B10F', 'RGB', 'UNSIGNED_INT_10F_11F_11F_REV'],
  depth16unorm: ['DEPTH_COMPONENT16', 'DEPTH_COMPONENT', 'UNSIGNED_SHORT'],
  depth24plus: ['DEPTH_COMPONENT24', 'DEPTH_COMPONENT', 'UNSIGNED_INT'],
  'depth24plus-stencil8': ['DEPTH24_STENCIL8', 'DEPTH_STENCIL', 'UNSIGNED_INT_24_8'],
  depth32float: ['DEPTH_COMPONENT32F', 'DEPTH_COMPONENT', 'FLOAT'],
  'depth32float-stencil8': ['DEPTH32F_STENCIL8', 'DEPTH_STENCIL', 'FLOAT_32_UNSIGNED_INT_24_8_REV'],
};

/**
 * The constant for a term of WebGPU's, or for one of WebGL's own names.
 * @param {string} term
 * @returns {number}
 */
export function toGl(term) {
  return Reflect.get(WebGL2RenderingContext, RENAMED[term] ?? term.toUpperCase().replaceAll('-', '_'));
}

/**
 * @param {string} encoding
 * @param {number} bits
 */
function scalarType(encoding, bits) {
  if (encoding === 'float') return bits === 16 ? 'HALF_FLOAT' : 'FLOAT';
  const type = { 8: 'BYTE', 16: 'SHORT' }[bits] ?? 'INT';
  return encoding === 'snorm' || encoding === 'sint' ? type : `UNSIGNED_${type}`;
}

/**
 * The internal format, the channels and the type.
 * @param {string} name
 * @param {Format} format
 */
export function textureFormat(name, { encoding, channels, bytes }) {
  if (name in PACKED_FORMATS) return PACKED_FORMATS[name].map(toGl);
  const letters = 'RGBA'.slice(0, channels);
  const bits = (8 * bytes) / channels;
  const suffix = { unorm: '', srgb: '', depth: '', snorm: '_SNORM', float: 'F', uint: 'UI', sint: 'I' };
  return [
    encoding === 'srgb' ? 'SRGB8_ALPHA8' : `${letters}${bits}${suffix[encoding]}`,
    (channels === 1 ? 'RED' : letters) + (encoding.endsWith('int') ? '_INTEGER' : ''),
    scalarType(encoding, bits),
  ].map(toGl);
}

/** @param {GPUVertexFormat} name */
export function vertexFormat(name) {
  const [, encoding, bits, components = 1] = /^([a-z]+)(\d+)(?:x(\d))?$/.exec(name) ?? [];
  return {
    components: Number(components),
    type: toGl(scalarType(encoding, Number(bits))),
    isInteger: encoding.endsWith('int'),
    isNormalized: encoding.endsWith('norm'),
  };
}
