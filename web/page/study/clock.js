// Reads a device's timer where it has one that works, and the host's clock where it has not.
// Either is too coarse for one short pass, so passes are repeated until they fill many steps.

import { median } from './statistics.js';

/** @import { Job } from '../player/types.js' */
/** @import { Player } from '../player/player.js' */

/**
 * @typedef {object} Reading
 * @property {number | null} ms for one repeat, or null where the timer's answer cannot be right
 * @property {number} wallMs for all of them, with the wait
 * @property {number} pairs of timer readings that it is the sum of
 */

const TICKS_A_READING = 100;
const LEAST_READING_MS = 2;
/** On the host's clock a reading must also outlast the jitter of waiting for the device. */
const HOST_READING_MS = 40;
const MOST_BATCH_MS = 100;
const MOST_REPEATS = 1000;
/** More than a browser spends to hand one pass to the device. */
const SUBMIT_MS = 0.5;
const MS_PER_NS = 1e-6;

/** @type {(a: number, b: number) => number} */
const gcd = (a, b) => (b === 0 ? a : gcd(b, a % b));

export class Clock {
  /** What all of the timer's readings so far are multiples of. */
  tickNs = 0;
  #player;
  #idleMs = 0;
  #isChecked = false;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    this.usesHost = !player.device.hasTimer;
  }

  /**
   * @param {Job} job
   * @param {number} repeats
   * @returns {Promise<Reading>}
   */
  async read(job, repeats) {
    const submissions = await this.#player.time(job, repeats);
    const wallMs = submissions.reduce((sum, submission) => sum + submission.wallMs, 0);
    if (this.usesHost) {
      const busyMs = Math.max(wallMs - this.#idleMs * submissions.length, wallMs / 2);
      return { ms: busyMs / repeats, wallMs, pairs: 0 };
    }
    const durations = submissions.flatMap(({ nanoseconds }) => nanoseconds);
    let sum = 0;
    for (const duration of durations) {
      if (duration === null) return { ms: null, wallMs, pairs: 0 };
      this.tickNs = gcd(this.tickNs, duration);
      sum += duration;
    }
    return { ms: (sum * MS_PER_NS) / repeats, wallMs, pairs: durations.length };
  }

  /**
   * Warms a job up, and finds how often to repeat it for one good reading.
   * @param {Job} job
   */
  async repeatsFor(job) {
    if (!this.#isChecked) await this.#check(job);
    for (let repeats = 1; ; ) {
      const { ms, wallMs } = await this.read(job, repeats);
      const ticksMs = Math.min(TICKS_A_READING * this.tickNs * MS_PER_NS, HOST_READING_MS);
      const goalMs = this.usesHost ? HOST_READING_MS : Math.max(ticksMs, LEAST_READING_MS);
      const growth = Math.min((1.2 * goalMs) / ((ms ?? 0) * repeats), MOST_BATCH_MS / wallMs, 8);
      const more = Math.min(Math.round(repeats * growth), MOST_REPEATS);
      if (more <= 1.2 * repeats) return repeats;
      repeats = more;
    }
  }

  /**
   * Some drivers' timers are far from the truth, so this one is compared with the host's clock.
   * That also shows its step.
   * @param {Job} job
   */
  async #check(job) {
    const waits = [];
    for (let i = 0; i < 5; i++) waits.push(await this.#player.idleMs());
    this.#idleMs = median(waits).value;
    let agreed = 0;
    for (let attempt = 0, repeats = 1; attempt < 6 && agreed < 3 && !this.usesHost; attempt++) {
      const { ms, wallMs, pairs } = await this.read(job, repeats);
      const deviceMs = (ms ?? 0) * repeats;
      const busyMs = wallMs - pairs * this.#idleMs - repeats * SUBMIT_MS;
      if (deviceMs > Math.max(busyMs / 4, 0) && deviceMs < 1.1 * wallMs + 1) agreed++;
      if (wallMs < HOST_READING_MS / 2) repeats = Math.min(4 * repeats, MOST_REPEATS);
    }
    this.usesHost ||= agreed === 0;
    this.#isChecked = true;
  }
}
