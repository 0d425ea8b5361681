// What textures and buffers hold as a frame begins, from the recipes of src/report/page/contents.cpp.

import { makeElements, makeTexels } from './patterns.js';
import { bytesOf, growthBy, levelSize } from './program.js';
import { codecOf } from './texels.js';

/** @import { Program, Shape, Size, Texture } from './types.js' */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/**
 * The levels of the textures that others are derived from.
 * @type {WeakMap<Texture, Bytes[]>}
 */
const originals = new WeakMap();

/**
 * Along one axis, the texels that texel `i` of the next level covers.
 * @param {number} i
 * @param {number} from
 * @param {number} to
 */
function covered(i, from, to) {
  const begin = from === to ? i : 2 * i;
  return [begin, i + 1 === to ? from : begin + (from === to ? 1 : 2)];
}

/**
 * Each texel is the mean of those that it covers in the level before.
 * @param {Program} program
 * @param {Shape} shape
 * @param {number} level
 * @param {Bytes} before
 */
function filterLevel(program, shape, level, before) {
  const { bytes } = program.formats[shape.format];
  const codec = codecOf(shape.format, program.formats[shape.format]);
  const from = levelSize(shape, level - 1);
  const to = levelSize(shape, level);
  const [columns, rows, slices] = to.map((length, axis) =>
    Array.from({ length }, (_, i) => covered(i, from[axis], length)),
  );
  const source = new DataView(before.buffer);
  const target = new DataView(new ArrayBuffer(to[0] * to[1] * to[2] * bytes));
  const [texel, sum] = [new Float64Array(4), new Float64Array(4)];
  let at = 0;
  for (const [z0, z1] of slices) {
    for (const [y0, y1] of rows) {
      for (const [x0, x1] of columns) {
        const share = 1 / ((z1 - z0) * (y1 - y0) * (x1 - x0));
        sum.fill(0);
        for (let z = z0; z < z1; z++) {
          for (let y = y0; y < y1; y++) {
            for (let x = x0; x < x1; x++) {
              codec.decode(source, ((z * from[1] + y) * from[0] + x) * bytes, texel);
              for (let c = 0; c < 4; c++) sum[c] += texel[c] * share;
            }
          }
        }
        codec.encode(target, at, sum);
        at += bytes;
      }
    }
  }
  return new Uint8Array(target.buffer);
}

/**
 * @param {Bytes} source
 * @param {Size} from
 * @param {Size} to
 * @param {number} shift
 * @param {number} bytes of a texel
 */
function pickTexels(source, from, to, shift, bytes) {
  const [columns, rows, slices] = to.map((length, axis) =>
    Array.from({ length }, (_, i) => (from[axis] === length ? i : Math.min(i << shift, from[axis] - 1))),
  );
  const picked = new Uint8Array(to[0] * to[1] * to[2] * bytes);
  let at = 0;
  for (const z of slices) {
    for (const y of rows) {
      for (const x of columns) {
        const first = ((z * from[1] + y) * from[0] + x) * bytes;
        for (let i = 0; i < bytes; i++) picked[at++] = source[first + i];
      }
    }
  }
  return picked;
}

/**
 * @param {Program} program
 * @param {Bytes} texels
 * @param {string} from a format
 * @param {string} to
 */
export function convertTexels({ formats }, texels, from, to) {
  if (from === to) return texels;
  const [decoder, encoder] = [codecOf(from, formats[from]), codecOf(to, formats[to])];
  const [fromBytes, toBytes] = [formats[from].bytes, formats[to].bytes];
  const count = texels.length / fromBytes;
  const source = new DataView(texels.buffer, texels.byteOffset);
  const target = new DataView(new ArrayBuffer(count * toBytes));
  const texel = new Float64Array(4);
  for (let i = 0; i < count; i++) {
    decoder.decode(source, i * fromBytes, texel);
    encoder.encode(target, i * toBytes, texel);
  }
  return new Uint8Array(target.buffer);
}

/**
 * Each level with its layers, top row first. None means zeros.
 * @param {Program} program
 * @param {Texture} texture
 * @returns {Bytes[]}
 */
export function levelsOf(program, texture) {
  if (!texture.contents) return [];
  const { levels: stored = [], pattern, derived } = texture.contents;
  if (derived) {
    const original = program.textures[derived.from];
    const { bytes } = program.formats[original.format];
    return levelsOf(program, original)
      .slice(0, texture.levels)
      .map((texels, level) => {
        const [from, to] = [levelSize(original, level), levelSize(texture, level)];
        const picked = pickTexels(texels, from, to, derived.shift, bytes);
        return convertTexels(program, picked, original.format, texture.format);
      });
  }
  let levels = originals.get(texture);
  if (!levels) {
    levels = pattern
      ? [makeTexels(texture, program.formats[texture.format], pattern)]
      : stored.map((level) => bytesOf(program, level));
    while (levels.length < texture.levels) {
      levels.push(filterLevel(program, texture, levels.length, levels[levels.length - 1]));
    }
    originals.set(texture, levels);
  }
  return levels;
}

/**
 * A fresh copy, with the numbers that follow the screen brought to its size.
 * @param {Program} program
 * @param {number} id
 */
export function bufferBytes(program, id) {
  const { size, contents, powers } = program.buffers[id];
  if (contents?.pattern) return makeElements(size, contents.pattern);
  const bytes = new Uint8Array(size);
  const stored = contents?.bytes ? bytesOf(program, contents.bytes) : new Uint8Array();
  // A buffer that grew with the screen repeats what it held.
  for (let at = 0; stored.length > 0 && at < size; at += stored.length) {
    bytes.set(stored.subarray(0, size - at), at);
  }
  const data = new DataView(bytes.buffer);
  for (const word of powers?.words ?? []) {
    const growth = growthBy(program, word.powers);
    if (word.isFloat) data.setFloat32(word.offset, data.getFloat32(word.offset, true) * growth, true);
    else data.setUint32(word.offset, Math.round(data.getUint32(word.offset, true) * growth), true);
  }
  return bytes;
}
