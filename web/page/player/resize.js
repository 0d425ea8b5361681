import { attachmentsOf, growthBy, levelSize } from './program.js';

/** @import { Program, Rect, Size, Step } from './types.js' */

/**
 * @param {Program} program with its textures resized
 * @param {Step} step
 * @returns {Step}
 */
function resizeStep(program, step) {
  /** @type {<T extends number[]>(numbers: T, round: (x: number) => number) => T} */
  const grow = (numbers, round) =>
    /** @type {typeof numbers} */ (
      numbers.map((x, i) => (i < 4 ? round(x * program.growth[i % 2]) : x))
    );

  if (step.kind === 'compute') {
    const dispatches = step.dispatches.map((dispatch) => {
      const workgroups = dispatch.workgroups.map((count, axis) => {
        const powers = dispatch.powers?.[axis];
        return powers && count > 1 ? Math.ceil(count * growthBy(program, powers)) : count;
      });
      return { ...dispatch, workgroups: /** @type {Size} */ (workgroups) };
    });
    return { ...step, dispatches };
  }
  if (step.kind === 'render' && program.textures[attachmentsOf(step)[0].texture].followsScreen) {
    const draws = step.draws.map((draw) => ({
      ...draw,
      viewport: draw.viewport && grow(draw.viewport, Math.round),
      scissor: draw.scissor && /** @type {Rect} */ (grow(draw.scissor, Math.ceil)),
    }));
    return { ...step, draws };
  }
  if (step.kind === 'copyTexture' && program.textures[step.from.texture].followsScreen) {
    const [width, height] = levelSize(program.textures[step.from.texture], step.from.level);
    return { ...step, size: [width, height, step.size[2]] };
  }
  return step;
}

/**
 * The program on a screen of another size. Uniforms follow when their buffers are filled.
 * @param {Program} program
 * @param {[number, number]} size
 * @returns {Program}
 */
export function resize(program, size) {
  /** @type {Program} */
  const resized = {
    ...program,
    size,
    growth: [size[0] / program.size[0], size[1] / program.size[1]],
  };
  resized.textures = program.textures.map((texture) => {
    if (!texture.followsScreen) return texture;
    const [width, height] = resized.growth.map((factor, axis) =>
      Math.max(Math.round(texture.size[axis] * factor), 1),
    );
    const levels = Math.min(texture.levels, 32 - Math.clz32(Math.max(width, height)));
    return { ...texture, size: [width, height, texture.size[2]], levels };
  });
  resized.buffers = program.buffers.map((buffer) => {
    if (!buffer.powers?.size) return buffer;
    const bytes = buffer.size * growthBy(resized, buffer.powers.size);
    return { ...buffer, size: Math.ceil(bytes / 16) * 16 };
  });
  resized.steps = program.steps.map((step) => resizeStep(resized, step));
  return resized;
}
