// Texels to numbers and back, as src/frame/texel.cpp does it.

/** @import { Format } from './types.js' */

/**
 * Both take a byte offset, and RGBA as a shader would read it.
 * @typedef {object} Codec
 * @property {(data: DataView, at: number, texel: Float64Array) => void} decode
 * @property {(data: DataView, at: number, texel: Float64Array) => void} encode
 *
 * One channel, from its bits to its value and back.
 * @typedef {{ bits: number, decode: (bits: number) => number, encode: (value: number) => number }} Channel
 */

const SINGLE = new DataView(new ArrayBuffer(4));

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function quantize(value, low, high) {
  const clamped = Math.min(Math.max(value || 0, low), high);
  return Math.trunc(clamped + Math.sign(clamped) / 2);
}

/**
 * @param {number} bits
 * @param {boolean} isSigned
 * @param {boolean} isNormalized
 * @returns {Channel}
 */
function integer(bits, isSigned, isNormalized) {
  const most = 2 ** (isSigned ? bits - 1 : bits) - 1;
  const one = isNormalized ? most : 1;
  const least = isSigned ? -most - Number(!isNormalized) : 0;
  return {
    bits,
    decode: (stored) => Math.max(stored > most ? stored - 2 ** bits : stored, least) / one,
    encode: (value) => quantize(value * one, least, most),
  };
}

/**
 * A float of five exponent bits. Only the one of 16 bits has a sign.
 * @param {number} bits
 * @returns {Channel}
 */
function smallFloat(bits) {
  const one = 2 ** (Math.min(bits, 15) - 5);
  return {
    bits,
    decode(stored) {
      const exponent = Math.floor(stored / one) & 31;
      const fraction = (stored % one) / one;
      const size = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
      return stored & 0x8000 ? -size : size;
    },
    encode(value) {
      if (bits < 16 && value < 0) return 0;
      const size = Math.abs(value);
      const exponent = Math.max(Math.floor(Math.log2(size)), -14);
      const stored = (exponent + 14) * one + Math.round((size / 2 ** exponent) * one);
      return (stored < 31 * one ? stored : 31 * one - 1) | (value < 0 ? 0x8000 : 0);
    },
  };
}

/** @type {Channel} */
const FLOAT = {
  bits: 32,
  decode(stored) {
    SINGLE.setUint32(0, stored);
    return SINGLE.getFloat32(0);
  },
  encode(value) {
    SINGLE.setFloat32(0, value);
    return SINGLE.getUint32(0);
  },
};

const LINEAR = Array.from({ length: 256 }, (_, i) =>
  i / 255 <= 0.04045 ? i / 255 / 12.92 : ((i / 255 + 0.055) / 1.055) ** 2.4,
);

/** @type {Channel} */
const SRGB = {
  bits: 8,
  decode: (stored) => LINEAR[stored],
  encode: (c) => quantize(255 * (c <= 0.0031308 ? c * 12.92 : 1.055 * c ** (1 / 2.4) - 0.055), 0, 255),
};

export const fromHalf = smallFloat(16).decode;

/**
 * Lowest bits first.
 * @param {string} name
 * @param {Format} format
 * @returns {Channel[]}
 */
function channelsOf(name, { encoding, channels, bytes }) {
  if (name.startsWith('rgb10a2')) {
    return [10, 10, 10, 2].map((bits) => integer(bits, false, encoding === 'unorm'));
  }
  if (name.startsWith('rg11b10')) return [11, 11, 10].map(smallFloat);
  if (encoding === 'srgb') return [SRGB, SRGB, SRGB, integer(8, false, true)];
  if (encoding === 'depth') {
    const depth = name.includes('32') ? FLOAT : integer(bytes === 2 ? 16 : 24, false, true);
    return channels === 2 ? [depth, integer(8, false, false)] : [depth];
  }
  const bits = (8 * bytes) / channels;
  if (encoding === 'float') return Array(channels).fill(bits === 32 ? FLOAT : smallFloat(16));
  return Array(channels).fill(integer(bits, encoding[0] === 's', encoding.endsWith('norm')));
}

/**
 * @param {string} name
 * @param {Format} format
 * @returns {Codec}
 */
export function codecOf(name, format) {
  const channels = channelsOf(name, format);
  const order = name.startsWith('bgra') ? [2, 1, 0, 3] : [0, 1, 2, 3];
  const starts = channels.map((_, i) => channels.slice(0, i).reduce((sum, c) => sum + c.bits, 0));
  const masks = channels.map(({ bits }) => 2 ** bits - 1);
  const wordBytes = Math.min(format.bytes, 4);
  return {
    decode(data, at, texel) {
      texel[1] = texel[2] = 0;
      texel[3] = 1;
      for (let i = 0; i < channels.length; i++) {
        const offset = at + 4 * (starts[i] >> 5);
        let word = data.getUint8(offset);
        if (wordBytes === 2) word = data.getUint16(offset, true);
        if (wordBytes === 4) word = data.getUint32(offset, true);
        texel[order[i]] = channels[i].decode(((word >>> starts[i]) & masks[i]) >>> 0);
      }
    },
    encode(data, at, texel) {
      for (let i = 0, word = 0; i < channels.length; i++) {
        if (starts[i] % 32 === 0) word = 0;
        word |= (channels[i].encode(texel[order[i]]) & masks[i]) << starts[i];
        const offset = at + 4 * (starts[i] >> 5);
        if (wordBytes === 1) data.setUint8(offset, word);
        if (wordBytes === 2) data.setUint16(offset, word, true);
        if (wordBytes === 4) data.setUint32(offset, word, true);
      }
    },
  };
}
