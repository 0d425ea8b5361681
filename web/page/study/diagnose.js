import { Refusal } from '../player/errors.js';
import { Investigation } from './investigation.js';
import { Stopwatch } from './stopwatch.js';

/** @import { Job, Pass, Recording } from '../player/types.js' */
/** @import { Player } from '../player/player.js' */
/** @import { Clock } from './clock.js' */
/** @import { Conclusion, Diagnosis, Method, PassResult } from './types.js' */

/** @typedef {{ player: Player, clock: Clock, method: Method, progress: (activity: string) => void }} Lab */

/** @param {Conclusion} conclusion */
const describe = ({ verdict, cause }) => (cause ? `${verdict} (${cause})` : verdict);

/**
 * @param {Method} method
 * @param {PassResult} pass
 */
function advise(method, pass) {
  const advice = new Set(pass.supply.map(({ name, option }) => `Give the real ${name} with ${option}, and run again.`));
  const causes = pass.verdict === 'both' ? ['locality', pass.cause] : [pass.cause];
  for (const { text, measuredBy } of causes.flatMap((cause) => method.tips.filter((tip) => tip.cause === cause))) {
    const experiment = method.experiments.find(({ key }) => key === measuredBy);
    const ratio = (experiment && pass.experiments[experiment.key]?.ratio) ?? 1;
    if (!experiment) advice.add(text);
    else if (ratio <= method.worthSaying) advice.add(`${text} ("${experiment.label}" saved ${Math.round(100 * (1 - ratio))}%.)`);
  }
  return advice.size > 0 ? [...advice] : method.lastAdvice;
}

/**
 * Repeats the deciding experiments under other guesses, and withdraws a verdict that changes.
 * @param {Lab} lab
 * @param {number} index of the pass
 * @param {PassResult} result
 */
async function testGuesses(lab, index, result) {
  for (const { description, inputs, recording } of lab.player.program.guesses) {
    const pass = recording.passes[index];
    if (!result.cause || Object.keys(pass.experiments).length === 0) continue;
    lab.progress(`Trying ${pass.name} with ${description}`);
    try {
      await lab.player.enter(recording, pass);
    } catch (error) {
      // Inputs that this device cannot run are not the user's.
      if (error instanceof Refusal) continue;
      throw error;
    }
    const other = await new Investigation(lab, pass).conclude();
    result.other_guesses.push({ with: description, verdict: other.verdict, cause: other.cause });
    if (describe(other) === describe(result)) continue;
    Object.assign(result, {
      verdict: 'inconclusive',
      cause: null,
      reason: `The verdict rests on a guess: it is ${describe(result)} as assumed, but ${describe(other)} with ${description}.`,
      supply: inputs.map(({ name, option }) => ({ name, option })),
    });
  }
}

/**
 * @param {Lab} lab
 * @param {number} index
 */
async function diagnosePass(lab, index) {
  const { normal } = lab.player.program;
  const pass = normal.passes[index];
  lab.progress(`Preparing ${pass.name}`);
  await lab.player.enter(normal, pass);
  const investigation = new Investigation(lab, pass);
  await investigation.run(lab.method.experiments.filter(({ isCore }) => isCore).map(({ key }) => key));
  const conclusion = await investigation.conclude();
  const { value, low, high } = investigation.stopwatch.ms(pass.normal);
  /** @type {PassResult} */
  const result = {
    name: pass.name,
    time_ms: value,
    interval_ms: [low, high],
    ...conclusion,
    experiments: investigation.results(),
    other_guesses: [],
    supply: [],
    suspects: [],
    advice: [],
    timing: investigation.stopwatch.notes(),
  };
  await testGuesses(lab, index, result);
  return { ...result, advice: advise(lab.method, result) };
}

/**
 * @param {Lab} lab
 * @returns {Promise<Diagnosis>}
 */
export async function diagnose(lab) {
  const { device, program } = lab.player;
  const passes = [];
  for (const index of program.normal.passes.keys()) passes.push(await diagnosePass(lab, index));
  passes.sort((a, b) => b.time_ms - a.time_ms);
  return { schema: 1, device: device.info, ...(program.normal.whole.picture && { size: program.size }), assumed: program.assumed, passes };
}

/**
 * The time of one of a pass's jobs.
 * @param {Lab} lab
 * @param {Recording} recording
 * @param {Pass} pass
 * @param {Job} job
 */
export async function timeJob({ player, clock }, recording, pass, job) {
  await player.enter(recording, pass);
  await player.play([...job.setup, ...job.restore, ...job.steps]);
  const stopwatch = new Stopwatch(clock);
  await stopwatch.sample([job]);
  return stopwatch.ms(job);
}
