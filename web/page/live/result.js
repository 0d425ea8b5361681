// This device's diagnosis, beside the one made at the desk.

import { API_NAMES } from '../player/player.js';
import { h } from '../ui/dom.js';
import { baseName, ms } from '../ui/format.js';
import { experimentChart, verdictTag } from '../ui/verdict.js';

/** @import { Diagnosis, Method, PassResult } from '../study/types.js' */

/** @param {Diagnosis['device']} device */
export function deviceLabel({ name, backend }) {
  return `${name}, ${{ ...API_NAMES, gles: 'GLES' }[backend] ?? backend}`;
}

/** @param {Diagnosis} result */
function saveButtons(result) {
  const text = `${JSON.stringify(result, null, 2)}\n`;
  const device = result.device.name.toLowerCase().match(/[a-z0-9]+/g)?.slice(0, 3).join('-');
  const said = h('span', { class: 'note', role: 'status' });
  const json = h('pre', { tabindex: 0 }, text);
  const details = h('details', '', h('summary', '', 'The JSON'), json);
  const save = () => {
    const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
    h('a', { href, download: `${baseName(result.input ?? 'matiz')}.${device}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      said.textContent = 'Copied.';
    } catch {
      // Plain http has no clipboard.
      details.open = true;
      getSelection()?.selectAllChildren(json);
      said.textContent = 'The text is selected below: copy it from there.';
    }
  };
  return [
    h('div', 'actions', h('button', { onclick: save }, 'Save JSON'), h('button', { onclick: copy }, 'Copy JSON'), said),
    h('p', 'note', h('code', '', 'matiz compare'), ' sets this file beside any other result.'),
    details,
  ];
}

/**
 * @param {string} place
 * @param {string} kind
 * @param {PassResult} pass
 */
function verdictColumn(place, kind, pass) {
  return h(
    'div',
    '',
    h('p', `legend ${kind}`, place),
    h('p', 'figure', ms(pass.time_ms), ' ', verdictTag(pass)),
    h('p', 'reason', pass.reason),
  );
}

/**
 * @param {Method} method
 * @param {Diagnosis} here
 * @param {Diagnosis | null | undefined} desk
 */
export function resultView(method, here, desk) {
  /** @param {Diagnosis} result */
  const circumstances = ({ device, size }) => `${deviceLabel(device)}${size ? `, at ${size.join('\u00d7')}` : ''}.`;
  const clock = here.passes[0]?.timing.clock === 'host' ? ' It has no usable timer, so passes were repeated against the wall clock.' : '';
  const unmatched = [...(desk?.passes ?? [])];
  return [
    h('h3', '', 'Its diagnosis'),
    h('p', 'note', `This device: ${circumstances(here)}${clock}`, desk && ` The desk: ${circumstances(desk)}`),
    here.passes.map((pass, rank) => {
      const at = unmatched.findIndex(({ name }) => name === pass.name);
      const other = at < 0 ? undefined : unmatched.splice(at, 1)[0];
      const series = [{ kind: 'here', experiments: pass.experiments }];
      if (other) series.push({ kind: 'desk', experiments: other.experiments });
      return h(
        'details',
        { class: 'outcome', open: rank === 0 },
        h('summary', '', h('b', '', pass.name), h('span', '', ms(pass.time_ms)), verdictTag(pass)),
        h(
          'div',
          'columns',
          h(
            'div',
            '',
            h('div', 'pair', verdictColumn('This device', 'here', pass), other && verdictColumn('The desk', 'desk', other)),
            h('ul', 'advice', pass.advice.map((tip) => h('li', '', tip))),
          ),
          h('div', '', experimentChart(method, series)),
        ),
      );
    }),
    saveButtons(here),
  ];
}
