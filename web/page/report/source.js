// A pass's shaders, with cost, divergence and hazards beside each line.

import { choice, h, replace } from '../ui/dom.js';
import { baseName, percent, sum } from '../ui/format.js';

/** @import { PassCount, PassFacts, Place, Report } from './types.js' */

/** @typedef {{ share: number, reads: number, divergence: number, remarks: string[] }} LineFacts */

/** A line that has less of the work than this, and nothing else to say, may be folded away. */
const NOTABLE_SHARE = 0.01;
const CONTEXT_LINES = 2;
const FEWEST_FOLDED = 4;
const MOST_UNFOLDED = 40;
const MOST_LINE_LENGTH = 2000;
const TOKEN =
  /(\/\/.*|\/\*.*?\*\/)|\b(if|else|for|while|loop|do|switch|case|break|continue|return|discard|fn|let|var|const|struct|uniform|in|out|inout)\b|^\s*#\s*\w+/g;

/** @param {string} text */
function highlighted(text) {
  const parts = [];
  let end = 0;
  for (const { 0: token, 1: comment, index } of text.matchAll(TOKEN)) {
    parts.push(text.slice(end, index), h(comment ? 'i' : 'b', '', token));
    end = index + token.length;
  }
  return [...parts, text.slice(end)];
}

/**
 * @param {PassFacts} pass
 * @param {PassCount} counted
 * @param {string} file
 */
function factsByLine({ hazards = [] }, counted, file) {
  /** @type {Map<number, LineFacts>} */
  const lines = new Map();
  /** @param {Place} place */
  const at = (place) => {
    const facts = (place.file === file && lines.get(place.line)) || { share: 0, reads: 0, divergence: 0, remarks: [] };
    if (place.file === file) lines.set(place.line, facts);
    return facts;
  };
  for (const line of counted.lines) {
    at(line).share += line.operations / (counted.operations || 1);
    at(line).reads += line.reads / (counted.reads || 1);
  }
  for (const branch of counted.branches) {
    at(branch).divergence = Math.max(at(branch).divergence, branch.divergent_waves / (branch.waves || 1));
  }
  counted.hazards.forEach((hazard, i) => at(hazard).remarks.push(hazards[i]));
  return lines;
}

/**
 * @param {string} text
 * @param {number} number
 * @param {LineFacts | undefined} facts
 * @param {number} mostShare
 */
function lineRow(text, number, facts, mostShare) {
  const { share = 0, reads = 0, divergence = 0, remarks = [] } = facts ?? {};
  const cost = h('span', 'cost', share >= 0.005 && percent(share));
  cost.style.setProperty('--share', String(share / mostShare));
  return h(
    'div',
    'line',
    cost,
    h('span', 'number', number),
    h(
      'code',
      '',
      highlighted(text.length > MOST_LINE_LENGTH ? `${text.slice(0, MOST_LINE_LENGTH)}\u2026` : text),
      reads >= NOTABLE_SHARE && h('span', 'tag memory', `${percent(reads)} of reads`),
      divergence >= NOTABLE_SHARE && h('span', 'tag both', `${percent(divergence)} of waves diverge`),
      remarks.map((remark) => h('span', 'hazard', remark)),
    ),
  );
}

/**
 * @param {string} text
 * @param {Map<number, LineFacts>} facts
 */
function listing(text, facts) {
  const lines = text.trimEnd().split(/\r\n?|\n/);
  const mostShare = [...facts.values()].reduce((most, { share }) => Math.max(most, share), NOTABLE_SHARE);
  const isShown = lines.map(() => lines.length <= MOST_UNFOLDED);
  for (const [number, { share, reads, divergence, remarks }] of facts) {
    if (Math.max(share, reads, divergence) < NOTABLE_SHARE && remarks.length === 0) continue;
    isShown.fill(true, Math.max(number - 1 - CONTEXT_LINES, 0), number + CONTEXT_LINES);
  }
  /** @type {(from: number, to: number) => HTMLElement[]} */
  const rows = (from, to) => lines.slice(from, to).map((line, i) => lineRow(line, from + i + 1, facts.get(from + i + 1), mostShare));

  const runs = [];
  for (let start = 0; start < lines.length; ) {
    const next = isShown.indexOf(!isShown[start], start);
    const [from, to] = [start, next < 0 ? lines.length : next];
    if (isShown[from] || to - from < FEWEST_FOLDED) {
      runs.push(rows(from, to));
    } else {
      const fold = h('div', { tabindex: -1 });
      const unfold = () => {
        replace(fold, rows(from, to));
        fold.focus({ preventScroll: true });
      };
      fold.append(h('button', { class: 'fold', onclick: unfold }, `Show lines ${from + 1} to ${to}`));
      runs.push(fold);
    }
    start = to;
  }
  return runs;
}

/**
 * @param {Report} report
 * @param {PassFacts} pass
 */
export function annotatedSource({ sources }, pass) {
  const { counted } = pass;
  if (!counted) return null;
  const files = [...new Set([...counted.lines, ...counted.hazards].map(({ file }) => file))]
    .filter((file) => Object.hasOwn(sources, file))
    .map((file) => ({ file, operations: sum(counted.lines.map((line) => (line.file === file ? line.operations : 0))) }))
    .sort((a, b) => b.operations - a.operations);
  if (files.length === 0) return null;
  const view = h('div', 'listing');
  /** @param {number} index */
  const show = (index) => replace(view, listing(sources[files[index].file], factsByLine(pass, counted, files[index].file)));
  const names = files.map(({ file, operations }) => [baseName(file), ' ', h('small', '', percent(operations / (counted.operations || 1)))]);
  show(0);
  return [
    files.length > 1 && h('div', 'actions', choice('File', names, 0, show)),
    view,
    h('p', 'note', 'The bars are each line\u2019s share of the operations that the simulator counted in this pass.'),
  ];
}
