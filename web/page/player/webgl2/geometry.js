import { Refusal } from '../errors.js';
import { GlBuffer } from './buffers.js';
import { toGl, vertexFormat } from './enums.js';

/** @import { Draw, Geometry, VertexLayout } from '../types.js' */
/** @import { Context } from './device.js' */

const MOST_STRIDE = 255;

/**
 * @param {Context} context
 * @param {Geometry} geometry
 * @returns {Geometry}
 */
function withCounts({ buffers }, geometry) {
  const { indirect, indices } = geometry;
  if (!indirect) return geometry;
  const [count, instances, first, fourth, fifth] = new Int32Array(buffers.get(indirect.buffer).read(indirect.offset, 20));
  const rest = indices ? { baseVertex: fourth, firstInstance: fifth } : { firstInstance: fourth };
  return { ...geometry, count, instances, first, ...rest };
}

/**
 * WebGL has no base vertex and no first instance, so the attributes start later instead.
 * @param {WebGL2RenderingContext} gl
 * @param {VertexLayout} layout
 * @param {number} start
 * @param {Geometry} geometry
 */
function feed(gl, { arrayStride, stepMode, attributes }, start, geometry) {
  const perInstance = stepMode === 'instance';
  start += arrayStride * (perInstance ? geometry.firstInstance : geometry.baseVertex);
  if (start < 0) throw new Refusal('it has no negative base vertex');
  if (arrayStride > MOST_STRIDE) throw new Refusal(`a vertex may have ${MOST_STRIDE} bytes at most`);
  for (const { shaderLocation: location, format, offset } of attributes) {
    const { components, type, isInteger, isNormalized } = vertexFormat(format);
    if (isInteger) gl.vertexAttribIPointer(location, components, type, arrayStride, start + offset);
    else gl.vertexAttribPointer(location, components, type, isNormalized, arrayStride, start + offset);
    // GL takes a stride of 0 to mean "packed", so a constant is an instance that never ends.
    gl.vertexAttribDivisor(location, arrayStride === 0 ? geometry.instances : Number(perInstance));
    gl.enableVertexAttribArray(location);
  }
}

/**
 * A flat varying comes from a triangle's first vertex in WebGPU, and from its last in GL. Turning
 * each triangle keeps their order and their winding.
 * @param {Context} context
 * @param {Geometry} geometry
 * @param {boolean} isStrip
 */
function turnTriangles({ buffers }, { indices, indexFormat, first, count }, isStrip) {
  const Indices = indexFormat === 'uint16' ? Uint16Array : Uint32Array;
  const width = Indices.BYTES_PER_ELEMENT;
  const given = indices
    ? new Indices(buffers.get(indices.buffer).read(indices.offset + first * width, count * width))
    : Uint32Array.from({ length: count }, (_, i) => first + i);
  const restart = 2 ** (8 * width) - 1;
  const turned = [];
  for (let i = 0, stripStart = 0; i + 2 < count; i += isStrip ? 1 : 3) {
    if (given[i] === restart) stripStart = i + 1;
    if (isStrip && given.subarray(i, i + 3).includes(restart)) continue;
    const odd = isStrip ? (i - stripStart) % 2 : 0;
    turned.push(given[i + 1 + odd], given[i + 2 - odd], given[i]);
  }
  return Uint32Array.from(turned);
}

/** A draw's vertices, indices and counts. */
export class GlGeometry {
  #gl;
  #array;
  #issue;
  /** @type {GlBuffer | undefined} */
  #turned;

  /**
   * @param {Context} context
   * @param {Draw} draw
   */
  constructor(context, draw) {
    const { gl, program, buffers } = context;
    const pipeline = program.pipelines[draw.pipeline];
    const geometry = withCounts(context, program.geometries[draw.geometry]);
    const { indices, count, first, instances } = geometry;
    if (geometry.firstInstance !== 0 && pipeline.vertex.glsl.readsInstanceIndex) {
      throw new Refusal('its instance index always starts at 0');
    }
    this.#gl = gl;
    this.#array = gl.createVertexArray();
    gl.bindVertexArray(this.#array);
    pipeline.buffers.forEach((layout, slot) => {
      if (layout.attributes.length === 0) return;
      buffers.get(geometry.buffers[slot].buffer).bind(gl.ARRAY_BUFFER);
      feed(gl, layout, geometry.buffers[slot].offset, geometry);
    });

    const { topology } = pipeline.primitive;
    const mode = toGl(topology);
    if (topology.startsWith('triangle') && pipeline.fragment?.glsl.hasFlatInputs) {
      const turned = turnTriangles(context, geometry, topology === 'triangle-strip');
      const { length } = turned;
      this.#turned = new GlBuffer(gl, new Uint8Array(turned.buffer));
      this.#turned.bind(gl.ELEMENT_ARRAY_BUFFER);
      this.#issue = () => gl.drawElementsInstanced(gl.TRIANGLES, length, gl.UNSIGNED_INT, 0, instances);
    } else if (indices) {
      buffers.get(indices.buffer).bind(gl.ELEMENT_ARRAY_BUFFER);
      const [type, width] = geometry.indexFormat === 'uint16' ? [gl.UNSIGNED_SHORT, 2] : [gl.UNSIGNED_INT, 4];
      this.#issue = () => gl.drawElementsInstanced(mode, count, type, indices.offset + first * width, instances);
    } else {
      this.#issue = () => gl.drawArraysInstanced(mode, first, count, instances);
    }
  }

  draw() {
    this.#gl.bindVertexArray(this.#array);
    this.#issue();
  }

  destroy() {
    this.#gl.deleteVertexArray(this.#array);
    this.#turned?.destroy();
  }
}
