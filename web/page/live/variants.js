import { capitalized } from '../ui/format.js';

/** @import { Job, NoJob, Pass, Program, Recording } from '../player/types.js' */
/** @import { Method } from '../study/types.js' */

/**
 * An entry of the drop-down: a whole frame, or one experiment on each pass of the normal frame.
 * @typedef {{ label: string, recording: Recording, experiment?: string }} Variant
 */

/**
 * @param {Variant} variant
 * @param {Pass} pass
 * @returns {Job | NoJob}
 */
export function jobOf({ experiment }, pass) {
  return experiment ? pass.experiments[experiment] : pass.normal;
}

/**
 * @param {Program} program
 * @param {Method} method
 * @returns {Variant[]}
 */
export function variantsOf({ normal, alternatives }, method) {
  const experiments = method.experiments
    .filter(({ key }) => key !== 'control' && normal.passes.some((pass) => 'steps' in pass.experiments[key]))
    .map(({ key, label }) => ({ label: capitalized(label), recording: normal, experiment: key }));
  return [{ label: 'Normal', recording: normal }, ...experiments, ...alternatives];
}
