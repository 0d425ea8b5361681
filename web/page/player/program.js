// Unpacks a page's program, and answers small questions about it.

/** @import { Band, Draw, Dispatch, Powers, Program, Rect, RenderPass, Shape, Size, Step, Stored } from './types.js' */

/** @param {string} text */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** @param {string} base64 */
async function inflate(base64) {
  const stream = new Blob([fromBase64(base64)]).stream();
  const inflated = new Response(stream.pipeThrough(new DecompressionStream('deflate')));
  return new Uint8Array(await inflated.arrayBuffer());
}

/**
 * @param {string} base64
 * @returns {Promise<Program>}
 */
export async function unpack(base64) {
  const packed = await inflate(base64);
  const end = 4 + new DataView(packed.buffer).getUint32(0, true);
  const program = JSON.parse(new TextDecoder().decode(packed.subarray(4, end)));
  return { ...program, bytes: packed.subarray(end), growth: [1, 1] };
}

/**
 * A copy of stored bytes.
 * @param {Program} program
 * @param {Stored} stored
 */
export function bytesOf(program, { offset, length, stride }) {
  const bytes = program.bytes.slice(offset, offset + length);
  for (let i = stride; stride > 0 && i < length; i++) bytes[i] += bytes[i - stride];
  return bytes;
}

/**
 * @param {Program} program
 * @param {Powers} powers
 */
export function growthBy({ growth }, powers) {
  return growth[0] ** powers[0] * growth[1] ** powers[1];
}

/**
 * @param {Shape} shape
 * @param {number} level
 * @returns {Size}
 */
export function levelSize({ size, dimension }, level) {
  const [width, height, depth] = size.map((side) => Math.max(side >> level, 1));
  return [width, height, dimension === '3d' ? depth : size[2]];
}

/** @param {RenderPass} pass */
export function attachmentsOf(pass) {
  return [...pass.colors, ...(pass.depth ? [pass.depth] : [])].map(({ view }) => view);
}

/**
 * @param {Program} program
 * @param {RenderPass} pass
 */
export function targetSize(program, pass) {
  const [{ texture, level }] = attachmentsOf(pass);
  return levelSize(program.textures[texture], level);
}

/**
 * @param {Step} step
 * @returns {(Draw | Dispatch)[]}
 */
export function callsOf(step) {
  if (step.kind === 'render') return step.draws;
  return step.kind === 'compute' ? step.dispatches : [];
}

/**
 * The part of a target that a draw may touch.
 * @param {Draw} draw
 * @param {Size} size
 * @param {Band} [band]
 * @returns {Rect}
 */
export function scissorOf(draw, [width, height], { index, count } = { index: 0, count: 1 }) {
  const [x, y, across, down] = draw.scissor ?? [0, 0, width, height];
  const left = Math.min(x, width);
  const top = Math.min(Math.max(y, Math.floor((height * index) / count)), height);
  const bottom = Math.min(y + down, Math.floor((height * (index + 1)) / count));
  return [left, top, Math.min(across, width - left), Math.max(bottom - top, 0)];
}

/**
 * The attachments as one band sees them: only the first clears, and only the last resolves.
 * @param {RenderPass} pass
 * @param {Band} [band]
 * @returns {RenderPass}
 */
export function inBand(pass, band) {
  if (!band) return pass;
  const loads = band.index > 0 && /** @type {const} */ ({ load: 'load', stencilLoad: 'load' });
  const stores =
    band.index + 1 < band.count &&
    /** @type {const} */ ({ store: 'store', stencilStore: 'store', resolve: undefined });
  return {
    ...pass,
    colors: pass.colors.map((color) => ({ ...color, ...loads, ...stores })),
    depth: pass.depth && { ...pass.depth, ...loads, ...stores },
  };
}
