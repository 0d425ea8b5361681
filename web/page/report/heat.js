import { choice, h, replace } from '../ui/dom.js';
import { capitalized, count } from '../ui/format.js';

/** @import { HeatMap, PassFacts } from './types.js' */

/** @param {HeatMap} map */
function legend({ unit, most }) {
  if (most === 0) return `Yellow marks ${unit}.`;
  return [h('span', 'ramp', '0', h('i'), count(most)), ` ${unit} a pixel`];
}

/**
 * The pass's heat maps, one at a time, over its picture.
 * @param {PassFacts} pass
 */
export function heatMaps({ picture, maps = [] }) {
  const overlay = h('img', { class: 'overlay' });
  const caption = h('figcaption');
  /** @param {number} index */
  const show = (index) => {
    Object.assign(overlay, { src: maps[index].image, alt: `Heat map of ${maps[index].unit}` });
    replace(caption, legend(maps[index]));
  };
  const strength = h('input', { type: 'range', min: 0, max: 1, step: 0.05, value: 0.85 });
  strength.oninput = () => (overlay.style.opacity = strength.value);
  overlay.style.opacity = strength.value;
  show(0);
  return [
    h(
      'div',
      'actions spread',
      choice('Heat map', maps.map(({ name }) => capitalized(name)), 0, show),
      picture && h('label', 'slider', 'Picture', strength, 'Map'),
    ),
    h('figure', 'picture', h('div', 'layers', picture && h('img', { src: picture, alt: '' }), overlay), caption),
  ];
}
