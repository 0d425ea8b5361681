// Follows the table of rules, as study::judge does.

/** @import { Condition, Evidence, Rule } from './types.js' */

/**
 * One of: the rule that gives the verdict, a condition whose experiments have yet to run, or the
 * first condition whose interval lies across its threshold.
 * @typedef {{ rule?: Rule, missing?: Condition, undecided?: Condition }} Judgement
 */

/**
 * What stands between one rule and a verdict. Null if a condition fails.
 * @param {Rule} rule
 * @param {(condition: Condition) => Evidence} evidenceFor
 */
function examine(rule, evidenceFor) {
  /** @type {Judgement & { rule: Rule }} */
  const judgement = { rule };
  for (const condition of rule.conditions) {
    const evidence = evidenceFor(condition);
    if (evidence === 'absent') return null;
    if (evidence === 'not run') {
      judgement.missing ??= condition;
    } else if (evidence.high < condition.threshold || evidence.low > condition.threshold) {
      if (evidence.high < condition.threshold !== condition.isAtMost) return null;
    } else {
      judgement.undecided ??= condition;
    }
  }
  return rule.onlyIfCertain && (judgement.missing ?? judgement.undecided) ? null : judgement;
}

/**
 * @param {Rule[]} rules
 * @param {(condition: Condition) => Evidence} evidenceFor
 * @returns {Judgement}
 */
export function judge(rules, evidenceFor) {
  let first;
  for (const rule of rules) {
    const possible = examine(rule, evidenceFor);
    if (!possible) continue;
    if (possible.missing) return { missing: possible.missing };
    first ??= possible;
    if (rule.verdict !== first.rule.verdict || rule.cause !== first.rule.cause) break;
    if (!possible.undecided) return { rule };
  }
  return { undecided: first?.undecided };
}
