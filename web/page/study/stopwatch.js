// Times jobs against each other. In each round every job runs once, in a shuffled order, and
// ratios are taken within rounds, so that a phone that warms up favours none of them.

import { FEWEST_SAMPLES, median } from './statistics.js';

/** @import { Job } from '../player/types.js' */
/** @import { Clock } from './clock.js' */
/** @import { Estimate, Timing } from './types.js' */

const BUDGET_MS = 5000;
const MOST_ROUNDS = 200;
/** Lost readings in a row after which the timer is given up. */
const MOST_DROPS = 12;
/** A pass that is shorter than the timer's step still took some time. */
const LEAST_MS = 1e-6;

/**
 * @template T
 * @param {T[]} items
 */
function shuffled(items) {
  const order = [...items];
  for (let i = order.length - 1; i > 0; i--) {
    const other = Math.floor(Math.random() * (i + 1));
    [order[i], order[other]] = [order[other], order[i]];
  }
  return order;
}

export class Stopwatch {
  #clock;
  #onRound;
  /** @type {Map<Job, { repeats: number, pairs: number }>} */
  #batches = new Map();
  /** @type {Map<Job, number>[]} */
  #rounds = [];
  #spentMs = 0;
  #dropped = 0;

  /**
   * @param {Clock} clock
   * @param {(round: number) => void} [onRound]
   */
  constructor(clock, onRound) {
    this.#clock = clock;
    this.#onRound = onRound;
  }

  /**
   * Adds rounds. Afterwards each pair of these jobs has enough in common for an interval.
   * @param {Job[]} jobs
   */
  async sample(jobs) {
    const complete = () => this.#rounds.filter((round) => jobs.every((job) => round.has(job))).length;
    const wanted = Math.max(complete() + 2, FEWEST_SAMPLES);
    for (let drops = 0; complete() < wanted; ) {
      this.#onRound?.(this.#rounds.length + 1);
      const round = await this.#timeRound(jobs);
      drops = round.size < jobs.length ? drops + 1 : 0;
      this.#rounds.push(round);
      if (drops < MOST_DROPS) continue;
      this.#clock.usesHost = true;
      const all = new Set([...this.#batches.keys()]);
      this.#batches.clear();
      this.#rounds = [];
      await this.sample([...all]);
      return;
    }
  }

  hasTimeLeft() {
    return this.#rounds.length < MOST_ROUNDS && this.#spentMs < BUDGET_MS;
  }

  /** @param {Job} job */
  ms(job) {
    const estimate = median(this.#rounds.flatMap((round) => round.get(job) ?? []));
    return this.#widened(estimate, this.#halfTickMs(job));
  }

  /**
   * @param {Job} job
   * @param {Job} baseline
   */
  ratio(job, baseline) {
    const ratios = this.#rounds.map((round) => (round.get(job) ?? NaN) / (round.get(baseline) ?? NaN));
    const estimate = median(ratios.filter((ratio) => !Number.isNaN(ratio)));
    return this.#widened(estimate, this.#halfTickMs(job) / this.ms(baseline).value);
  }

  /** @returns {Timing} */
  notes() {
    const { usesHost, tickNs } = this.#clock;
    const notes = { rounds: this.#rounds.length, dropped: this.#dropped };
    return usesHost ? { clock: 'host', ...notes } : { clock: 'device', ...notes, tick_ns: tickNs };
  }

  /** @param {Job[]} jobs */
  async #timeRound(jobs) {
    /** @type {Map<Job, number>} */
    const round = new Map();
    for (const job of shuffled(jobs)) {
      const repeats = this.#batches.get(job)?.repeats ?? (await this.#clock.repeatsFor(job));
      const { ms, wallMs, pairs } = await this.#clock.read(job, repeats);
      this.#batches.set(job, { repeats, pairs });
      this.#spentMs += wallMs;
      if (ms === null) this.#dropped++;
      else round.set(job, Math.max(ms, LEAST_MS));
    }
    return round;
  }

  /** @param {Job} job */
  #halfTickMs(job) {
    const { repeats, pairs } = this.#batches.get(job) ?? { repeats: 1, pairs: 1 };
    return (this.#clock.tickNs * 0.5e-6 * Math.sqrt(pairs)) / repeats;
  }

  /**
   * Equal readings of a coarse clock say no more than that the truth is within one step of them.
   * @param {Estimate} estimate
   * @param {number} margin
   * @returns {Estimate}
   */
  #widened({ value, low, high }, margin) {
    return { value, low: Math.min(low, Math.max(value - margin, 0)), high: Math.max(high, value + margin) };
  }
}
