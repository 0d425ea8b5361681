// Watches a page's use of WebGPU: its devices, canvases and queues.

import { after, around, unwatched } from '../wrap.js';
import { countDraws, encodings, toTexelPosition, watchCommands } from './commands.js';
import { hideFeatures } from './features.js';
import { described, describeTexture, descriptorOf, frozen, toExtent, watchObjects } from './objects.js';
import { WebGpuRecording } from './recording.js';

/** @typedef {import('./commands.js').Step} Step */

/**
 * The canvas textures that a step may write.
 * @param {Step} step
 * @returns {GPUTexture[]}
 */
function canvasesOf({ kind, colorAttachments = [], destination, commands }) {
  const views = [destination];
  for (const color of colorAttachments) views.push(color?.view, color?.resolveTarget);
  for (const [name, , group] of kind === 'compute' ? commands : []) {
    if (name === 'setBindGroup') for (const { view } of descriptorOf(group)?.entries ?? []) views.push(view);
  }
  return views.map((view) => view?.texture).filter((texture) => descriptorOf(texture)?.isCanvas);
}

export class WebGpuRecorder {
  #clock;
  #host;
  /** @type {WebGpuRecording | undefined} */
  #recording;
  /** @type {GPUDevice | undefined} The latest to submit work. */
  #device;
  #pipelinesAwaited = 0;
  #hasUnfinishedWork = false;
  #isAwaitingWork = false;
  /** @type {Set<string>} */
  #errors = new Set();
  /** @type {Set<string>} */
  #hiddenFeatures = new Set();

  /** @param {import('../session.js').Session} session */
  constructor({ clock, host }) {
    this.#clock = clock;
    this.#host = host;
    if (!globalThis.GPUDevice) {
      if (!globalThis.isSecureContext && /^https?:/.test(location.protocol)) host.tell('insecure');
      return;
    }
    if (host.hidesFeatures) hideFeatures((name) => this.#hiddenFeatures.add(name));
    watchObjects((pending) => this.#countPipeline(pending));
    watchCommands(
      () => clock.work(),
      (step, encoder) => {
        // Babylon.js makes a frame's encoders as the frame before it ends.
        clock.work();
        return this.#recording?.readLeft(step, encoder) ?? step;
      },
    );
    this.#watchDevices();
    this.#watchCanvases();
    this.#watchWrites();
    around(GPUQueue.prototype, 'submit', (queue, [given], submit) => {
      const buffers = [...given];
      this.#submit(buffers, () => submit.call(queue, buffers));
    });
  }

  start() {
    this.#recording = new WebGpuRecording();
    this.#errors = this.#recording.notes;
  }

  stop() {
    const recording = /** @type {WebGpuRecording} */ (this.#recording);
    const { vendor, architecture, description, isFallbackAdapter } = this.#device?.adapterInfo ?? {};
    recording.adapter = { vendor, architecture, description, isFallbackAdapter };
    if (this.#hiddenFeatures.size > 0) {
      recording.notes.add(`made without these features of the browser: ${[...this.#hiddenFeatures].join(', ')}`);
    }
    this.#recording = undefined;
    return recording;
  }

  isBusy() {
    if (this.#hasUnfinishedWork && !this.#isAwaitingWork) {
      this.#hasUnfinishedWork = false;
      this.#isAwaitingWork = true;
      this.#device?.queue.onSubmittedWorkDone().finally(() => (this.#isAwaitingWork = false));
    }
    return this.#isAwaitingWork || this.#pipelinesAwaited > 0;
  }

  /** @param {Promise<unknown>} [pending] */
  #countPipeline(pending) {
    this.#clock.current.pipelines++;
    if (!pending) return;
    this.#pipelinesAwaited++;
    const settle = () => this.#pipelinesAwaited--;
    pending.then(settle, settle);
  }

  #watchDevices() {
    const host = this.#host;
    around(GPU.prototype, 'requestAdapter', async (gpu, args, request) => {
      host.tell('adapter');
      const adapter = await request.apply(gpu, args);
      if (!adapter) host.tell('noAdapter');
      return adapter;
    });
    around(GPUAdapter.prototype, 'requestDevice', async (adapter, args, request) => {
      /** @type {GPUDevice} */
      const device = await request.apply(adapter, args);
      host.tell('device');
      device.lost.then(({ reason, message }) => reason === 'destroyed' || host.tell('lost', { message }));
      device.addEventListener('uncapturederror', ({ error }) => {
        const message = error.message.split('\n')[0];
        if (this.#errors.size < 5) this.#errors.add(`the browser reported: ${message}`);
      });
      return device;
    });
  }

  #watchCanvases() {
    /** @type {WeakMap<GPUCanvasContext, GPUCanvasConfiguration>} */
    const configurations = new WeakMap();
    around(GPUCanvasContext.prototype, 'configure', (context, [given], configure) => {
      const usage = (given.usage ?? GPUTextureUsage.RENDER_ATTACHMENT) | GPUTextureUsage.COPY_SRC;
      const configuration = { ...frozen({ ...given, device: undefined }), device: given.device, usage };
      configure.call(context, configuration);
      configurations.set(context, configuration);
    });
    after(GPUCanvasContext.prototype, 'getCurrentTexture', (context, _, texture) => {
      const configuration = configurations.get(context);
      if (!configuration || described.has(texture)) return;
      describeTexture(texture, configuration.device, { isCanvas: true, alphaMode: configuration.alphaMode ?? 'opaque' });
    });
  }

  #watchWrites() {
    around(GPUQueue.prototype, 'writeBuffer', (queue, args, write) => {
      const [buffer, offset, data, first = 0, count] = args;
      const unit = data?.BYTES_PER_ELEMENT ?? 1;
      const size = count === undefined ? data?.byteLength - first * unit : count * unit;
      this.#write({ kind: 'writeBuffer', buffer, offset, size }, size, () => write.apply(queue, args));
    });
    around(GPUQueue.prototype, 'writeTexture', (queue, args, write) => {
      const step = { kind: 'writeTexture', destination: toTexelPosition(args[0]), size: toExtent(args[3]) };
      const bytes = Math.min(args[1].byteLength, (args[2].bytesPerRow ?? Infinity) * step.size[1] * step.size[2]);
      this.#write(step, bytes, () => write.apply(queue, args));
    });
    around(GPUQueue.prototype, 'copyExternalImageToTexture', (queue, args, copy) => {
      const step = { kind: 'writeTexture', destination: toTexelPosition(args[1]), size: toExtent(args[2]) };
      this.#write(step, 4 * step.size[0] * step.size[1], () => copy.apply(queue, args));
    });
  }

  /**
   * @param {Step} step
   * @param {number} bytes
   * @param {() => void} perform
   */
  #write(step, bytes, perform) {
    this.#clock.work();
    if (this.#recording) this.#recording.write(step, perform);
    else perform();
    this.#clock.current.uploadBytes += bytes;
    if (step.destination) this.#noteDrawn([step]);
  }

  /**
   * @param {GPUCommandBuffer[]} buffers
   * @param {() => void} perform
   */
  #submit(buffers, perform) {
    this.#clock.work();
    const steps = buffers.flatMap((buffer) => encodings.get(buffer)?.steps ?? []);
    try {
      this.#recording?.add(steps);
    } catch (error) {
      this.#host.tell('failed', { message: String(error) });
    }
    perform();
    if (!this.#device) this.#host.tell('submitted');
    this.#device = encodings.get(buffers[0])?.device ?? this.#device;
    this.#hasUnfinishedWork = true;
    for (const step of steps) {
      this.#clock.current.draws += countDraws(step);
      if (step.source?.usage & GPUBufferUsage.MAP_WRITE) this.#clock.current.uploadBytes += step.size;
    }
    this.#noteDrawn(steps);
  }

  /** @param {Step[]} steps */
  #noteDrawn(steps) {
    for (const canvas of new Set(steps.flatMap(canvasesOf))) {
      unwatched(() => this.#recording?.keepPicture(canvas));
      this.#clock.drawn();
    }
  }
}
