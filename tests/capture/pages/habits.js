function makeClipper(device) {
  const module = device.createShaderModule({
    code: `enable clip_distances;
      struct Out { @builtin(position) at: vec4f, @builtin(clip_distances) distances: array<f32, 1> }
      @vertex fn place() -> Out { return Out(); }
      @fragment fn paint() -> @location(0) vec4f { return vec4f(); }`,
  });
  const fragment = { module, targets: [{ format: 'bgra8unorm' }] };
  return device.createRenderPipeline({ layout: 'auto', vertex: { module }, fragment });
}

/** Clears the canvas to a red of 10 times the frame's number. */
export async function start(canvas, habit) {
  const adapter = await navigator.gpu.requestAdapter();
  const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
  const clipper = habit === 'clips' && device.features.has('clip-distances') && makeClipper(device);
  const context = canvas.getContext('webgpu');
  context.configure({ device, format: 'bgra8unorm' });
  let frames = 0;
  async function draw() {
    await null;
    for (const begun = performance.now(); habit === 'busy' && performance.now() - begun < 150; );
    const encoder = device.createCommandEncoder();
    const clearValue = [(10 * ++frames) / 255, 0, 0, 0];
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, clearValue, loadOp: 'clear', storeOp: 'store' }] });
    if (clipper) pass.setPipeline(clipper);
    pass.end();
    device.queue.submit([encoder.finish()]);
    if (habit !== 'twice' || frames < 2) requestAnimationFrame(draw);
  }
  if (habit !== 'idle') requestAnimationFrame(draw);
}

if (!globalThis.document) onmessage = ({ data }) => start(data);
