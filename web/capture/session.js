// Chooses the frame, has it recorded, and hands the file over.

import { zip } from './archive.js';
import { every, FrameClock } from './clock.js';
import { after } from './wrap.js';

/**
 * One frame of one graphics API.
 * @typedef {object} Recording
 * @property {(files: Map<string, Uint8Array<ArrayBuffer>>) => Promise<object>} save adds its files, and gives its part
 *   of capture.json
 *
 * @typedef {object} Recorder
 * @property {() => void} start
 * @property {() => Recording} stop
 * @property {() => boolean} isBusy whether the page still waits for the GPU
 */

const FORMAT_VERSION = 1;
const CAPTURE_KEY = 'F9';
/** A page has settled after so many frames and so long, or else after the longer time. */
const SETTLED = { frames: 10, ms: 2000, atMostMs: 8000 };
/** So long after its last frame, a page is taken to draw no more. */
const IDLE_MS = 3000;

export class Session {
  clock = new FrameClock(this);
  host;

  #recorder;
  /** @type {'waiting' | 'asked' | 'recording' | 'done'} */
  #state = 'waiting';
  #lastBusyMs = 0;

  /**
   * @param {import('./host.js').Host} host
   * @param {(session: Session) => Recorder} makeRecorder
   */
  constructor(host, makeRecorder) {
    this.host = host;
    this.#recorder = makeRecorder(this);
    globalThis.addEventListener('keydown', (event) => event.key === CAPTURE_KEY && this.#hearKey(), true);
    for (const canvas of [globalThis.HTMLCanvasElement, globalThis.OffscreenCanvas]) {
      after(canvas?.prototype, 'getContext', (_, [kind]) => /webgl/.test(kind) && host.tell('webgl'));
    }
    every(250, () => this.#reportProgress());
  }

  /** Records the next frame that begins. */
  ask() {
    if (this.#state !== 'recording') this.#state = 'asked';
  }

  frameBegins() {
    if (this.#state !== 'asked' && !(this.#state === 'waiting' && this.#momentHasCome())) return;
    this.#state = 'recording';
    this.#recorder.start();
  }

  frameEnds() {
    if (this.#state !== 'recording') return;
    this.#state = 'done';
    // Further frames would only keep the GPU from handing this one over.
    this.clock.isFrozen = this.host.closesPage;
    this.host.tell('recorded', { frame: this.clock.count + 1 });
    this.#save(this.#recorder.stop()).catch((error) => this.host.tell('failed', { message: String(error) }));
  }

  /** The host passes it on to workers, which hear no keys. */
  #hearKey() {
    this.ask();
    this.host.tell('key');
  }

  #momentHasCome() {
    const { frame, after, waits } = this.host.moment;
    const { count, firstMs } = this.clock;
    if (frame !== undefined || after !== undefined) {
      return count + 1 >= (frame ?? 1) && performance.now() >= 1000 * (after ?? 0);
    }
    const drawingMs = performance.now() - firstMs;
    return !waits && count > 1 && drawingMs >= (count >= SETTLED.frames ? SETTLED.ms : SETTLED.atMostMs);
  }

  /** @param {Recording} recording */
  async #save(recording) {
    const heading = {
      format: 'matiz-capture',
      version: FORMAT_VERSION,
      browser: navigator.userAgent,
      frame: this.clock.count + 1,
      pace: [...this.clock.history],
    };
    const files = new Map();
    const manifest = JSON.stringify({ ...heading, ...(await recording.save(files)) });
    await this.host.deliver(await zip(new Map([['capture.json', new TextEncoder().encode(manifest)], ...files])));
  }

  #reportProgress() {
    const { count, latestMs } = this.clock;
    if (count === 0 || this.#state === 'done') return;
    if (this.#recorder.isBusy()) this.#lastBusyMs = performance.now();
    const isIdle = performance.now() - Math.max(latestMs, this.#lastBusyMs) > IDLE_MS;
    this.host.tell('frames', { count, isIdle });
  }
}
