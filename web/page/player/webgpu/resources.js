import { bufferBytes, convertTexels, levelsOf } from '../contents.js';
import { levelSize } from '../program.js';

/** @import { Program, Texture } from '../types.js' */

/** A uniform binding may be read up to the next multiple of this. */
export const BUFFER_PADDING = 16;

const COPY_DEPTH = `
@group(0) @binding(0) var<storage> depths: array<f32>;
override width: u32;

@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
}

@fragment fn copy(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
  return depths[u32(at.y) * width + u32(at.x)];
}`;

/**
 * @param {GPUDevice} device
 * @param {Uint8Array} bytes
 */
export function uploadBytes(device, bytes) {
  const { COPY_SRC, COPY_DST, INDEX, VERTEX, UNIFORM, STORAGE, INDIRECT } = GPUBufferUsage;
  const buffer = device.createBuffer({
    size: (Math.ceil(bytes.length / BUFFER_PADDING) + 1) * BUFFER_PADDING,
    usage: COPY_SRC | COPY_DST | INDEX | VERTEX | UNIFORM | STORAGE | INDIRECT,
    mappedAtCreation: true,
  });
  new Uint8Array(buffer.getMappedRange()).set(bytes);
  buffer.unmap();
  return buffer;
}

/**
 * @param {GPUDevice} device
 * @param {Program} program
 * @param {number} id
 */
export function createBuffer(device, program, id) {
  return uploadBytes(device, bufferBytes(program, id));
}

/**
 * WebGPU cannot copy bytes into most depth formats, so they are drawn.
 * @param {GPUDevice} device
 * @param {GPUTexture} target
 * @param {{ level: number, layer: number, width: number, floats: Uint8Array }} from
 */
function drawDepths(device, target, { level, layer, width, floats }) {
  const module = device.createShaderModule({ code: COPY_DEPTH });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, constants: { width }, targets: [] },
    depthStencil: { format: target.format, depthWriteEnabled: true, depthCompare: 'always' },
  });
  const buffer = uploadBytes(device, floats);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [],
    depthStencilAttachment: {
      view: target.createView({ dimension: '2d', baseMipLevel: level, mipLevelCount: 1, baseArrayLayer: layer }),
      depthLoadOp: 'load',
      depthStoreOp: 'store',
      stencilReadOnly: true,
    },
  });
  const entries = [{ binding: 0, resource: { buffer } }];
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
  buffer.destroy();
}

/**
 * @param {GPUDevice} device
 * @param {Program} program
 * @param {Texture} texture
 * @param {GPUTexture} target
 */
function fill(device, program, texture, target) {
  const { encoding, bytes, channels } = program.formats[texture.format];
  for (const [level, texels] of levelsOf(program, texture).entries()) {
    const size = levelSize(texture, level);
    const [width, height, layers] = size;
    const destination = { texture: target, mipLevel: level };
    if (encoding !== 'depth') {
      device.queue.writeTexture(destination, texels, { bytesPerRow: width * bytes, rowsPerImage: height }, size);
      continue;
    }
    const depths = convertTexels(program, texels, texture.format, 'r32float');
    const layerBytes = 4 * width * height;
    for (let layer = 0; layer < layers; layer++) {
      const floats = depths.subarray(layer * layerBytes, (layer + 1) * layerBytes);
      drawDepths(device, target, { level, layer, width, floats });
    }
    if (channels === 1) continue;
    const stencil = convertTexels(program, texels, texture.format, 'rg8uint').filter((_, i) => i % 2);
    const layout = { bytesPerRow: width, rowsPerImage: height };
    device.queue.writeTexture({ ...destination, aspect: 'stencil-only' }, stencil, layout, size);
  }
}

/**
 * @param {GPUDevice} device
 * @param {Program} program
 * @param {number} id
 */
export function createTexture(device, program, id) {
  const texture = program.textures[id];
  const { COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  const isDrawnTo = texture.samples > 1 || program.formats[texture.format].encoding === 'depth';
  const target = device.createTexture({
    label: texture.name,
    format: texture.format,
    dimension: texture.dimension === '1d' || texture.dimension === '3d' ? texture.dimension : '2d',
    size: texture.size,
    mipLevelCount: texture.levels,
    sampleCount: texture.samples,
    usage: (texture.usage ?? 0) | COPY_SRC | COPY_DST | (isDrawnTo ? RENDER_ATTACHMENT : 0),
  });
  fill(device, program, texture, target);
  return target;
}
