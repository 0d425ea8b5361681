import { DeviceLost } from '../errors.js';

/** About a millisecond. A timer that is set from another timer would take four. */
function nap() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      setTimeout(resolve, 1);
    };
    port2.postMessage(null);
  });
}

/**
 * WebGL reports what the device has done only between tasks.
 * @param {WebGL2RenderingContext} gl
 * @param {() => boolean} isDone
 */
export async function waitUntil(gl, isDone) {
  while (!gl.isContextLost() && !isDone()) await nap();
  if (gl.isContextLost()) throw new DeviceLost();
}

/** @param {WebGL2RenderingContext} gl */
export async function finish(gl) {
  const fence = /** @type {WebGLSync} */ (gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
  gl.flush();
  await waitUntil(gl, () => gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED);
  gl.deleteSync(fence);
}
