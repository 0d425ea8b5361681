// Loose uniforms, from the bytes of the buffer that WebGPU would bind.

import { fromHalf } from '../texels.js';

/** @import { Field } from '../types.js' */
/** @import { ActiveUniform } from './programs.js' */

/** @type {Record<string, [string, Float32ArrayConstructor | Int32ArrayConstructor | Uint32ArrayConstructor]>} */
const SCALARS = {
  FLOAT: ['f', Float32Array],
  INT: ['i', Int32Array],
  UNSIGNED_INT: ['ui', Uint32Array],
  BOOL: ['i', Int32Array],
};
const TYPE_NAME = /^(FLOAT|INT|UNSIGNED_INT|BOOL)(?:_VEC(\d)|_MAT(\d)(?:x(\d))?)?$/;

/** @type {Map<number, RegExpExecArray>} */
const types = new Map();

/**
 * A type's name says which function sets it.
 * @param {number} type
 */
function describe(type) {
  if (types.size === 0) {
    for (const [name, value] of Object.entries(WebGL2RenderingContext)) {
      const match = TYPE_NAME.exec(name);
      if (match) types.set(value, match);
    }
  }
  const [, scalar, width = 1, columns, rows] = /** @type {RegExpExecArray} */ (types.get(type));
  const [letters, Numbers] = SCALARS[scalar];
  if (!columns) return { setter: `uniform${width}${letters}v`, Numbers, columns: 1, rows: Number(width) };
  const setter = `uniformMatrix${columns}${rows ? `x${rows}` : ''}fv`;
  return { setter, Numbers, columns: Number(columns), rows: Number(rows ?? columns) };
}

/**
 * A function that sets the uniform to what `buffer` holds now.
 * @param {WebGL2RenderingContext} gl
 * @param {ActiveUniform} uniform
 * @param {Field} field
 * @param {ArrayBuffer} buffer
 * @returns {() => void}
 */
export function uniformSetter(gl, { location, type, count }, field, buffer) {
  const { setter, Numbers, columns, rows } = describe(type);
  const values = new Numbers(count * columns * rows);
  for (let i = 0; i < count * columns; i++) {
    const at = field.offset + Math.floor(i / columns) * field.arrayStride + (i % columns) * field.matrixStride;
    const column = field.half ? Array.from(new Uint16Array(buffer, at, rows), fromHalf) : new Numbers(buffer, at, rows);
    values.set(column, i * rows);
  }
  const parameters = columns > 1 ? [location, false, values] : [location, values];
  return () => Reflect.get(gl, setter).apply(gl, parameters);
}
