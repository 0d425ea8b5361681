import { Cache } from '../cache.js';
import { Refusal } from '../errors.js';
import { waitUntil } from './wait.js';

/** @import { Program } from '../types.js' */

/**
 * @typedef {{ location: WebGLUniformLocation, type: number, count: number }} ActiveUniform
 * @typedef {{ object: WebGLProgram, uniforms: Map<string, ActiveUniform> }} Linked
 */

/** WebGL links no program without a fragment stage. */
const DEPTH_ONLY = '#version 300 es\nvoid main() {}\n';

/** Pipelines that differ only in their state share one program. */
export class Programs {
  #gl;
  #program;
  #linking = new Cache((/** @type {string} */ key) => this.#link(JSON.parse(key)));
  /** @type {Map<number, Linked>} */
  #linked = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Program} program
   */
  constructor(gl, program) {
    this.#gl = gl;
    this.#program = program;
  }

  /** @param {number} id */
  async build(id) {
    const { compute, vertex, fragment } = this.#program.pipelines[id];
    if (compute) throw new Refusal('it has no compute shaders');
    const refusal = vertex.glsl.refusal ?? fragment?.glsl.refusal;
    if (refusal) throw new Refusal(refusal);
    this.#linked.set(id, await this.#linking.get(JSON.stringify([vertex.glsl.shader, fragment?.glsl.shader ?? -1])));
  }

  /** @param {number} id a pipeline that has been built */
  get(id) {
    return /** @type {Linked} */ (this.#linked.get(id));
  }

  /**
   * @param {number[]} sources
   * @returns {Promise<Linked>}
   */
  async #link(sources) {
    const gl = this.#gl;
    const object = gl.createProgram();
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((stage, i) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
      gl.shaderSource(shader, this.#program.shaders[sources[i]] ?? DEPTH_ONLY);
      gl.compileShader(shader);
      gl.attachShader(object, shader);
      return shader;
    });
    gl.linkProgram(object);
    const parallel = gl.getExtension('KHR_parallel_shader_compile');
    await waitUntil(gl, () => !parallel || gl.getProgramParameter(object, parallel.COMPLETION_STATUS_KHR));
    if (!gl.getProgramParameter(object, gl.LINK_STATUS)) {
      const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(object)];
      throw new Refusal(logs.find(Boolean)?.split('\n')[0] ?? 'the driver gave no reason');
    }

    /** @type {Linked['uniforms']} */
    const uniforms = new Map();
    for (let i = 0; i < gl.getProgramParameter(object, gl.ACTIVE_UNIFORMS); i++) {
      const { name, type, size } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(object, i));
      const location = gl.getUniformLocation(object, name);
      if (location) uniforms.set(name.replace(/\[0\]$/, ''), { location, type, count: size });
    }
    for (let i = 0; i < gl.getProgramParameter(object, gl.ACTIVE_UNIFORM_BLOCKS); i++) {
      gl.uniformBlockBinding(object, i, i);
    }
    return { object, uniforms };
  }
}
