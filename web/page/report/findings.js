import { h } from '../ui/dom.js';
import { baseName, ms } from '../ui/format.js';

/** @import { Finding, Optimization, Report, Somewhere } from './types.js' */

const MOST_EXCERPT_LENGTH = 200;
const MOST_UNFOLDED_FINDINGS = 6;

/** @param {Somewhere} place */
const placeLabel = ({ file, line }) => file && h('span', 'note name', line ? `${baseName(file)}:${line}` : baseName(file));

/**
 * Empty where the user has no such line, as in a model's default material.
 * @param {Somewhere} place
 * @param {Report['sources']} sources
 */
function excerptOf({ file, line }, sources) {
  if (!file || !line || !Object.hasOwn(sources, file)) return '';
  return sources[file].split(/\r\n?|\n/, line)[line - 1]?.trim().slice(0, MOST_EXCERPT_LENGTH) ?? '';
}

/**
 * @param {Finding[]} findings the gravest first
 * @param {Report} report
 */
export function findingsView(findings, { sources, passes }) {
  if (findings.length === 0) return h('p', '', h('code', '', 'matiz check'), ' finds nothing to report.');
  const entries = findings.map((finding) => {
    const excerpt = excerptOf(finding, sources);
    return h(
      'li',
      '',
      h(
        'p',
        'entry',
        h('span', `tag is-${finding.severity}`, finding.severity),
        h('b', '', finding.code),
        excerpt && placeLabel(finding),
        passes.length > 1 && finding.pass && h('span', 'note name', `in \u201c${finding.pass}\u201d`),
      ),
      excerpt && h('pre', '', excerpt),
      h('p', '', finding.message),
      h('p', 'fix', finding.fix),
    );
  });
  const rest = entries.splice(MOST_UNFOLDED_FINDINGS);
  return [h('ul', 'entries', entries), rest.length > 0 && h('details', '', h('summary', '', `${rest.length} more`), h('ul', 'entries', rest))];
}

/** @param {{ file: string, diff: string }} change */
function diffView({ file, diff }) {
  const lines = diff.slice(diff.indexOf('\n@@') + 1).trimEnd().split('\n');
  /** @type {Record<string, string>} */
  const kinds = { '+': 'added', '-': 'removed', '@': 'hunk' };
  return h(
    'div',
    'block',
    h('h3', 'name', baseName(file)),
    h('div', 'listing diff', lines.map((line) => h('code', kinds[line[0]] ?? '', line))),
  );
}

/** @param {Optimization} optimization */
export function rewritesView({ speedup, interval, before_ms: before, after_ms: after, blank, rewrites, diffs }) {
  /** @param {boolean} isAccepted */
  const list = (isAccepted) =>
    h(
      'ul',
      'entries',
      rewrites
        .filter(({ accepted }) => accepted === isAccepted)
        .map((rewrite) =>
          h(
            'li',
            '',
            h('p', 'entry', h('b', '', rewrite.kind), placeLabel(rewrite)),
            rewrite.summary && h('p', '', `${rewrite.summary}.`),
            h('p', 'note', `${isAccepted ? 'Proof' : 'Why'}: ${rewrite.reason}.`),
            isAccepted && rewrite.notes.map((note) => h('p', 'note', `Note: ${note}.`)),
          ),
        ),
    );
  const dropped = rewrites.filter(({ accepted }) => !accepted).length;
  const range = interval.map((end) => end.toFixed(2)).join(' and ');
  return [
    dropped === rewrites.length
      ? h('p', 'lead', dropped > 0 ? 'No rewrite was proved faster at the desk.' : 'Matiz has no rewrite to propose here.')
      : [
          h('p', 'lead', `${speedup.toFixed(2)} times as fast, between ${range}: from ${ms(before)} to ${ms(after)}.`),
          h('p', 'note', 'That is the gain at the desk. The variant \u201cOptimised\u201d times it ', h('a', { href: '#live' }, 'on this device'), '.'),
          blank && h('p', 'warning', 'The picture was of one colour in every trial, so equal images prove little. Give the inputs that were assumed.'),
          list(true),
        ],
    diffs.map(diffView),
    dropped > 0 && h('details', '', h('summary', '', `${dropped} tried and dropped`), list(false)),
  ];
}
