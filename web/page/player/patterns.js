// The seeded contents of src/scene/pattern.cpp and buffers.cpp, made again to the same values.

import { codecOf } from './texels.js';

/** @import { BufferPart, Format, Pattern, Shape } from './types.js' */

const PALETTE_SIZE = 1 << 14;
const SMOOTH_PERIOD = 4096;

/** SplitMix64 in halves of 32 bits, which is many times faster than BigInt. */
class Random {
  #stateHigh;
  #stateLow;
  #high = 0;
  #low = 0;

  /** @param {string} seed */
  constructor(seed) {
    this.#stateHigh = Number(BigInt(seed) >> 32n) | 0;
    this.#stateLow = Number(BigInt(seed) & 0xffffffffn) | 0;
  }

  /** The low half of the next number. */
  next() {
    const low = (this.#stateLow >>> 0) + 0x7f4a7c15;
    this.#high = this.#stateHigh = (this.#stateHigh + 0x9e3779b9 + Number(low > 0xffffffff)) | 0;
    this.#low = this.#stateLow = low | 0;
    this.#shiftIn(30);
    this.#multiply(0xbf58476d, 0x1ce4e5b9);
    this.#shiftIn(27);
    this.#multiply(0x94d049bb, 0x133111eb);
    this.#shiftIn(31);
    return this.#low >>> 0;
  }

  fraction() {
    const low = this.next();
    return (this.#high >>> 0) * 2 ** -32 + (low >>> 11) * 2 ** -53;
  }

  /** @param {number} bits */
  #shiftIn(bits) {
    this.#low ^= (this.#low >>> bits) | (this.#high << (32 - bits));
    this.#high ^= this.#high >>> bits;
  }

  /**
   * @param {number} high
   * @param {number} low
   */
  #multiply(high, low) {
    const lowTimesLower = (this.#low >>> 0) * (low & 0xffff);
    const lowTimesUpper = (this.#low >>> 0) * (low >>> 16);
    const carry = Math.floor((Math.floor(lowTimesLower / 65536) + lowTimesUpper) / 65536);
    this.#high = (Math.imul(this.#high, low) + Math.imul(this.#low, high) + carry) | 0;
    this.#low = Math.imul(this.#low, low);
  }
}

/** @param {number} turns */
const wave = (turns) => 0.5 + 0.5 * Math.sin(2 * Math.PI * turns);

/**
 * @param {Shape} shape
 * @param {Format} format
 * @param {boolean} isSmooth
 * @param {Random} random
 */
function makePalette(shape, format, isSmooth, random) {
  const scale = format.encoding.endsWith('int') ? 127 : 1;
  const phases = Float64Array.from({ length: 4 }, () => random.fraction());
  const palette = new DataView(new ArrayBuffer(PALETTE_SIZE * format.bytes));
  const codec = codecOf(shape.format, format);
  for (let i = 0; i < PALETTE_SIZE; i++) {
    const texel = phases.map((phase, channel) => {
      const turns = ((channel === 1 ? 2 : 1) * i) / PALETTE_SIZE;
      return scale * (isSmooth ? wave(turns + phase) : random.fraction());
    });
    codec.encode(palette, i * format.bytes, texel);
  }
  return new Uint8Array(palette.buffer);
}

/**
 * @param {Shape} shape
 * @param {Format} format
 * @param {Pattern} pattern
 */
export function makeTexels(shape, format, { isSmooth, seed }) {
  const random = new Random(seed);
  const palette = makePalette(shape, format, isSmooth, random);
  const [across, down, deep] = shape.size.map((length) => {
    const phase = isSmooth ? random.fraction() : 0;
    return Uint32Array.from({ length }, (_, i) => 0.5 * PALETTE_SIZE * wave(phase + (i + 0.5) / length));
  });
  const { bytes } = format;
  const texels = new Uint8Array(across.length * down.length * deep.length * bytes);
  let at = 0;
  for (const z of deep) {
    for (const y of down) {
      for (const x of across) {
        const from = ((isSmooth ? x + y + z : random.next()) % PALETTE_SIZE) * bytes;
        for (let i = 0; i < bytes; i++) texels[at++] = palette[from + i];
      }
    }
  }
  return texels;
}

/**
 * Floats from 0 to 1, and integers from 0 to 7.
 * @param {number} size
 * @param {Pattern & { parts: BufferPart[] }} pattern
 */
export function makeElements(size, { isSmooth, seed, parts }) {
  const random = new Random(seed);
  const data = new DataView(new ArrayBuffer(size));
  for (const { offset, stride, arrayLength, arrayStride, width, isFloat } of parts) {
    const length = (arrayLength - 1) * arrayStride + 4 * width;
    const elements = stride === 0 ? 1 : Math.floor((size - offset - length) / stride) + 1;
    for (let i = 0; i < elements; i++) {
      for (let k = 0; k < arrayLength; k++) {
        const swell = Math.abs((2 * (((i + k) % SMOOTH_PERIOD) + 0.5)) / SMOOTH_PERIOD - 1);
        for (let row = 0; row < width; row++) {
          const at = offset + i * stride + k * arrayStride + 4 * row;
          const fraction = isSmooth ? swell : random.fraction();
          if (isFloat) data.setFloat32(at, fraction, true);
          else data.setUint32(at, Math.floor(8 * fraction), true);
        }
      }
    }
  }
  return new Uint8Array(data.buffer);
}
