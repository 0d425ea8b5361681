/** @import { Estimate } from './types.js' */

/** Fewer samples than this give no interval of 95%. */
export const FEWEST_SAMPLES = 6;

/**
 * How many samples may be left out at each end. Each falls below the true median with probability
 * one half, so the number that do is binomial.
 * @param {number} count
 */
function trimmable(count) {
  let term = 2 ** -count;
  let tail = term;
  for (let trimmed = 0; ; trimmed++) {
    term *= (count - trimmed) / (trimmed + 1);
    tail += term;
    if (tail > 0.025) return trimmed;
  }
}

/**
 * The median, with an interval from order statistics.
 * @param {number[]} samples
 * @returns {Estimate}
 */
export function median(samples) {
  const sorted = Float64Array.from(samples).sort();
  const last = sorted.length - 1;
  const trimmed = trimmable(sorted.length);
  return {
    value: (sorted[last >> 1] + sorted[(last + 1) >> 1]) / 2,
    low: sorted[trimmed],
    high: sorted[last - trimmed],
  };
}
