// The frame drawn where the page is opened, with its variants, their times and the diagnosis.

import { DeviceLost, Refusal, messageOf } from '../player/errors.js';
import { API_NAMES } from '../player/player.js';
import { diagnose, timeJob } from '../study/diagnose.js';
import { choice, h, mark, replace } from '../ui/dom.js';
import { change, ms, sum } from '../ui/format.js';
import { deviceLabel, resultView } from './result.js';
import { Session } from './session.js';
import { jobOf, variantsOf } from './variants.js';

/** @import { Api, Program } from '../player/types.js' */
/** @import { Lab } from '../study/diagnose.js' */
/** @import { Diagnosis, Method } from '../study/types.js' */
/** @import { Variant } from './variants.js' */

/** @type {Api[]} */
const APIS = ['webgpu', 'webgl2'];

/**
 * The screen's pixels, turned as the frame is: a phone is often upright while it reads this.
 * @param {Program} program
 * @returns {[number, number]}
 */
function screenSize({ size }) {
  const [short, long] = [screen.width, screen.height].map((side) => Math.round(side * devicePixelRatio)).sort((a, b) => a - b);
  return size[0] >= size[1] ? [long, short] : [short, long];
}

export class LivePanel {
  #method;
  #session;
  #desk;
  #input;
  #variants;
  #variant;
  /** Which pass's result the picture shows. */
  #shown;
  /**
   * For each pass its milliseconds, or why it has none.
   * @type {Map<Variant, (number | string)[]>}
   */
  #times = new Map();
  #isDiagnosing = false;
  #attempts = 0;

  #canvas = h('canvas', { role: 'img', 'aria-label': 'The frame, as this device draws it', hidden: true });
  #caption = h('figcaption', { id: 'live-device' });
  #status = h('p', { id: 'live-status', class: 'note', role: 'status' });
  #problem = h('p', { id: 'live-problem', class: 'warning', role: 'alert' });
  #passes = h('div', { id: 'live-times' });
  /** @type {HTMLElement[]} */
  #cells = [];
  #result = h('div', { id: 'live-result' });
  #button = h('button', { class: 'primary', onclick: () => (this.#isDiagnosing ? this.#session.stop() : this.diagnose()) });
  #apis = choice('API', APIS.map((api) => API_NAMES[api]), -1, (i) => {
    this.#session.useApis([APIS[i], APIS[1 - i]]);
    this.show();
  });

  /**
   * @param {Program} program
   * @param {Method} method
   * @param {{ api?: Api, desk?: Diagnosis | null, input?: string }} options `api` rules out the other
   */
  constructor(program, method, { api, desk, input }) {
    this.#method = method;
    this.#desk = desk;
    this.#input = input;
    this.#variants = variantsOf(program, method);
    this.#variant = this.#variants[0];
    this.#shown = program.normal.passes.length - 1;
    this.#session = new Session(program, method, {
      progress: (activity) => (window.matizProgress = this.#status.textContent = `${activity}\u2026`),
      opened: (lab, picture, refusals) => this.#opened(lab, picture, refusals),
    });
    if (api) this.#session.useApis([api]);
    this.#setDiagnosing(false);
    this.#listPasses();
    this.element = [
      h(
        'div',
        'columns wide-first',
        h('figure', 'picture', this.#canvas, this.#caption),
        h('div', '', this.#controls(program), this.#passes, h('div', 'actions', this.#button), this.#status, this.#problem),
      ),
      this.#result,
    ];
  }

  /** Draws the chosen variant, and times its passes. */
  show() {
    const variant = this.#variant;
    return this.#attempt(async (lab) => {
      await this.#draw(lab, variant);
      for (const timed of new Set([this.#variants[0], variant])) await this.#time(lab, timed);
    });
  }

  async diagnose() {
    delete window.matizResult;
    this.#setDiagnosing(true);
    await this.#attempt(async (lab) => {
      const result = { ...(await diagnose(lab)), input: this.#input };
      const passes = [...result.passes];
      const times = lab.player.program.normal.passes.map(
        ({ name }) => passes.splice(passes.findIndex((pass) => pass.name === name), 1)[0].time_ms,
      );
      this.#times.set(this.#variants[0], times);
      this.#showTimes();
      replace(this.#result, resultView(this.#method, result, this.#desk));
      window.matizResult = result;
    });
    this.#setDiagnosing(false);
  }

  /** @param {boolean} isDiagnosing */
  #setDiagnosing(isDiagnosing) {
    this.#isDiagnosing = isDiagnosing;
    this.#button.textContent = isDiagnosing ? 'Stop' : 'Diagnose on this device';
  }

  /** @param {(lab: Lab) => Promise<void>} work */
  async #attempt(work) {
    const attempt = ++this.#attempts;
    delete window.matizError;
    this.#problem.textContent = '';
    this.#status.textContent = 'Starting\u2026';
    try {
      await this.#session.run(work);
    } catch (error) {
      if (!(error instanceof DOMException && error.name === 'AbortError')) {
        window.matizError = messageOf(error);
        const way = error instanceof DeviceLost ? ' Choose a variant or press the button to try again.' : '';
        this.#problem.textContent = window.matizError + way;
      }
    }
    if (attempt === this.#attempts) this.#status.textContent = '';
  }

  /** @param {Program} program */
  #controls(program) {
    const variants = h('select', { id: 'live-variant' }, this.#variants.map(({ label }) => h('option', '', label)));
    variants.onchange = () => {
      this.#variant = this.#variants[variants.selectedIndex];
      this.#listPasses();
      this.show();
    };
    const own = screenSize(program);
    const sizes = h(
      'select',
      { id: 'live-size' },
      h('option', '', `${program.size.join('\u00d7')}, as in the report`),
      h('option', '', `${own.join('\u00d7')}, this screen`),
    );
    sizes.onchange = () => {
      this.#session.useSize(sizes.selectedIndex === 1 ? own : undefined);
      this.show();
    };
    return h(
      'div',
      'controls',
      h('span', '', 'API'),
      this.#apis,
      program.canResize && [h('label', { for: sizes.id }, 'Size'), sizes],
      h('label', { for: variants.id }, 'Variant'),
      variants,
    );
  }

  /**
   * @param {Lab} lab
   * @param {ImageData | undefined} picture
   * @param {string[]} refusals
   */
  #opened({ player }, picture, refusals) {
    const { info } = player.device;
    mark(this.#apis, APIS.indexOf(info.backend));
    const warning = info.software ? ' This driver runs on the CPU, so its times say nothing about a GPU.' : '';
    this.#caption.textContent = `Running on ${deviceLabel(info)}.${warning}`;
    this.#problem.textContent = refusals.length > 0 ? `${refusals.join(' ')} The page uses ${API_NAMES[info.backend]}.` : '';
    this.#times.clear();
    this.#showTimes();
    this.#paint(picture);
  }

  /** @param {ImageData | undefined} picture */
  #paint(picture) {
    this.#canvas.hidden = !picture;
    if (!picture) return;
    for (let alpha = 3; alpha < picture.data.length; alpha += 4) picture.data[alpha] = 255;
    Object.assign(this.#canvas, { width: picture.width, height: picture.height });
    this.#canvas.getContext('2d')?.putImageData(picture, 0, 0);
  }

  /**
   * @param {Lab} lab
   * @param {Variant} variant
   */
  async #draw({ player, progress }, variant) {
    const { recording } = variant;
    const pass = recording.passes[this.#shown];
    progress('Drawing');
    if (!variant.experiment && this.#shown === recording.passes.length - 1) {
      this.#paint(await player.draw(recording.whole));
      return;
    }
    const job = jobOf(variant, pass);
    await player.enter(recording, pass);
    this.#paint(await player.draw('steps' in job ? job : pass.normal));
  }

  /**
   * @param {Lab} lab
   * @param {Variant} variant
   */
  async #time(lab, variant) {
    const times = this.#times.get(variant) ?? [];
    this.#times.set(variant, times);
    for (const pass of variant.recording.passes.slice(times.length)) {
      const job = jobOf(variant, pass);
      lab.progress(`Timing ${pass.name}`);
      try {
        times.push('steps' in job ? (await timeJob(lab, variant.recording, pass, job)).value : job.reason);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        times.push(error.message);
      }
      this.#showTimes();
    }
  }

  #listPasses() {
    const { passes } = this.#variant.recording;
    this.#shown = Math.min(this.#shown, passes.length - 1);
    this.#cells = [...passes, 'the frame'].map(() => h('span', 'time'));
    const rows = passes.map(({ name }, i) => [h('span', 'name', name), this.#cells[i]]);
    const choose = (/** @type {number} */ index) => {
      this.#shown = index;
      this.show();
    };
    replace(
      this.#passes,
      choice('The pass whose result is shown', rows, this.#shown, choose, 'rows'),
      passes.length > 1 && h('p', 'total', h('span', 'name', 'All passes'), this.#cells[passes.length]),
    );
    this.#showTimes();
  }

  #showTimes() {
    const [normal] = this.#variants;
    const { passes } = this.#variant.recording;
    const [times, base] = [this.#variant, normal].map((variant) => this.#times.get(variant) ?? []);
    const isAlike = passes.length === normal.recording.passes.length && this.#variant !== normal;
    /** @type {(cell: HTMLElement, time: number | string | undefined, against: number) => void} */
    const write = (cell, time, against) => {
      if (typeof time !== 'number') replace(cell, h('small', '', time ?? '\u2026'));
      else replace(cell, isAlike && against > 0 && h('small', '', change(time / against)), ms(time));
    };
    passes.forEach((_, i) => write(this.#cells[i], times[i], Number(base[i])));
    // A pass to which the variant does not apply runs as it is.
    const total = sum(times.map((time, i) => (typeof time === 'number' ? time : Number(base[i]))));
    write(this.#cells[passes.length], times.length === passes.length && total > 0 ? total : undefined, sum(base.map(Number)));
  }
}
