/** Clears the canvas to a red of 10 times the frame's number. */
export async function start(canvas, habit) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const context = canvas.getContext('webgpu');
  context.configure({ device, format: 'bgra8unorm' });
  let frames = 0;
  async function draw() {
    await null;
    for (const begun = performance.now(); habit === 'busy' && performance.now() - begun < 150; );
    const encoder = device.createCommandEncoder();
    const clearValue = [(10 * ++frames) / 255, 0, 0, 0];
    const view = context.getCurrentTexture().createView();
    encoder.beginRenderPass({ colorAttachments: [{ view, clearValue, loadOp: 'clear', storeOp: 'store' }] }).end();
    device.queue.submit([encoder.finish()]);
    if (habit !== 'twice' || frames < 2) requestAnimationFrame(draw);
  }
  if (habit !== 'idle') requestAnimationFrame(draw);
}

if (!globalThis.document) onmessage = ({ data }) => start(data);
