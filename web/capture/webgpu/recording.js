// One frame's steps in the order of the queue, and what each resource held before them. A resource is copied just
// before the first step that needs what it holds, so one that the frame clears or never uses costs nothing.

import { unwatched } from '../wrap.js';
import { eachCommand } from './commands.js';
import { described, descriptorOf, isTransient } from './objects.js';
import { levelSize, readAllLevels, readBuffer, readTexture, readVideo, storedFormat, submitNow } from './read_back.js';
import { saveTables } from './tables.js';

/** @typedef {import('./commands.js').Step} Step */

/** @param {object} resource */
const deviceOf = (resource) => /** @type {GPUDevice} */ (described.get(resource)?.device);

/**
 * Whether a buffer's contents can only go back to the page, and so cannot change the picture.
 * @param {GPUBuffer} buffer
 */
const isForThePage = ({ usage }) =>
  (usage & GPUBufferUsage.MAP_READ) !== 0 || (usage & ~GPUBufferUsage.COPY_SRC) === GPUBufferUsage.QUERY_RESOLVE;

/**
 * The mip levels and layers of a view, each as "level/layer".
 * @param {GPUTextureViewDescriptor & { texture: GPUTexture }} view
 */
function partsOf({ texture, baseMipLevel = 0, mipLevelCount, baseArrayLayer = 0, arrayLayerCount, dimension }) {
  const { mipLevelCount: levels = 1, size } = descriptorOf(texture);
  const layers = dimension === '2d' || texture.dimension === '3d' ? 1 : (arrayLayerCount ?? size[2] - baseArrayLayer);
  return Array.from({ length: (mipLevelCount ?? levels - baseMipLevel) * layers }, (_, i) => {
    return `${baseMipLevel + Math.floor(i / layers)}/${baseArrayLayer + (i % layers)}`;
  });
}

export class WebGpuRecording {
  /** @type {Step[]} */
  #steps = [];
  /** @type {Map<object, unknown>} By resource. */
  #contents = new Map();
  /** @type {Map<object, Set<string>>} By texture: the parts that the frame has drawn anew. */
  #replaced = new Map();
  /** @type {Set<object>} */
  #seenGroups = new Set();
  /** @type {{ texture: GPUTexture, picture: unknown } | undefined} */
  #canvas;
  /** @type {Set<string>} What may make a replay differ. */
  notes = new Set();
  /** @type {object} */
  adapter = {};

  /**
   * Call it before the steps are submitted.
   * @param {Step[]} steps
   */
  add(steps) {
    for (const given of steps) {
      if (given.buffer && isForThePage(given.buffer)) continue;
      const step = given.kind === 'copyBuffer' ? this.#asUpload(given) : given;
      if (step.kind.startsWith('write') && step.data === undefined) {
        this.notes.add('a copy between a buffer and a texture was encoded before the frame, and is left out');
        continue;
      }
      this.#useAll(step);
      this.#steps.push(step);
    }
  }

  /**
   * A write by the queue, which `perform` makes. Until a step uses the resource, it is just part of its contents.
   * @param {Step} step
   * @param {() => void} perform
   */
  write(step, perform) {
    const resource = step.buffer ?? step.destination.texture;
    const isInUse = this.#contents.has(resource) || this.#replaced.has(resource) || descriptorOf(resource)?.isCanvas;
    if (isInUse) this.#useAll(step);
    perform();
    if (isInUse) this.#steps.push(submitNow(deviceOf(resource), (encoder) => this.readLeft(step, encoder)));
  }

  /**
   * Gives a write its data: whatever is in its place at this point of `encoder`.
   * @param {Step} step
   * @param {GPUCommandEncoder} encoder
   * @returns {Step}
   */
  readLeft(step, encoder) {
    const { buffer, offset, destination } = step;
    if (buffer && isForThePage(buffer)) return step;
    return unwatched(() => {
      if (buffer) return { ...step, data: readBuffer(deviceOf(buffer), encoder, buffer, offset, step.size) };
      // Compressed blocks reach past the edge of a small level.
      const { texture, mipLevel, origin } = destination;
      const size = levelSize(texture, mipLevel).map((side, i) => Math.min(step.size[i], side - origin[i]));
      const data = readTexture(deviceOf(texture), encoder, destination, size);
      return { ...step, size, format: storedFormat(texture), data };
    });
  }

  /**
   * Call it after each submission that draws to a canvas, whose texture does not last. The largest is the screen.
   * @param {GPUTexture} texture
   */
  keepPicture(texture) {
    const area = (/** @type {GPUTexture} */ { width, height }) => width * height;
    if (this.#canvas && area(this.#canvas.texture) > area(texture)) return;
    this.#canvas = { texture, picture: readAllLevels(deviceOf(texture), texture).levels[0] };
  }

  /** @param {Map<string, Uint8Array<ArrayBuffer>>} files */
  async save(files) {
    const tables = await saveTables({ canvas: this.#canvas, steps: this.#steps }, this.#contents, files);
    return { api: 'webgpu', adapter: this.adapter, notes: [...this.notes], ...tables };
  }

  /**
   * The page may fill a mappable buffer again between two submissions, so a copy from one is kept as a write.
   * @param {Step} copy
   * @returns {Step}
   */
  #asUpload(copy) {
    const { source, sourceOffset, buffer, offset, size } = copy;
    if (!(source.usage & GPUBufferUsage.MAP_WRITE)) return copy;
    const device = deviceOf(source);
    const data = submitNow(device, (encoder) => readBuffer(device, encoder, source, sourceOffset, size));
    return { kind: 'writeBuffer', buffer, offset, size, data };
  }

  /** @param {Step} step */
  #useAll(step) {
    for (const color of step.colorAttachments ?? []) {
      if (color) this.#attach(color.view, color.loadOp === 'clear');
      if (color?.resolveTarget) this.#attach(color.resolveTarget, true);
    }
    const depth = step.depthStencilAttachment;
    if (depth) {
      const { format } = depth.view.texture;
      const clears = (/** @type {string} */ aspect) => !format.includes(aspect) || depth[`${aspect}LoadOp`] === 'clear';
      this.#attach(depth.view, clears('depth') && clears('stencil'));
    }
    eachCommand(step.commands ?? [], (command) => command.forEach((argument) => this.#use(argument)));
    for (const resource of [step.buffer, step.source]) this.#use(resource);
    for (const position of [step.source, step.destination]) {
      if (position?.texture) this.#read({ texture: position.texture, baseMipLevel: position.mipLevel, mipLevelCount: 1 });
    }
  }

  /** @param {any} object anything; buffers and bind groups matter */
  #use(object) {
    const kind = described.get(object)?.kind;
    if (kind === 'buffers' && !this.#contents.has(object)) {
      const [device, size] = [deviceOf(object), object.size - (object.size % 4)];
      this.#contents.set(object, submitNow(device, (encoder) => readBuffer(device, encoder, object, 0, size)));
    } else if (kind === 'bindGroups' && !this.#seenGroups.has(object)) {
      this.#seenGroups.add(object);
      for (const { buffer, view } of descriptorOf(object).entries) {
        if (view) this.#read(view);
        else this.#use(buffer);
      }
    }
  }

  /**
   * @param {GPUTextureViewDescriptor & { texture: GPUTexture }} view
   * @param {boolean} replaces
   */
  #attach(view, replaces) {
    const { texture } = view;
    if (!replaces || texture.dimension === '3d') return this.#read(view);
    this.#replaced.set(texture, (this.#replaced.get(texture) ?? new Set()).add(partsOf(view)[0]));
  }

  /** @param {GPUTextureViewDescriptor & { texture: GPUTexture }} view */
  #read(view) {
    const { texture } = view;
    if (this.#contents.has(texture) || partsOf(view).every((part) => this.#replaced.get(texture)?.has(part))) return;
    const descriptor = descriptorOf(texture);
    if (descriptor.video) {
      this.#contents.set(texture, readVideo(deviceOf(texture), descriptor));
    } else if (texture.sampleCount > 1 && texture.format.endsWith('int')) {
      this.notes.add(`what '${texture.label}' held before the frame is left out, since it is multisampled integers`);
    } else if (!isTransient(texture.usage)) {
      this.#contents.set(texture, readAllLevels(deviceOf(texture), texture));
    }
  }
}
