import { sum } from '../ui/format.js';

/** @import { PassFacts, Report } from './types.js' */

/**
 * @param {Report} report
 * @returns {PassFacts[]}
 */
export function passFacts({ passes, ranks, diagnose, count }) {
  const facts = passes.map((pass, i) => ({
    ...pass,
    counted: count?.passes[i],
    measured: ranks && diagnose?.passes[ranks[i]],
  }));
  // With no times, a pass weighs what its arithmetic or its traffic would take, whichever is longer.
  const weights = facts.map(
    ({ measured, counted }) =>
      measured?.time_ms ?? (counted ? Math.max(counted.operations, counted.bytes_moved * counted.hypothesis.balance) : 1),
  );
  const total = sum(weights) || 1;
  return facts.map((pass, i) => ({ ...pass, share: weights[i] / total }));
}

/** @param {PassFacts[]} passes */
export function dearest(passes) {
  return passes.reduce((best, pass) => (pass.share > best.share ? pass : best));
}
