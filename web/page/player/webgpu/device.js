import { DeviceLost, Refusal, messageOf } from '../errors.js';
import { isSoftware } from '../software.js';
import { Pipelines } from './pipelines.js';
import { StepEncoder } from './steps.js';

/** @import { Device, DeviceInfo, Part, Program } from '../types.js' */

/** @type {GPUFeatureName[]} */
const FEATURES = [
  'timestamp-query',
  'float32-filterable',
  'float32-blendable',
  'rg11b10ufloat-renderable',
  'depth32float-stencil8',
  'bgra8unorm-storage',
  'indirect-first-instance',
  'shader-f16',
  'subgroups',
  'clip-distances',
  'texture-formats-tier1',
  'texture-formats-tier2',
];
const MOST_QUERIES = 4096;
const ROW_ALIGNMENT = 256;

/** @implements {Device} */
class WebGpuDevice {
  #device;
  #pipelines;
  #steps;
  #queries;
  #isLost = false;

  /**
   * @param {GPUDevice} device
   * @param {DeviceInfo} info
   * @param {Program} program
   */
  constructor(device, info, program) {
    this.info = info;
    this.hasTimer = device.features.has('timestamp-query');
    this.#device = device;
    this.#pipelines = new Pipelines(device, program);
    this.#steps = new StepEncoder(device, program, this.#pipelines);
    this.#queries = this.hasTimer && {
      set: device.createQuerySet({ type: 'timestamp', count: MOST_QUERIES }),
      results: device.createBuffer({
        size: 8 * MOST_QUERIES,
        usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
      }),
    };
    device.lost.then(() => (this.#isLost = true));
  }

  /** @param {number} pipeline */
  build(pipeline) {
    return this.#pipelines.build(pipeline);
  }

  /** @param {Part[]} parts */
  async submit(parts) {
    const queries = this.#queries;
    const count = queries ? 2 * parts.filter((part) => part.isTimed).length : 0;
    const { wallMs, bytes } = await this.#run(8 * count, (encoder, readBack) => {
      let next = 0;
      for (const { steps, isTimed, band } of parts) {
        steps.forEach((step, i) => {
          const [isFirst, isLast] = [i === 0, i + 1 === steps.length];
          const writes = queries && isTimed && (isFirst || isLast) && {
            querySet: queries.set,
            beginningOfPassWriteIndex: isFirst ? next++ : undefined,
            endOfPassWriteIndex: isLast ? next++ : undefined,
          };
          this.#steps.encode(encoder, step, writes || undefined, band);
        });
      }
      if (!queries || count === 0) return;
      encoder.resolveQuerySet(queries.set, 0, count, queries.results, 0);
      encoder.copyBufferToBuffer(queries.results, 0, readBack, 0, 8 * count);
    });
    const stamps = new BigUint64Array(bytes);
    const nanoseconds = Array.from({ length: count / 2 }, (_, i) => {
      const [begin, end] = stamps.subarray(2 * i);
      return begin === 0n || end < begin ? null : Number(end - begin);
    });
    return { wallMs, nanoseconds };
  }

  /** @param {number} id */
  async read(id) {
    const texture = this.#steps.textures.get(id);
    const { width, height } = texture;
    const bytesPerRow = Math.ceil((4 * width) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const { bytes } = await this.#run(bytesPerRow * height, (encoder, buffer) =>
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]),
    );
    const image = new ImageData(width, height);
    for (let y = 0; y < height; y++) {
      image.data.set(new Uint8Array(bytes, y * bytesPerRow, 4 * width), 4 * y * width);
    }
    return image;
  }

  sweep() {
    this.#steps.sweep();
  }

  destroy() {
    this.#device.destroy();
  }

  /**
   * Submits what `record` records, waits for it, and gives what it left in a buffer of `size`.
   * @param {number} size
   * @param {(encoder: GPUCommandEncoder, readBack: GPUBuffer) => void} record
   */
  async #run(size, record) {
    const device = this.#device;
    device.pushErrorScope('out-of-memory');
    device.pushErrorScope('validation');
    const readBack = device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
    try {
      let start;
      let faults;
      try {
        const encoder = device.createCommandEncoder();
        record(encoder, readBack);
        const commands = encoder.finish();
        start = performance.now();
        device.queue.submit([commands]);
      } finally {
        faults = Promise.all([device.popErrorScope(), device.popErrorScope()]);
      }
      await device.queue.onSubmittedWorkDone();
      const wallMs = performance.now() - start;
      const fault = (await faults).findLast(Boolean);
      if (fault) throw new Refusal(fault.message.split('\n')[0]);
      await readBack.mapAsync(GPUMapMode.READ);
      return { wallMs, bytes: readBack.getMappedRange().slice(0) };
    } catch (error) {
      // Mapping is the first thing to fail on a lost device, at times before `lost` says so.
      const isAborted = error instanceof DOMException && error.name !== 'NotSupportedError';
      throw this.#isLost || isAborted ? new DeviceLost() : new Refusal(messageOf(error));
    } finally {
      readBack.destroy();
    }
  }
}

/**
 * @param {Program} program
 * @returns {Promise<Device>}
 */
export async function openWebGpu(program) {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) {
    throw new Refusal(isSecureContext ? 'this browser offers no adapter' : 'it needs https, localhost or a file');
  }
  /** @type {Record<string, number>} */
  const requiredLimits = {};
  for (const limit in adapter.limits) {
    const value = adapter.limits[/** @type {keyof GPUSupportedLimits} */ (limit)];
    if (typeof value === 'number') requiredLimits[limit] = value;
  }
  const requiredFeatures = FEATURES.filter((feature) => adapter.features.has(feature));
  const device = await adapter.requestDevice({ requiredFeatures, requiredLimits }).catch((error) => {
    throw new Refusal(messageOf(error));
  });
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info ?? {};
  const name = description || [vendor, architecture].filter(Boolean).join(' ') || 'WebGPU device';
  const software = Boolean(isFallbackAdapter) || isSoftware(name);
  return new WebGpuDevice(device, { name, backend: 'webgpu', software }, program);
}
