import { Cache } from '../cache.js';
import { Refusal, messageOf } from '../errors.js';

/** @import { Program, Stage } from '../types.js' */

/** @typedef {{ pipeline: GPURenderPipeline | GPUComputePipeline, groups: GPUBindGroupLayout[] }} Built */

export class Pipelines {
  #device;
  #program;
  #modules;
  #building = new Cache((/** @type {number} */ id) => this.#build(id));
  /** @type {Map<number, Built>} */
  #built = new Map();

  /**
   * @param {GPUDevice} device
   * @param {Program} program
   */
  constructor(device, program) {
    this.#device = device;
    this.#program = program;
    this.#modules = new Cache((/** @type {number} */ id) =>
      device.createShaderModule({ code: program.shaders[id] }),
    );
  }

  /** @param {number} id */
  build(id) {
    return this.#building.get(id);
  }

  /** @param {number} id one that has been built */
  get(id) {
    return /** @type {Built} */ (this.#built.get(id));
  }

  /** @param {Stage} stage */
  #stage({ wgsl: { shader, entryPoint, constants, refusal } }) {
    if (refusal) throw new Refusal(refusal);
    return { module: this.#modules.get(shader), entryPoint, constants };
  }

  /** @param {number} id */
  async #create(id) {
    const device = this.#device;
    const { layout: entries, compute, vertex, buffers, fragment, targets, ...state } =
      this.#program.pipelines[id];
    const groups = Array.from({ length: Math.max(-1, ...entries.map(({ group }) => group)) + 1 }, (_, i) =>
      device.createBindGroupLayout({ entries: entries.filter(({ group }) => group === i) }),
    );
    const layout = device.createPipelineLayout({ bindGroupLayouts: groups });
    const pipeline = await (compute
      ? device.createComputePipelineAsync({ layout, compute: this.#stage(compute) })
      : device.createRenderPipelineAsync({
          ...state,
          layout,
          vertex: { ...this.#stage(vertex), buffers },
          fragment: fragment && { ...this.#stage(fragment), targets },
        }));
    this.#built.set(id, { pipeline, groups });
  }

  /** @param {number} id */
  async #build(id) {
    // The scope has the first fault, such as a shader's. The pipeline's only says that there was one.
    this.#device.pushErrorScope('validation');
    const created = this.#create(id).then(() => undefined, messageOf);
    const fault = (await this.#device.popErrorScope())?.message ?? (await created);
    if (fault !== undefined) throw new Refusal(fault);
  }
}
