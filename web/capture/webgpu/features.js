// An engine uses an optional feature where it finds one, and does without where it does not. So a page that cannot be
// replayed as it is often can be once it is offered less.

const BEYOND_MATIZ =
  /subgroup|clip.distances|dual.source|primitive.index|multi.draw|immediate|linear.indexing|buffer.view|fragment.depth/;

/** @param {(name: string) => void} onHidden */
export function hideFeatures(onHidden) {
  /** @param {string} name */
  const isOffered = (name) => !BEYOND_MATIZ.test(name) || (onHidden(name), false);
  for (const [{ prototype }, key] of /** @type {const} */ ([
    [GPUAdapter, 'features'],
    [GPU, 'wgslLanguageFeatures'],
  ])) {
    const all = Object.getOwnPropertyDescriptor(prototype, key)?.get;
    if (!all) continue;
    Object.defineProperty(prototype, key, {
      get() {
        return new Set([...all.call(this)].filter(isOffered));
      },
    });
  }
}
