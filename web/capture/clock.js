// Divides a page's work into frames, and keeps what each one cost the page. It knows no graphics API.

import { around, unwatched } from './wrap.js';

const FRAMES_KEPT = 120;

const blankFrame = () => ({ intervalMs: 0, scriptMs: 0, draws: 0, uploadBytes: 0, pipelines: 0 });

/** A frame lasts from the end of the one before it to the end of a task that draws to a canvas. */
export class FrameClock {
  /** How many frames have ended. */
  count = 0;
  /** What the frame now under way has cost. */
  current = blankFrame();
  /** @type {ReturnType<typeof blankFrame>[]} The latest frames, oldest first. */
  history = [];
  /** When the first frame, and the latest, was drawn. */
  firstMs = 0;
  latestMs = 0;
  /** While this is set, the page's timers and animation frames do not run. */
  isFrozen = false;

  #listener;
  #isOpen = false;
  /** @type {number | undefined} */
  #drawnMs;
  #nextTask = new MessageChannel();

  /** @param {{ frameBegins(): void, frameEnds(): void }} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#nextTask.port1.onmessage = () => this.endIfDrawn();
    this.#timeAnimation();
    this.#timeTimers();
  }

  /** The page is about to give the GPU work. */
  work() {
    if (this.#isOpen) return;
    this.#isOpen = true;
    this.#listener.frameBegins();
  }

  /** The page has drawn to a canvas. */
  drawn() {
    if (this.#drawnMs === undefined) this.#nextTask.port2.postMessage(null);
    this.#drawnMs = performance.now();
  }

  endIfDrawn() {
    if (this.#drawnMs === undefined) return;
    this.#listener.frameEnds();
    if (this.count++ === 0) this.firstMs = this.#drawnMs;
    else this.history.push({ ...this.current, intervalMs: this.#drawnMs - this.latestMs });
    if (this.history.length > FRAMES_KEPT) this.history.shift();
    this.latestMs = this.#drawnMs;
    this.current = blankFrame();
    this.#drawnMs = undefined;
    this.#isOpen = false;
  }

  /** A second callback stops the clock, so that what an async callback does after `await` counts too. */
  #timeAnimation() {
    /** @type {number | undefined} */
    let latestTick;
    around(globalThis, 'requestAnimationFrame', (_, [callback], request) => {
      if (typeof callback !== 'function') return request(callback);
      let start = 0;
      const id = request((/** @type {number} */ tick) => {
        // A busy browser may start the next animation frame before it runs any other task.
        if (tick !== latestTick) this.endIfDrawn();
        latestTick = tick;
        if (this.isFrozen) return;
        start = performance.now();
        callback(tick);
      });
      request(() => {
        if (start > 0) this.current.scriptMs += performance.now() - start;
      });
      return id;
    });
  }

  #timeTimers() {
    for (const name of ['setTimeout', 'setInterval']) {
      around(globalThis, name, (_, [callback, ...rest], schedule) => {
        if (typeof callback !== 'function') return schedule(callback, ...rest);
        const timed = (/** @type {unknown[]} */ ...args) => {
          this.endIfDrawn();
          if (this.isFrozen) return;
          const start = performance.now();
          try {
            callback.apply(globalThis, args);
          } finally {
            this.current.scriptMs += performance.now() - start;
          }
        };
        return schedule(timed, ...rest);
      });
    }
  }
}

/**
 * A timer whose time is not the page's.
 * @param {number} ms
 * @param {() => void} callback
 */
export function every(ms, callback) {
  unwatched(() => setInterval(callback, ms));
}
