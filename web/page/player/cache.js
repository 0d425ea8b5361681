/**
 * Things that are made when first asked for, and freed when they fall out of use.
 * @template Key, Value
 */
export class Cache {
  /** @type {Map<Key, Value>} */
  #values = new Map();
  /** @type {Set<Key>} */
  #used = new Set();
  #create;
  #destroy;

  /**
   * @param {(key: Key) => Value} create
   * @param {(value: Value) => void} [destroy]
   */
  constructor(create, destroy) {
    this.#create = create;
    this.#destroy = destroy;
  }

  /** @param {Key} key */
  get(key) {
    if (!this.#values.has(key)) this.#values.set(key, this.#create(key));
    this.#used.add(key);
    return /** @type {Value} */ (this.#values.get(key));
  }

  /** Frees what nobody has asked for since the call before. */
  sweep() {
    for (const [key, value] of this.#values) {
      if (this.#used.has(key)) continue;
      this.#destroy?.(value);
      this.#values.delete(key);
    }
    this.#used.clear();
  }

  clear() {
    this.#used.clear();
    this.sweep();
  }
}
