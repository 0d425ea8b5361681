import { Refusal } from '../player/errors.js';
import { judge } from './judge.js';
import { Stopwatch } from './stopwatch.js';

/** @import { Job, NoJob, Pass } from '../player/types.js' */
/** @import { Lab } from './diagnose.js' */
/** @import { Conclusion, Condition, Estimate, Evidence, ExperimentResult } from './types.js' */

/** @param {Condition} condition */
const experimentsOf = ({ experiment, against }) => (against ? [experiment, against] : [experiment]);

/**
 * The experiments on one pass that the player has entered. It runs only those that it is given and
 * those that the rules ask for, and samples them until their intervals decide.
 */
export class Investigation {
  #lab;
  #pass;
  /** @type {Map<string, Job | NoJob>} */
  #trials = new Map();

  /**
   * @param {Lab} lab
   * @param {Pass} pass
   */
  constructor(lab, pass) {
    this.#lab = lab;
    this.#pass = pass;
    this.stopwatch = new Stopwatch(lab.clock, (round) => lab.progress(`Timing ${pass.name}, round ${round}`));
  }

  /** @param {string[]} keys */
  async run(keys) {
    const fresh = keys.filter((key) => !this.#trials.has(key));
    for (const key of fresh) this.#trials.set(key, await this.#prepare(this.#pass.experiments[key]));
    if (fresh.some((key) => this.#jobOf(key))) await this.#sample(fresh);
  }

  /** @returns {Promise<Conclusion>} */
  async conclude() {
    for (;;) {
      const { rule, missing, undecided } = judge(this.#lab.method.rules, (condition) => this.#evidenceFor(condition));
      if (rule) return { verdict: rule.verdict, cause: rule.cause, reason: rule.reason };
      const condition = /** @type {Condition} */ (missing ?? undecided);
      const keys = experimentsOf(condition);
      if (missing) {
        await this.run(keys);
      } else if (keys.every((key) => this.#jobOf(key)) && this.stopwatch.hasTimeLeft()) {
        await this.#sample(keys);
      } else {
        return { verdict: 'inconclusive', cause: null, reason: this.#whyUndecided(condition) };
      }
    }
  }

  results() {
    /** @type {Record<string, ExperimentResult>} */
    const results = {};
    for (const { key } of this.#lab.method.experiments) {
      const trial = this.#trials.get(key);
      if (!trial) continue;
      if ('reason' in trial) {
        results[key] = { ratio: null, reason: trial.reason };
      } else {
        const { value, low, high } = this.stopwatch.ratio(trial, this.#pass.normal);
        results[key] = { ratio: value, interval: [low, high] };
      }
    }
    return results;
  }

  /**
   * @param {Job | NoJob} trial
   * @returns {Promise<Job | NoJob>}
   */
  async #prepare(trial) {
    if ('reason' in trial) return trial;
    try {
      await this.#lab.player.play([...trial.setup, ...trial.restore, ...trial.steps]);
      // The control is the normal job again, and must be told apart from it.
      return { ...trial };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { reason: error.message, isUnknown: true };
    }
  }

  /** @param {string} key */
  #jobOf(key) {
    const trial = this.#trials.get(key);
    return trial && 'steps' in trial ? trial : undefined;
  }

  /**
   * Samples the normal job with these, and with those that they are ever compared with.
   * @param {string[]} keys
   */
  async #sample(keys) {
    const pairs = this.#lab.method.rules.flatMap((rule) => rule.conditions).map(experimentsOf);
    const related = pairs.filter((pair) => pair.some((key) => keys.includes(key))).flat();
    const jobs = [...new Set([...keys, ...related])].flatMap((key) => this.#jobOf(key) ?? []);
    await this.stopwatch.sample([this.#pass.normal, ...jobs]);
  }

  /**
   * @param {Condition} condition
   * @returns {Evidence}
   */
  #evidenceFor(condition) {
    const jobs = [];
    for (const key of experimentsOf(condition)) {
      const trial = this.#trials.get(key);
      if (!trial) return 'not run';
      if ('reason' in trial) return trial.isUnknown ? { value: 1, low: 0, high: Infinity } : 'absent';
      jobs.push(trial);
    }
    return this.stopwatch.ratio(jobs[0], jobs[1] ?? this.#pass.normal);
  }

  /** @param {Condition} condition */
  #whyUndecided(condition) {
    /** @param {string | null} key */
    const label = (key) => this.#lab.method.experiments.find((row) => row.key === key)?.label ?? 'normal';
    for (const key of experimentsOf(condition)) {
      const trial = this.#trials.get(key);
      if (trial && 'reason' in trial) return `"${label(key)}" would decide, but ${trial.reason}.`;
    }
    const { low, high } = /** @type {Estimate} */ (this.#evidenceFor(condition));
    return (
      `"${label(condition.experiment)}" takes ${low.toFixed(2)} to ${high.toFixed(2)} of the time of ` +
      `"${label(condition.against)}", and the verdict turns at ${condition.threshold}.`
    );
  }
}
