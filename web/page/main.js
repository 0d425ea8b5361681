import { LivePanel } from './live/panel.js';
import { messageOf } from './player/errors.js';
import { unpack } from './player/program.js';
import { reportView } from './report/report.js';
import { h, replace, section } from './ui/dom.js';
import { baseName } from './ui/format.js';

/** @import { Report } from './report/types.js' */
/** @import { Method } from './study/types.js' */

/** @param {string} name */
const embedded = (name) => document.getElementById(`matiz-${name}`)?.textContent ?? '';

/**
 * @param {HTMLElement} place
 * @param {Method} method
 * @param {Report | null} report
 */
async function startLivePanel(place, method, report) {
  const wishes = () => location.hash.slice(1).split('&');
  const panel = new LivePanel(await unpack(embedded('program')), method, {
    api: /** @type {const} */ (['webgpu', 'webgl2']).find((api) => wishes().includes(api)),
    desk: report?.diagnose,
    input: report?.input,
  });
  replace(place, panel.element);
  addEventListener('hashchange', () => wishes().includes('run') && panel.diagnose());
  await (wishes().includes('run') ? panel.diagnose() : panel.show());
}

function main() {
  /** @type {Report | null} */
  const report = JSON.parse(embedded('report'));
  /** @type {Method} */
  const method = JSON.parse(embedded('method'));
  const place = h('div', '', h('p', 'note', 'Unpacking the frame\u2026'));
  const live = section('live', 'On this device', place);
  if (report) document.title = `${baseName(report.input)} \u00b7 Matiz`;
  document.body.append(h('main', '', report ? reportView(report, method, live) : live));
  startLivePanel(place, method, report).catch((error) => {
    window.matizError = messageOf(error);
    replace(place, h('p', 'warning', `This browser cannot play the frame: ${window.matizError}`));
  });
}

main();
