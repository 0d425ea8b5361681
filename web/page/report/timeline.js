import { choice, h, mark } from '../ui/dom.js';
import { ms, percent } from '../ui/format.js';
import { verdictTag } from '../ui/verdict.js';

/** @import { PassFacts } from './types.js' */

/**
 * The passes in order: a strip in which each is as long as its share, and their thumbnails.
 * @param {PassFacts[]} passes
 * @param {number} first the one that is chosen at the start
 * @param {(index: number) => void} onChoose
 */
export function timeline(passes, first, onChoose) {
  /** @param {number} index */
  const choose = (index) => {
    spans.forEach((span, i) => span.classList.toggle('chosen', i === index));
    mark(cards, index);
    onChoose(index);
  };
  const spans = passes.map(({ name, share, measured, counted }, i) =>
    h(
      'span',
      {
        class: `${measured?.verdict ?? counted?.hypothesis.verdict} ${i === first ? 'chosen' : ''}`,
        style: `flex: ${share} 0 0`,
        title: name,
        onclick: () => choose(i),
      },
      h('span', 'place', i + 1),
      h('span', 'name', ` ${name}`),
    ),
  );
  const options = passes.map(({ name, picture, share, measured }, i) => [
    h('span', 'thumbnail', picture ? h('img', { src: picture, alt: '' }) : 'no picture'),
    h('b', 'name', h('small', '', i + 1), ' ', name),
    h('span', 'note', measured && `${ms(measured.time_ms)} \u00b7 `, percent(share)),
    measured && verdictTag(measured),
  ]);
  const cards = choice('The pass to look at', options, first, choose, 'cards');
  return [
    h('div', { class: 'strip', 'aria-hidden': 'true' }, spans),
    cards,
    !passes[0].measured && h('p', 'note', 'The shares are estimated from the counts, since nothing was timed.'),
  ];
}
