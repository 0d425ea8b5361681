// Plays the jobs of a program on one device, in submissions that are short enough for a phone.

import { Refusal } from './errors.js';
import { callsOf, targetSize } from './program.js';
import { openWebGl2 } from './webgl2/device.js';
import { openWebGpu } from './webgpu/device.js';

/** @import { Api, Device, Job, Part, Pass, Program, Recording, Submission } from './types.js' */

export const API_NAMES = { webgpu: 'WebGPU', webgl2: 'WebGL2' };

/** Phones reset a GPU that is busy for a second or two, and an experiment may double the time. */
const MOST_SUBMISSION_MS = 250;
/** A pass that has never run starts in bands of this many pixels. */
const FIRST_BAND_PIXELS = 1 << 17;
const MOST_BANDS = 256;

export class Player {
  /** Aborting it ends the work in hand at its next submission. */
  signal = new AbortController().signal;
  /**
   * In how many bands each render pass is drawn.
   * @type {Map<number, number>}
   */
  #bands = new Map();

  /**
   * @param {Device} device
   * @param {Program} program
   */
  constructor(device, program) {
    this.device = device;
    this.program = program;
  }

  /**
   * Builds the pipelines of these steps, side by side.
   * @param {number[]} steps
   */
  async build(steps) {
    await Promise.all(
      steps.map((id) => {
        const pipelines = new Set(callsOf(this.program.steps[id]).map((call) => call.pipeline));
        return this.#naming(id, Promise.all([...pipelines].map((pipeline) => this.device.build(pipeline))));
      }),
    );
  }

  /** Builds all that can be built. What cannot is reported when it is played. */
  async buildAll() {
    await Promise.allSettled(this.program.pipelines.map((_, id) => this.device.build(id)));
  }

  /** @param {number[]} steps */
  async play(steps) {
    await this.build(steps);
    /** @type {number[]} */
    let transfers = [];
    for (const id of steps) {
      const { kind } = this.program.steps[id];
      if (kind !== 'render' && kind !== 'compute') {
        transfers.push(id);
        continue;
      }
      await this.#naming(id, this.#submitInBands(transfers, id, this.#bands.get(id) ?? this.#firstBands(id), false));
      transfers = [];
    }
    if (transfers.length > 0) await this.#submit([{ steps: transfers }]);
  }

  /**
   * Brings about what the pass finds in its frame, so that its jobs can be played.
   * @param {Recording} recording
   * @param {Pass} pass
   */
  async enter({ whole }, pass) {
    this.device.sweep();
    await this.play([...whole.restore, ...whole.steps.slice(0, pass.step), ...pass.save]);
    await this.#pace(pass.normal);
    // Its variants are cut alike, so that the cutting costs each the same.
    const bands = /** @type {number} */ (this.#bands.get(pass.normal.steps[0]));
    for (const job of Object.values(pass.experiments)) {
      if ('steps' in job) this.#bands.set(job.steps[0], bands);
    }
  }

  /** @param {Job} job */
  async draw({ setup, restore, steps, picture }) {
    await this.play([...setup, ...restore, ...steps, ...(picture?.steps ?? [])]);
    return picture ? this.device.read(picture.texture) : undefined;
  }

  /**
   * Times a job of one pass, played `repeats` times, after its setup.
   * @param {Job} job
   * @param {number} repeats
   * @returns {Promise<Submission[]>}
   */
  async time({ restore, steps: [id] }, repeats) {
    const bands = this.#bands.get(id) ?? 1;
    if (repeats === 1) return this.#naming(id, this.#submitInBands(restore, id, bands, true));
    /** @type {Part[]} */
    const parts =
      restore.length === 0
        ? [{ steps: Array(repeats).fill(id), isTimed: true }]
        : Array.from({ length: repeats }, () => [{ steps: restore }, { steps: [id], isTimed: true }]).flat();
    return [await this.#naming(id, this.#submit(parts))];
  }

  /** What it takes to wait for a device that has nothing to do. */
  async idleMs() {
    return (await this.#submit([])).wallMs;
  }

  /** @param {Part[]} parts */
  #submit(parts) {
    this.signal.throwIfAborted();
    return this.device.submit(parts);
  }

  /**
   * @param {number[]} before
   * @param {number} id
   * @param {number} count
   * @param {boolean} isTimed
   */
  async #submitInBands(before, id, count, isTimed) {
    const submissions = [];
    for (let index = 0; index < count; index++) {
      const part = { steps: [id], isTimed, band: count > 1 ? { index, count } : undefined };
      submissions.push(await this.#submit(index === 0 ? [{ steps: before }, part] : [part]));
    }
    return submissions;
  }

  /** @param {number} id */
  #firstBands(id) {
    const step = this.program.steps[id];
    if (step.kind !== 'render') return 1;
    // The bands repeat the geometry, and it is the work for each pixel that is unknown.
    const [width, height] = targetSize(this.program, step);
    return Math.min(Math.ceil((width * height) / FIRST_BAND_PIXELS), 8);
  }

  /**
   * Finds the fewest bands that keep each submission short.
   * @param {Job} job
   */
  async #pace({ setup, restore, steps: [id] }) {
    if (this.#bands.has(id)) return;
    // A driver may compile at the first draw.
    await this.play([...setup, ...restore, id]);
    let bands = this.#firstBands(id);
    while (this.program.steps[id].kind === 'render') {
      const submissions = await this.#naming(id, this.#submitInBands(restore, id, bands, false));
      const longestMs = Math.max(...submissions.map(({ wallMs }) => wallMs));
      const enough = Math.min(Math.ceil((bands * longestMs) / MOST_SUBMISSION_MS), MOST_BANDS) || 1;
      const isSettled = enough >= bands || enough === 1;
      bands = enough;
      if (isSettled) break;
    }
    this.#bands.set(id, bands);
  }

  /**
   * Makes a refusal say which pass it is about.
   * @template T
   * @param {number} id
   * @param {Promise<T>} work
   */
  async #naming(id, work) {
    try {
      return await work;
    } catch (error) {
      const step = this.program.steps[id];
      if (!(error instanceof Refusal) || !('name' in step)) throw error;
      throw new Refusal(`${API_NAMES[this.device.info.backend]} cannot run the pass "${step.name}": ${error.message}`);
    }
  }
}

/**
 * A player that has drawn the frame once, with that picture.
 * @param {Program} program
 * @param {Api} api
 */
export async function openPlayer(program, api) {
  const device = await (api === 'webgpu' ? openWebGpu : openWebGl2)(program).catch((error) => {
    throw error instanceof Refusal ? new Refusal(`${API_NAMES[api]} is not available: ${error.message}`) : error;
  });
  try {
    const player = new Player(device, program);
    return { player, picture: await player.draw(program.normal.whole) };
  } catch (error) {
    device.destroy();
    throw error;
  }
}
