import { Cache } from '../cache.js';
import { bytesOf, inBand, levelSize, scissorOf, targetSize } from '../program.js';
import { BUFFER_PADDING, createBuffer, createTexture, uploadBytes } from './resources.js';

/** @import { Band, Bindings, ComputePass, Corner, DepthAttachment, Dispatch, Draw, Geometry } from '../types.js' */
/** @import { LayoutEntry, Program, Range, RenderPass, Stored, Transfer, View } from '../types.js' */
/** @import { Pipelines } from './pipelines.js' */

/** Records a program's steps, and makes the resources that they need on the way. */
export class StepEncoder {
  #device;
  #program;
  #pipelines;
  #buffers;
  #samplers;
  #heights;
  #writes;
  #attachments = new Cache((/** @type {View} */ view) => this.#attach(view));
  /** @type {Map<Draw | Dispatch, GPUBindGroup[]>} */
  #groups = new Map();

  /**
   * @param {GPUDevice} device
   * @param {Program} program
   * @param {Pipelines} pipelines
   */
  constructor(device, program, pipelines) {
    this.#device = device;
    this.#program = program;
    this.#pipelines = pipelines;
    /** @type {Cache<number, GPUTexture>} */
    this.textures = new Cache((id) => createTexture(device, program, id), (made) => made.destroy());
    this.#buffers = new Cache((/** @type {number} */ id) => createBuffer(device, program, id), (made) => made.destroy());
    this.#samplers = new Cache((/** @type {number} */ id) => device.createSampler(program.samplers[id]));
    this.#heights = new Cache((/** @type {number} */ height) =>
      uploadBytes(device, new Uint8Array(Float32Array.of(height).buffer)),
    );
    this.#writes = new Cache((/** @type {Stored} */ bytes) => uploadBytes(device, bytesOf(program, bytes)));
  }

  sweep() {
    this.#groups.clear();
    this.#attachments.clear();
    this.textures.sweep();
    this.#buffers.sweep();
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {number} id
   * @param {GPURenderPassTimestampWrites} [timestampWrites]
   * @param {Band} [band]
   */
  encode(encoder, id, timestampWrites, band) {
    const step = this.#program.steps[id];
    if (step.kind === 'render') this.#render(encoder, inBand(step, band), timestampWrites, band);
    else if (step.kind === 'compute') this.#compute(encoder, step, timestampWrites);
    else this.#transfer(encoder, step);
  }

  /** @param {Range} range */
  #sizeOf({ buffer, offset, size }) {
    return size ?? this.#program.buffers[buffer].size - offset;
  }

  /** @param {View} view */
  #attach({ texture, level, layer }) {
    const is3d = this.#program.textures[texture].dimension === '3d';
    return this.textures.get(texture).createView({
      dimension: is3d ? '3d' : '2d',
      baseMipLevel: level,
      mipLevelCount: 1,
      baseArrayLayer: is3d ? 0 : layer,
    });
  }

  /**
   * @param {LayoutEntry} entry
   * @param {Bindings[string]} bound
   * @returns {GPUBindingResource}
   */
  #resource(entry, bound) {
    if ('sampler' in bound) return this.#samplers.get(bound.sampler);
    if ('buffer' in bound) {
      const bytes = this.#sizeOf(bound);
      const padded = Math.ceil(bytes / BUFFER_PADDING) * BUFFER_PADDING;
      const asUniform = Math.min(padded, this.#device.limits.maxUniformBufferBindingSize);
      const size = entry.buffer?.type === 'uniform' ? asUniform : bytes - (bytes % 4);
      return { buffer: this.#buffers.get(bound.buffer), offset: bound.offset, size };
    }
    const texture = this.textures.get(bound.texture);
    return texture.createView({
      dimension: (entry.texture ?? entry.storageTexture)?.viewDimension,
      baseMipLevel: bound.level,
      mipLevelCount: Math.min(bound.levels ?? Infinity, texture.mipLevelCount - bound.level),
      baseArrayLayer: bound.layer,
      arrayLayerCount: texture.dimension === '3d' ? 1 : bound.layers,
      aspect: texture.format.includes('stencil') ? 'depth-only' : 'all',
    });
  }

  /**
   * @param {GPURenderPassEncoder | GPUComputePassEncoder} pass
   * @param {Draw | Dispatch} call
   * @param {number} height of the target
   */
  #bind(pass, call, height) {
    const built = this.#pipelines.get(call.pipeline);
    let groups = this.#groups.get(call);
    if (!groups) {
      const bindings = this.#program.bindings[call.bindings];
      groups = built.groups.map((layout, group) => {
        const entries = this.#program.pipelines[call.pipeline].layout
          .filter((entry) => entry.group === group)
          .map((entry) => ({
            binding: entry.binding,
            resource: entry.isTargetHeight
              ? { buffer: this.#heights.get(height) }
              : this.#resource(entry, bindings[`${group}:${entry.binding}`]),
          }));
        return this.#device.createBindGroup({ layout, entries });
      });
      this.#groups.set(call, groups);
    }
    pass.setPipeline(/** @type {GPURenderPipeline & GPUComputePipeline} */ (built.pipeline));
    groups.forEach((group, index) => pass.setBindGroup(index, group));
  }

  /**
   * @param {DepthAttachment} depth
   * @returns {GPURenderPassDepthStencilAttachment}
   */
  #depthAttachment(depth) {
    const view = this.#attachments.get(depth.view);
    const hasStencil = this.#program.textures[depth.view.texture].format.includes('stencil');
    if (depth.readOnly) return { view, depthReadOnly: true, stencilReadOnly: hasStencil };
    return {
      view,
      depthLoadOp: depth.load,
      depthStoreOp: depth.store,
      depthClearValue: depth.clear,
      stencilLoadOp: hasStencil ? depth.stencilLoad : undefined,
      stencilStoreOp: hasStencil ? depth.stencilStore : undefined,
      stencilClearValue: depth.stencilClear,
    };
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {RenderPass} step
   * @param {GPURenderPassTimestampWrites} [timestampWrites]
   * @param {Band} [band]
   */
  #render(encoder, step, timestampWrites, band) {
    const pass = encoder.beginRenderPass({
      label: step.name,
      colorAttachments: step.colors.map(({ view, resolve, load, store, clear }) => ({
        view: this.#attachments.get(view),
        depthSlice: this.#program.textures[view.texture].dimension === '3d' ? view.layer : undefined,
        resolveTarget: resolve && this.#attachments.get(resolve),
        loadOp: load,
        storeOp: store,
        clearValue: clear,
      })),
      depthStencilAttachment: step.depth && this.#depthAttachment(step.depth),
      timestampWrites,
    });
    const size = targetSize(this.#program, step);
    for (const draw of step.draws) {
      this.#bind(pass, draw, size[1]);
      pass.setViewport(...(draw.viewport ?? [0, 0, size[0], size[1], 0, 1]));
      pass.setScissorRect(...scissorOf(draw, size, band));
      pass.setBlendConstant(draw.blendConstant ?? [0, 0, 0, 0]);
      pass.setStencilReference(draw.stencilReference ?? 0);
      this.#draw(pass, this.#program.geometries[draw.geometry]);
    }
    pass.end();
  }

  /**
   * @param {GPURenderPassEncoder} pass
   * @param {Geometry} geometry
   */
  #draw(pass, { buffers, indices, indexFormat, indirect, ...counts }) {
    buffers.forEach(({ buffer, offset }, slot) => pass.setVertexBuffer(slot, this.#buffers.get(buffer), offset));
    if (indices) pass.setIndexBuffer(this.#buffers.get(indices.buffer), indexFormat, indices.offset);
    const { count, instances, first, baseVertex, firstInstance } = counts;
    if (indirect) {
      pass[indices ? 'drawIndexedIndirect' : 'drawIndirect'](this.#buffers.get(indirect.buffer), indirect.offset);
    } else if (count > 0 && instances > 0) {
      if (indices) pass.drawIndexed(count, instances, first, baseVertex, firstInstance);
      else pass.draw(count, instances, first, firstInstance);
    }
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {ComputePass} step
   * @param {GPUComputePassTimestampWrites} [timestampWrites]
   */
  #compute(encoder, step, timestampWrites) {
    const pass = encoder.beginComputePass({ label: step.name, timestampWrites });
    for (const dispatch of step.dispatches) {
      const { indirect, workgroups } = dispatch;
      this.#bind(pass, dispatch, 0);
      if (indirect) pass.dispatchWorkgroupsIndirect(this.#buffers.get(indirect.buffer), indirect.offset);
      else pass.dispatchWorkgroups(...workgroups);
    }
    pass.end();
  }

  /**
   * @param {GPUCommandEncoder} encoder
   * @param {Transfer} step
   */
  #transfer(encoder, step) {
    /** @type {(from: GPUBuffer, offset: number, to: Range, size: number) => void} */
    const copyBytes = (from, offset, to, size) =>
      encoder.copyBufferToBuffer(from, offset, this.#buffers.get(to.buffer), to.offset, size);
    /** @param {Omit<Corner, 'origin'> & Partial<Corner>} corner */
    const at = ({ texture, level, origin }) => ({ texture: this.textures.get(texture), mipLevel: level, origin });

    if (step.kind === 'write') {
      copyBytes(this.#writes.get(step.bytes), 0, step.to, step.bytes.length);
    } else if (step.kind === 'copyBuffer') {
      copyBytes(this.#buffers.get(step.from.buffer), step.from.offset, step.to, this.#sizeOf(step.from));
    } else if (step.kind === 'cloneBuffer') {
      const from = this.#buffers.get(step.from);
      copyBytes(from, 0, { buffer: step.to, offset: 0 }, from.size);
    } else if (step.kind === 'copyTexture') {
      encoder.copyTextureToTexture(at(step.from), at(step.to), step.size);
    } else {
      const shape = this.#program.textures[step.from];
      for (let level = 0; level < shape.levels; level++) {
        const [from, to] = [step.from, step.to].map((texture) => at({ texture, level }));
        encoder.copyTextureToTexture(from, to, levelSize(shape, level));
      }
    }
  }
}
