// Keeps what each encoder is told, as the steps of capture.json. Engines begin passes in any order, so the steps
// travel with their command buffer, and count only once that is submitted.

import { after } from '../wrap.js';
import { described, descriptorOf, frozen, toColor, toExtent, toOrigin, toView } from './objects.js';

/**
 * @typedef {[string, ...any[]]} Command the name of a pass encoder's method, and its arguments
 * @typedef {{ kind: string, [key: string]: any }} Step
 * @typedef {{ device: GPUDevice, steps: Step[], debugGroups: string[] }} Encoding
 */

/** @type {WeakMap<object, Encoding>} By command encoder, and then by command buffer. */
export const encodings = new WeakMap();
/** @type {WeakMap<object, Command[]>} By pass or bundle encoder. */
const commandLists = new WeakMap();

const DRAW_METHODS = ['draw', 'drawIndexed', 'drawIndirect', 'drawIndexedIndirect'];
const PLAIN_METHODS = [
  ...DRAW_METHODS,
  ...['setPipeline', 'setVertexBuffer', 'setIndexBuffer', 'setViewport', 'setScissorRect', 'setStencilReference'],
  ...['dispatchWorkgroups', 'dispatchWorkgroupsIndirect'],
  // The reader refuses these by name, which is better than a wrong picture.
  ...['multiDrawIndirect', 'multiDrawIndexedIndirect', 'setImmediates'],
];

/** @type {Record<string, (args: any[]) => any[]>} Those whose arguments the page may change afterwards. */
const COPIED_METHODS = {
  setBindGroup: ([index, group, offsets, start, length]) =>
    offsets ? [index, group, [...(length === undefined ? offsets : offsets.subarray(start, start + length))]] : [index, group],
  setBlendConstant: ([color]) => toColor(color),
  executeBundles: ([bundles]) => [...bundles],
};

/**
 * Calls `visit` with each command, those of bundles too.
 * @param {Command[]} commands
 * @param {(command: Command) => void} visit
 */
export function eachCommand(commands, visit) {
  for (const command of commands) {
    if (command[0] !== 'executeBundles') visit(command);
    else for (const bundle of command.slice(1)) eachCommand(descriptorOf(bundle).commands, visit);
  }
}

/** @param {Step} step */
export function countDraws({ commands = [] }) {
  let draws = 0;
  for (const [name] of commands) if (name.startsWith('draw')) draws++;
  return draws;
}

/** @param {any} given */
export const toTexelPosition = ({ texture, mipLevel = 0, origin }) => ({ texture, mipLevel, origin: toOrigin(origin) });

/** @param {any} given */
function toAttachment(given) {
  if (!given) return null;
  const attachment = frozen(given);
  attachment.view = toView(given.view);
  if (given.resolveTarget) attachment.resolveTarget = toView(given.resolveTarget);
  if (given.clearValue) attachment.clearValue = toColor(given.clearValue);
  return attachment;
}

function watchPassEncoders() {
  for (const { prototype } of [GPURenderPassEncoder, GPUComputePassEncoder, GPURenderBundleEncoder]) {
    for (const name of PLAIN_METHODS) {
      after(prototype, name, (pass, args) => commandLists.get(pass)?.push([name, ...args]));
    }
    for (const [name, copy] of Object.entries(COPIED_METHODS)) {
      after(prototype, name, (pass, args) => commandLists.get(pass)?.push([name, ...copy(args)]));
    }
  }
  after(GPUDevice.prototype, 'createRenderBundleEncoder', (_, __, encoder) => commandLists.set(encoder, []));
  after(GPURenderBundleEncoder.prototype, 'finish', (encoder, _, bundle) => {
    described.set(bundle, { kind: 'bundles', descriptor: { commands: commandLists.get(encoder) } });
  });
}

/**
 * @param {string} method
 * @param {(args: any[], encoder: GPUCommandEncoder, result: any) => Step} describe
 */
function watchStep(method, describe) {
  after(GPUCommandEncoder.prototype, method, (encoder, args, result) => {
    encodings.get(encoder)?.steps.push(describe(args, encoder, result));
  });
}

/**
 * @param {GPUCommandEncoder} encoder
 * @param {GPURenderPassEncoder | GPUComputePassEncoder} pass
 */
function beginPass(encoder, pass) {
  /** @type {Command[]} */
  const commands = [];
  commandLists.set(pass, commands);
  return { label: pass.label, group: encodings.get(encoder)?.debugGroups.at(-1) ?? encoder.label, commands };
}

/**
 * A Frame has no copies between buffers and textures, and no queries. Each is kept as a write of what it left, which
 * `readLeft` adds to the step.
 * @param {(step: Step, encoder: GPUCommandEncoder) => Step} readLeft
 */
function watchSteps(readLeft) {
  watchStep('beginRenderPass', ([given], encoder, pass) => ({
    kind: 'render',
    ...beginPass(encoder, pass),
    colorAttachments: Array.from(given.colorAttachments, toAttachment),
    depthStencilAttachment: toAttachment(given.depthStencilAttachment),
  }));
  watchStep('beginComputePass', (_, encoder, pass) => ({ kind: 'compute', ...beginPass(encoder, pass) }));
  watchStep('copyBufferToBuffer', (args) => {
    const [source, sourceOffset, buffer, offset, size] = described.has(args[1]) ? [args[0], 0, args[1], 0, args[2]] : args;
    return { kind: 'copyBuffer', source, sourceOffset, buffer, offset, size: size ?? source.size - sourceOffset };
  });
  watchStep('clearBuffer', ([buffer, offset = 0, size = buffer.size - offset]) => {
    return { kind: 'writeBuffer', buffer, offset, size, data: null };
  });
  watchStep('copyTextureToTexture', ([from, to, size]) => {
    return { kind: 'copyTexture', source: toTexelPosition(from), destination: toTexelPosition(to), size: toExtent(size) };
  });
  watchStep('copyBufferToTexture', ([, to, size], encoder) => {
    return readLeft({ kind: 'writeTexture', destination: toTexelPosition(to), size: toExtent(size) }, encoder);
  });
  watchStep('copyTextureToBuffer', ([, { buffer, offset = 0 }], encoder) => {
    const start = offset - (offset % 4);
    return readLeft({ kind: 'writeBuffer', buffer, offset: start, size: buffer.size - (buffer.size % 4) - start }, encoder);
  });
  watchStep('resolveQuerySet', ([, , count, buffer, offset], encoder) => {
    return readLeft({ kind: 'writeBuffer', buffer, offset, size: 8 * count }, encoder);
  });
}

/**
 * @param {() => void} onEncoder
 * @param {(step: Step, encoder: GPUCommandEncoder) => Step} readLeft
 */
export function watchCommands(onEncoder, readLeft) {
  after(GPUDevice.prototype, 'createCommandEncoder', (device, _, encoder) => {
    onEncoder();
    encodings.set(encoder, { device, steps: [], debugGroups: [] });
  });
  const { prototype } = GPUCommandEncoder;
  after(prototype, 'pushDebugGroup', (encoder, [label]) => encodings.get(encoder)?.debugGroups.push(label));
  after(prototype, 'popDebugGroup', (encoder) => encodings.get(encoder)?.debugGroups.pop());
  after(prototype, 'finish', (encoder, _, buffer) => {
    const encoding = encodings.get(encoder);
    if (encoding) encodings.set(buffer, encoding);
  });
  watchSteps(readLeft);
  watchPassEncoders();
}
