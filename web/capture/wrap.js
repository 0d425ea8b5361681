// Watching the browser's own methods without changing what they do.

/**
 * Puts `replacement` in the place of a method, if this browser has it.
 * @param {any} owner a prototype, or the global object
 * @param {string} name
 * @param {(self: any, args: any[], original: Function) => any} replacement
 */
export function around(owner, name, replacement) {
  const original = owner?.[name];
  if (typeof original !== 'function') return;
  owner[name] = function (/** @type {any[]} */ ...args) {
    return watching ? replacement(this, args, original) : original.apply(this, args);
  };
}

/**
 * Tells `observer` of each call that returns.
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, args: any[], result: any) => void} observer
 */
export function after(owner, name, observer) {
  around(owner, name, (self, args, original) => {
    const result = original.apply(self, args);
    observer(self, args, result);
    return result;
  });
}

let watching = true;

/**
 * Runs the recorder's own calls, which are no part of the page's work.
 * @template T
 * @param {() => T} work
 */
export function unwatched(work) {
  const before = watching;
  watching = false;
  try {
    return work();
  } finally {
    watching = before;
  }
}
