// WebGPU does not say how an object was made, so each one's descriptor is kept from the start.

import { after, around } from '../wrap.js';

/**
 * @typedef {object} Described
 * @property {string} kind the list of capture.json that it belongs in
 * @property {any} descriptor
 * @property {GPUDevice} [device]
 */

/** @type {WeakMap<object, Described>} */
export const described = new WeakMap();

/** @param {object} object */
export const descriptorOf = (object) => described.get(object)?.descriptor;

/**
 * A deep copy, since engines reuse their descriptors. WebGPU's objects stay themselves.
 * @param {any} value
 * @returns {any}
 */
export function frozen(value) {
  if (typeof value !== 'object' || value === null || described.has(value)) return value;
  if (Symbol.iterator in value) return Array.from(value, frozen);
  const copy = /** @type {any} */ ({});
  for (const key in value) if (value[key] !== undefined) copy[key] = frozen(value[key]);
  return copy;
}

/**
 * An origin, an extent or a colour as a list, however it was given.
 * @param {any} value
 * @param {string[]} keys
 * @param {number} absent
 * @returns {number[]}
 */
function listed(value, keys, absent) {
  const list = value && Symbol.iterator in value ? [...value] : keys.map((key) => value?.[key]);
  return keys.map((_, i) => list[i] ?? absent);
}
/** @param {any} value */
export const toOrigin = (value) => listed(value, ['x', 'y', 'z'], 0).map(Math.trunc);
/** @param {any} value */
export const toExtent = (value) => listed(value, ['width', 'height', 'depthOrArrayLayers'], 1).map(Math.trunc);
/** @param {any} value */
export const toColor = (value) => listed(value, ['r', 'g', 'b', 'a'], 0);

/**
 * Whether a texture's texels never leave the pass that draws them, so that it can have no other usage.
 * @param {number} usage
 */
export const isTransient = (usage) => (usage & /** @type {any} */ (GPUTextureUsage).TRANSIENT_ATTACHMENT) !== 0;

/**
 * @param {GPUTexture} texture
 * @param {GPUDevice} device
 * @param {object} [extras]
 */
export function describeTexture(texture, device, extras) {
  const { format, dimension, mipLevelCount, sampleCount } = texture;
  const descriptor = { size: toExtent(texture), format, dimension, mipLevelCount, sampleCount, ...extras };
  described.set(texture, { kind: 'textures', descriptor, device });
}

/**
 * A binding or an attachment may name a texture in place of a view of all of it.
 * @param {any} resource
 * @returns {GPUTextureViewDescriptor & { texture: GPUTexture }}
 */
export const toView = (resource) =>
  described.get(resource)?.kind === 'textures' ? { texture: resource } : descriptorOf(resource);

/** @param {any} resource */
function boundResource(resource) {
  switch (described.get(resource)?.kind) {
    case 'samplers':
      return { sampler: resource };
    case 'buffers':
      return { buffer: resource };
    case 'textures':
    case 'views':
      return { view: toView(resource) };
    default:
      return { buffer: resource.buffer, offset: resource.offset, size: resource.size };
  }
}

/** Each resource also gets the usage that reading it back needs. */
function watchResources() {
  around(GPUDevice.prototype, 'createBuffer', (device, [given], create) => {
    const usage = given.usage & GPUBufferUsage.MAP_READ ? given.usage : given.usage | GPUBufferUsage.COPY_SRC;
    const buffer = create.call(device, { ...frozen(given), usage });
    described.set(buffer, { kind: 'buffers', descriptor: { size: buffer.size }, device });
    return buffer;
  });
  around(GPUDevice.prototype, 'createTexture', (device, [given], create) => {
    const added = isTransient(given.usage) ? 0 : GPUTextureUsage.COPY_SRC | GPUTextureUsage.TEXTURE_BINDING;
    const texture = create.call(device, { ...frozen(given), usage: given.usage | added });
    const isTarget = (given.usage & (GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.STORAGE_BINDING)) !== 0;
    describeTexture(texture, device, { isTarget });
    return texture;
  });
  after(GPUDevice.prototype, 'importExternalTexture', (device, [{ source }], texture) => {
    const size = [source.videoWidth ?? source.displayWidth, source.videoHeight ?? source.displayHeight, 1];
    described.set(texture, { kind: 'textures', descriptor: { size, format: 'rgba8unorm', video: source }, device });
  });
  after(GPUTexture.prototype, 'createView', (texture, [given], view) => {
    described.set(view, { kind: 'views', descriptor: { ...frozen(given), texture } });
  });
}

/** Layouts are left out, since the shaders imply them. Only which offsets are dynamic matters. */
function watchBindings() {
  after(GPUDevice.prototype, 'createBindGroupLayout', (_, [given], layout) => {
    const dynamic = [...given.entries].filter((entry) => entry.buffer?.hasDynamicOffset).map((entry) => entry.binding);
    described.set(layout, { kind: 'layouts', descriptor: dynamic.sort((a, b) => a - b) });
  });
  after(GPUDevice.prototype, 'createBindGroup', (_, [given], group) => {
    const entries = Array.from(given.entries, ({ binding, resource }) => ({ binding, ...boundResource(resource) }));
    described.set(group, { kind: 'bindGroups', descriptor: { entries, dynamic: descriptorOf(given.layout) } });
  });
  after(GPUDevice.prototype, 'createSampler', (_, [given], sampler) => {
    described.set(sampler, { kind: 'samplers', descriptor: frozen(given ?? {}) });
  });
}

/** @param {(pending?: Promise<unknown>) => void} onPipeline */
function watchPipelines(onPipeline) {
  after(GPUDevice.prototype, 'createShaderModule', (_, [{ code }], module) => {
    described.set(module, { kind: 'modules', descriptor: { code } });
  });
  for (const [method, kind] of [
    ['createRenderPipeline', 'renderPipelines'],
    ['createComputePipeline', 'computePipelines'],
  ]) {
    const describer = (/** @type {object} */ given) => {
      const descriptor = { ...frozen(given), layout: undefined };
      return (/** @type {object} */ pipeline) => (described.set(pipeline, { kind, descriptor }), pipeline);
    };
    after(GPUDevice.prototype, method, (_, [given], pipeline) => {
      describer(given)(pipeline);
      onPipeline();
    });
    around(GPUDevice.prototype, `${method}Async`, (device, [given], create) => {
      const pending = create.call(device, given).then(describer(given));
      onPipeline(pending);
      return pending;
    });
  }
}

/** @param {(pending?: Promise<unknown>) => void} onPipeline */
export function watchObjects(onPipeline) {
  watchResources();
  watchBindings();
  watchPipelines(onPipeline);
}
