// Turns recorded steps into the plain data of capture.json, which docs/capture.md defines.

import { described } from './objects.js';
import { Pending } from './read_back.js';

/**
 * Each WebGPU object that `roots` leads to becomes its index in a list of its kind, and each run of bytes the name of
 * a file, or null if they are all zero.
 * @param {object} roots
 * @param {Map<object, unknown>} contents by resource
 * @param {Map<string, Uint8Array<ArrayBuffer>>} files
 */
export async function saveTables(roots, contents, files) {
  /** @type {Record<string, object[]>} */
  const tables = {};
  /** @type {Map<object, number>} */
  const indices = new Map();
  /** @type {{ owner: any, key: string, pending: Pending }[]} */
  const awaited = [];

  /**
   * @param {any} object
   * @param {import('./objects.js').Described} description
   */
  function indexOf(object, { kind, descriptor }) {
    if (!indices.has(object)) {
      const table = (tables[kind] ??= []);
      const row = { ...descriptor, label: object.label, video: undefined, contents: contents.get(object) };
      if (kind === 'modules') {
        row.code = `shaders/${table.length}.wgsl`;
        files.set(row.code, new TextEncoder().encode(descriptor.code));
      }
      indices.set(object, table.push(plain(row)) - 1);
    }
    return indices.get(object);
  }

  /**
   * @param {any} value
   * @returns {any}
   */
  function plain(value) {
    if (typeof value !== 'object' || value === null) return value;
    const description = described.get(value);
    if (description) return indexOf(value, description);
    if (/^\[object GPU/.test(String(value[Symbol.toStringTag] && value))) {
      throw new Error(`a ${value[Symbol.toStringTag]} was made before the recorder ran; load the recorder first`);
    }
    const owner = /** @type {any} */ (Array.isArray(value) ? [] : {});
    for (const [key, member] of Object.entries(value)) {
      if (member instanceof Pending) awaited.push({ owner, key, pending: member });
      else owner[key] = plain(member);
    }
    return owner;
  }

  const saved = plain(roots);
  for (const [i, { owner, key, pending }] of awaited.entries()) {
    const bytes = await pending.fetch();
    owner[key] = bytes.some((byte) => byte !== 0) ? `data/${i}.bin` : null;
    if (owner[key]) files.set(owner[key], bytes);
  }
  return { ...saved, ...tables };
}
