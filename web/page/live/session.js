// The device that the page has open, and the one piece of work that it is doing.

import { DeviceLost, Refusal, messageOf } from '../player/errors.js';
import { openPlayer } from '../player/player.js';
import { resize } from '../player/resize.js';
import { Clock } from '../study/clock.js';

/** @import { Api, Program } from '../player/types.js' */
/** @import { Lab } from '../study/diagnose.js' */
/** @import { Method } from '../study/types.js' */

/**
 * @typedef {object} Listener
 * @property {(activity: string) => void} progress
 * @property {(lab: Lab, picture: ImageData | undefined, refusals: string[]) => void} opened
 */

export class Session {
  #program;
  #method;
  #listener;
  /** @type {Api[]} */
  #apis;
  /** @type {[number, number] | undefined} */
  #size;
  /** @type {Lab | undefined} */
  #lab;
  #isStale = false;
  #current = new AbortController();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Program} program
   * @param {Method} method
   * @param {Listener} listener
   */
  constructor(program, method, listener) {
    this.#program = program;
    this.#method = method;
    this.#listener = listener;
    this.#apis = program.startsOn === 'webgpu' ? ['webgpu', 'webgl2'] : ['webgl2', 'webgpu'];
  }

  /** @param {Api[]} apis tried in this order, from the next piece of work on */
  useApis(apis) {
    this.#apis = apis;
    this.#isStale = true;
  }

  /** @param {[number, number] | undefined} size nothing for the one that the page was made at */
  useSize(size) {
    this.#size = size;
    this.#isStale = true;
  }

  /** Makes the work in hand fail with an AbortError. */
  stop() {
    this.#current.abort();
  }

  /**
   * Stops the work in hand, and then does `work`, on a new device if need be.
   * @template T
   * @param {(lab: Lab) => Promise<T>} work
   */
  run(work) {
    this.stop();
    const { signal } = (this.#current = new AbortController());
    const result = this.#queue.then(async () => {
      signal.throwIfAborted();
      if (this.#isStale) this.#close();
      try {
        const lab = (this.#lab ??= await this.#open());
        lab.player.signal = signal;
        return await work(lab);
      } catch (error) {
        if (error instanceof DeviceLost) this.#close();
        signal.throwIfAborted();
        throw error;
      }
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  #close() {
    this.#lab?.player.device.destroy();
    this.#lab = undefined;
    this.#isStale = false;
  }

  async #open() {
    const { progress, opened } = this.#listener;
    const program = this.#size ? resize(this.#program, this.#size) : this.#program;
    const refusals = [];
    for (const api of this.#apis) {
      try {
        progress('Drawing the frame');
        const { player, picture } = await openPlayer(program, api);
        const lab = { player, clock: new Clock(player), method: this.#method, progress };
        opened(lab, picture, refusals);
        progress('Building the pipelines of all variants');
        await player.buildAll();
        return lab;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusals.push(messageOf(error).replace(/\.?$/, '.'));
      }
    }
    throw new Refusal(refusals.join(' '));
  }
}
