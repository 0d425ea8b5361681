// Takes copies of buffers and textures on the GPU, in the order of its other work, to be fetched once the frame is over.

import { unwatched } from '../wrap.js';

/** One copy stays well within the least limits of a device. */
const PIECE_BYTES = 32 << 20;
const ROW_ALIGNMENT = 256;

/** Bytes that are on their way from the GPU. */
export class Pending {
  /** @type {{ buffer: GPUBuffer, rows: number, rowBytes: number, pitch: number }[]} */
  #pieces = [];

  /**
   * A buffer for the next rows to be copied to.
   * @param {GPUDevice} device
   * @param {number} rows
   * @param {number} rowBytes
   * @param {number} [pitch]
   */
  addPiece(device, rows, rowBytes, pitch = rowBytes) {
    const buffer = device.createBuffer({ size: rows * pitch, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
    this.#pieces.push({ buffer, rows, rowBytes, pitch });
    return buffer;
  }

  async fetch() {
    const bytes = new Uint8Array(this.#pieces.reduce((sum, piece) => sum + piece.rows * piece.rowBytes, 0));
    let at = 0;
    for (const { buffer, rows, rowBytes, pitch } of this.#pieces) {
      await buffer.mapAsync(GPUMapMode.READ);
      const mapped = new Uint8Array(buffer.getMappedRange());
      for (let row = 0; row < rows; row++, at += rowBytes) {
        bytes.set(mapped.subarray(row * pitch, row * pitch + rowBytes), at);
      }
      buffer.destroy();
    }
    return bytes;
  }
}

/**
 * Encodes and submits the recorder's own commands.
 * @template T
 * @param {GPUDevice} device
 * @param {(encoder: GPUCommandEncoder) => T} encode
 */
export function submitNow(device, encode) {
  return unwatched(() => {
    const encoder = device.createCommandEncoder();
    const result = encode(encoder);
    device.queue.submit([encoder.finish()]);
    return result;
  });
}

/**
 * @param {GPUDevice} device
 * @param {GPUCommandEncoder} encoder
 * @param {GPUBuffer} buffer
 * @param {number} offset
 * @param {number} size
 */
export function readBuffer(device, encoder, buffer, offset, size) {
  const pending = new Pending();
  for (let done = 0; done < size; done += PIECE_BYTES) {
    const bytes = Math.min(PIECE_BYTES, size - done);
    encoder.copyBufferToBuffer(buffer, offset + done, pending.addPiece(device, 1, bytes), 0, bytes);
  }
  return pending;
}

/** @type {Record<string, { words: number, pack: string }>} How a shader stores `texel` in each format. */
const PACKINGS = {
  rgba8unorm: { words: 1, pack: 'pack4x8unorm(texel)' },
  'rgba8unorm-srgb': {
    words: 1,
    pack: `pack4x8unorm(vec4f(select(1.055 * pow(texel.rgb, vec3f(1 / 2.4)) - 0.055, 12.92 * texel.rgb,
                                     texel.rgb <= vec3f(0.0031308)), texel.a))`,
  },
  rgba16float: { words: 2, pack: 'pack2x16float(texel.rg), pack2x16float(texel.ba)' },
  depth32float: { words: 1, pack: 'bitcast<u32>(texel.r)' },
  'depth32float-stencil8': { words: 2, pack: 'bitcast<u32>(texel.r), stencil' },
};

/**
 * The format in which a texture's contents are kept. Where that is its own, and it has one sample, they are copied;
 * otherwise a shader reads them.
 * @param {GPUTexture} texture
 */
export function storedFormat({ format, sampleCount }) {
  if (format.includes('stencil')) return 'depth32float-stencil8';
  if (format.startsWith('depth')) return 'depth32float';
  if (sampleCount > 1 || /^(bc6|eac|rgb9e5)|^bc.*snorm/.test(format)) return 'rgba16float';
  if (/^(bc|etc2|astc)/.test(format)) return format.endsWith('srgb') ? 'rgba8unorm-srgb' : 'rgba8unorm';
  return /16.norm/.test(format) ? 'rgba16float' : format;
}

/** @param {string} format an uncompressed colour format */
function texelBytes(format) {
  const [, channels, bits] = /^([rgba]+)(8|16|32)/.exec(format) ?? [];
  return channels ? (channels.length * Number(bits)) / 8 : 4;
}

/**
 * Some rows of one layer, slice or sample.
 * @typedef {{ mipLevel: number, x: number, y: number, z: number, width: number, rows: number }} Band
 */

/** @type {WeakMap<GPUDevice, Map<string, GPUComputePipeline>>} */
const readerPipelines = new WeakMap();

/**
 * @param {GPUDevice} device
 * @param {GPUTexture} texture
 * @param {Record<string, 'f32' | 'u32'>} planes
 */
function readerFor(device, texture, planes) {
  const multisampled = texture.sampleCount > 1;
  const is3d = texture.dimension === '3d';
  const type = multisampled ? 'texture_multisampled_2d' : `texture_${texture.dimension}`;
  const place = multisampled ? 'at, band.z' : { '1d': 'at.x, 0', '2d': 'at, 0', '3d': 'vec3u(at, band.z), 0' }[texture.dimension];
  const { words, pack } = PACKINGS[storedFormat(texture)];
  const code = `
    @group(0) @binding(0) var<storage, read_write> stored: array<array<u32, ${words}>>;
    @group(0) @binding(1) var<uniform> band: vec4u;  // x, y, z and width
    ${Object.entries(planes).map(([name, kind], i) => `@group(0) @binding(${i + 2}) var ${name}: ${type}<${kind}>;`).join('')}
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      if (id.x >= band.w) { return; }
      let at = band.xy + id.xy;
      let texel = ${planes.texels ? `textureLoad(texels, ${place})` : 'vec4f()'};
      let stencil = ${planes.stencils ? `textureLoad(stencils, ${place}).r` : '0u'};
      stored[id.y * band.w + id.x] = array(${pack});
    }`;
  const known = readerPipelines.get(device) ?? new Map();
  readerPipelines.set(device, known);
  if (!known.has(code)) {
    const viewDimension = is3d ? '3d' : texture.dimension;
    const bindings = [
      { buffer: { type: 'storage' } },
      { buffer: {} },
      ...Object.values(planes).map((kind) => ({
        texture: { sampleType: kind === 'u32' ? 'uint' : 'unfilterable-float', multisampled, viewDimension },
      })),
    ];
    const entries = bindings.map((entry, binding) => ({ binding, visibility: GPUShaderStage.COMPUTE, ...entry }));
    const group = device.createBindGroupLayout({ entries: /** @type {GPUBindGroupLayoutEntry[]} */ (entries) });
    const layout = device.createPipelineLayout({ bindGroupLayouts: [group] });
    known.set(code, device.createComputePipeline({ layout, compute: { module: device.createShaderModule({ code }) } }));
  }
  return /** @type {GPUComputePipeline} */ (known.get(code));
}

/**
 * @param {GPUDevice} device
 * @param {GPUCommandEncoder} encoder
 * @param {GPUTexture} texture
 * @param {Band} band
 * @param {GPUBuffer} destination
 */
function readWithShader(device, encoder, texture, { mipLevel, x, y, z, width, rows }, destination) {
  /** @type {Record<string, 'f32' | 'u32'>} */
  const planes = {};
  if (texture.format !== 'stencil8') planes.texels = 'f32';
  if (texture.format.includes('stencil')) planes.stencils = 'u32';
  const pipeline = readerFor(device, texture, planes);

  const stored = device.createBuffer({ size: destination.size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  const band = device.createBuffer({ size: 16, usage: GPUBufferUsage.UNIFORM, mappedAtCreation: true });
  new Uint32Array(band.getMappedRange()).set([x, y, z, width]);
  band.unmap();
  const views = Object.keys(planes).map((plane) =>
    texture.createView({
      dimension: texture.dimension,
      aspect: plane === 'stencils' ? 'stencil-only' : planes.stencils ? 'depth-only' : 'all',
      baseMipLevel: mipLevel,
      mipLevelCount: 1,
      baseArrayLayer: texture.dimension === '2d' && texture.sampleCount === 1 ? z : 0,
    }),
  );
  const entries = [{ buffer: stored }, { buffer: band }, ...views].map((resource, binding) => ({ binding, resource }));

  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(Math.ceil(width / 64), rows);
  pass.end();
  encoder.copyBufferToBuffer(stored, 0, destination, 0, destination.size);
}

/**
 * A box of one mip level in the texture's stored format, with no padding. Samples are kept as layers.
 * @param {GPUDevice} device
 * @param {GPUCommandEncoder} encoder
 * @param {{ texture: GPUTexture, mipLevel: number, origin: number[] }} position
 * @param {number[]} size
 */
export function readTexture(device, encoder, { texture, mipLevel, origin: [x, top, front] }, [width, height, depth]) {
  const format = storedFormat(texture);
  const isCopied = format === texture.format && texture.sampleCount === 1 && !format.startsWith('depth');
  const rowBytes = width * (isCopied ? texelBytes(format) : 4 * PACKINGS[format].words);
  const pitch = isCopied ? Math.ceil(rowBytes / ROW_ALIGNMENT) * ROW_ALIGNMENT : rowBytes;
  const rowsInPiece = Math.floor(PIECE_BYTES / pitch);
  const pending = new Pending();
  for (let z = front; z < front + depth * texture.sampleCount; z++) {
    for (let y = top; y < top + height; y += rowsInPiece) {
      const rows = Math.min(rowsInPiece, top + height - y);
      const buffer = pending.addPiece(device, rows, rowBytes, pitch);
      if (isCopied) {
        encoder.copyTextureToBuffer({ texture, mipLevel, origin: [x, y, z] }, { buffer, bytesPerRow: pitch }, [width, rows]);
      } else {
        readWithShader(device, encoder, texture, { mipLevel, x, y, z, width, rows }, buffer);
      }
    }
  }
  return pending;
}

/**
 * @param {GPUTexture} texture
 * @param {number} level
 */
export function levelSize({ width, height, depthOrArrayLayers: depth, dimension }, level) {
  const shrink = (/** @type {number} */ side) => Math.max(side >> level, 1);
  return [shrink(width), shrink(height), dimension === '3d' ? shrink(depth) : depth];
}

/**
 * @param {GPUDevice} device
 * @param {GPUTexture} texture
 */
export function readAllLevels(device, texture) {
  const levels = submitNow(device, (encoder) =>
    Array.from({ length: texture.mipLevelCount }, (_, mipLevel) =>
      readTexture(device, encoder, { texture, mipLevel, origin: [0, 0, 0] }, levelSize(texture, mipLevel)),
    ),
  );
  return { format: storedFormat(texture), levels };
}

/**
 * What an external texture shows.
 * @param {GPUDevice} device
 * @param {{ video: HTMLVideoElement | VideoFrame, size: number[], format: GPUTextureFormat }} descriptor
 */
export function readVideo(device, { video, size, format }) {
  return unwatched(() => {
    const usage = GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
    const texture = device.createTexture({ size, format, usage });
    device.queue.copyExternalImageToTexture({ source: video }, { texture }, size);
    return readAllLevels(device, texture);
  });
}
