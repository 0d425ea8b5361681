// Plain WebGPU. Each of 16 tiles gets its colour through another part of the API; tests/capture/tiles.hpp lists them.
const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: ['texture-compression-bc'] });
const { queue } = device;
const context = document.querySelector('canvas').getContext('webgpu');
const format = 'rgba8unorm';
context.configure({ device, format });

const module = device.createShaderModule({
  label: 'shaders/tile',
  code: `
@id(7) override red = 1.0;
override green = 0.0;
override depth = 0.5;
@group(0) @binding(0) var<uniform> color: vec4f;
@group(0) @binding(1) var picture: texture_2d<f32>;

@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, depth, 1);
}
@vertex fn corners(@location(0) at: vec2f) -> @builtin(position) vec4f { return vec4f(at, 0, 1); }
@fragment fn given() -> @location(0) vec4f { return color; }
@fragment fn fixed() -> @location(0) vec4f { return vec4f(red, green, 0, 1); }
@fragment fn second() -> @location(1) vec4f { return vec4f(0.2, 0.4, 0.6, 1); }
@fragment fn texel() -> @location(0) vec4f { return textureLoad(picture, vec2(1), 0); }`,
});
const kernel = device.createShaderModule({
  label: 'kernel',
  code: `
struct State { draw: vec4u, frames: u32 }
@group(0) @binding(0) var<storage, read_write> state: State;
@group(0) @binding(1) var stored: texture_storage_2d<rgba8unorm, write>;
@compute @workgroup_size(1) fn advance() {
  state.draw = vec4(3, 1, 0, 0);
  state.frames += 1;
  textureStore(stored, vec2(1), vec4(f32(state.frames) * 20 / 255, 0, 0, 1));
}`,
});

const { COPY_DST, COPY_SRC, INDEX, INDIRECT, MAP_WRITE, STORAGE, UNIFORM, VERTEX } = GPUBufferUsage;
function buffer(usage, data) {
  const made = device.createBuffer({ size: data.byteLength, usage, mappedAtCreation: true });
  new data.constructor(made.getMappedRange()).set(data);
  made.unmap();
  return made;
}
const texture = (label, extras) => device.createTexture({ label, size: [4, 4], format, usage: 0x17, ...extras });
const fill = (target, color) =>
  queue.writeTexture({ texture: target }, new Uint8Array(64).map((_, i) => color[i % 4]), { bytesPerRow: 16 }, [4, 4]);
const pipeline = (entryPoint, { fragment, vertex, ...extras } = {}) =>
  device.createRenderPipeline({
    label: entryPoint,
    layout: 'auto',
    vertex: { module, entryPoint: 'cover', ...vertex },
    fragment: { module, entryPoint, targets: [{ format }], ...fragment },
    ...extras,
  });
const group = (layout, resources) =>
  device.createBindGroup({ layout, entries: Object.entries(resources).map(([at, resource]) => ({ binding: +at, resource })) });
const attach = (view, extras) => ({ view, loadOp: 'clear', storeOp: 'store', ...extras });
function draw(encoder, descriptor, ...pipelines) {
  const pass = encoder.beginRenderPass(descriptor);
  pass.setStencilReference(5);
  for (const each of pipelines) {
    pass.setPipeline(each);
    pass.draw(3);
  }
  pass.end();
}
function submit(encode) {
  const encoder = device.createCommandEncoder();
  encode(encoder);
  queue.submit([encoder.finish()]);
}

const colors = buffer(UNIFORM | COPY_DST, new Float32Array(64 * 4));
const dynamic = device.createBindGroupLayout({
  entries: [{ binding: 0, visibility: GPUShaderStage.FRAGMENT, buffer: { hasDynamicOffset: true } }],
});
const colorGroup = group(dynamic, { 0: { buffer: colors, size: 16 } });
const layout = device.createPipelineLayout({ bindGroupLayouts: [dynamic] });
const [given, texel] = [pipeline('given', { layout }), pipeline('texel')];
const yellow = { constants: { green: 1 } };
const green = { constants: { 7: 0, green: 1 } };
const overridden = pipeline('fixed', { fragment: green });
const blend = { color: { srcFactor: 'constant' }, alpha: {} };
const blended = pipeline('fixed', { fragment: { ...yellow, targets: [{ format, blend }] } });
const sparse = pipeline('second', { fragment: { targets: [null, { format }] } });
const srgb = pipeline('fixed', { fragment: { constants: { 7: 0.5 }, targets: [{ format: 'rgba8unorm-srgb' }] } });

const attributes = [{ shaderLocation: 0, format: 'float32x2', offset: 0 }];
const recorder = device.createRenderBundleEncoder({ colorFormats: [format] });
recorder.setPipeline(pipeline('given', { layout, vertex: { entryPoint: 'corners', buffers: [null, { arrayStride: 8, attributes }] } }));
recorder.setBindGroup(0, colorGroup, new Uint32Array([0, 512]), 1, 1);
recorder.setVertexBuffer(1, buffer(VERTEX, new Float32Array([9, 9, 9, 9, -1, -1, 3, -1, -1, 3])), 8);
recorder.setIndexBuffer(buffer(INDEX, new Uint16Array([0, 0, 1, 2])), 'uint16');
recorder.drawIndexed(3, 1, 1, 1);
const bundle = recorder.finish();

const state = buffer(STORAGE | INDIRECT | COPY_DST, new Uint32Array(8));
const stored = texture('stored', { usage: GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING });
const advance = await device.createComputePipelineAsync({ label: 'advance', layout: 'auto', compute: { module: kernel } });
const stateGroup = group(advance.getBindGroupLayout(0), { 0: { buffer: state }, 1: stored.createView() });
const oneGroup = buffer(INDIRECT, new Uint32Array([1, 1, 1]));

const [written, cleared, relayed, copied, beside, tested, resolved] = Array.from({ length: 7 }, () => texture(''));
const twoFaced = texture('two-faced', { viewFormats: ['rgba8unorm-srgb'] });
const relay = buffer(COPY_SRC | COPY_DST, new Uint32Array(256));
const compressed = texture('compressed', { format: 'bc1-rgba-unorm', usage: 0x06 });
queue.writeTexture({ texture: compressed }, new Uint16Array([0xf81f, 0, 0, 0]), {}, [4, 4]);

// Only a shader can read these two back, and they are drawn just once.
const depths = texture('depths', { format: 'depth24plus-stencil8', usage: 0x10 }).createView();
const samples = texture('samples', { sampleCount: 4, usage: 0x10 }).createView();
const depthTest = (depth, fragment) => {
  const stencil = { compare: 'equal' };
  const depthStencil = { format: 'depth24plus-stencil8', depthWriteEnabled: false, depthCompare: 'less' };
  return pipeline('fixed', {
    vertex: { constants: { depth } },
    fragment,
    depthStencil: { ...depthStencil, stencilFront: stencil, stencilBack: stencil },
  });
};
const [near, far] = [depthTest(0.2, green), depthTest(0.4, {})];
submit((encoder) => {
  const clears = { depthLoadOp: 'clear', depthClearValue: 0.3, stencilLoadOp: 'clear', stencilClearValue: 5 };
  const depthStencilAttachment = { view: depths, ...clears, depthStoreOp: 'store', stencilStoreOp: 'store' };
  draw(encoder, { colorAttachments: [], depthStencilAttachment });
  draw(encoder, { colorAttachments: [attach(samples)] }, pipeline('fixed', { fragment: yellow, multisample: { count: 4, mask: 3 } }));
});

function prepare(encoder) {
  const pass = encoder.beginComputePass();
  pass.setPipeline(advance);
  pass.setBindGroup(0, stateGroup);
  pass.dispatchWorkgroupsIndirect(oneGroup, 0);
  pass.end();

  draw(encoder, { colorAttachments: [attach(cleared.createView(), { clearValue: { r: 1, g: 0.6, b: 0, a: 1 } })] });
  encoder.copyTextureToBuffer({ texture: cleared }, { buffer: relay, bytesPerRow: 256 }, [4, 4]);
  encoder.copyBufferToTexture({ buffer: relay, bytesPerRow: 256 }, { texture: relayed }, { width: 4, height: 4 });
  encoder.copyTextureToTexture({ texture: relayed, origin: { x: 2 } }, { texture: copied }, [2, 2]);
  draw(encoder, { colorAttachments: [attach(twoFaced.createView({ format: 'rgba8unorm-srgb' }))] }, srgb);
  draw(encoder, { colorAttachments: [null, attach(beside.createView())] }, sparse);
  const depthStencilAttachment = { view: depths, depthReadOnly: true, stencilReadOnly: true };
  draw(encoder, { colorAttachments: [attach(tested.createView())], depthStencilAttachment }, near, far);
  encoder.pushDebugGroup('resolving');
  draw(encoder, { colorAttachments: [attach(samples, { loadOp: 'load', resolveTarget: resolved.createView() })] });
  encoder.popDebugGroup();
}

function beginTiles(encoder, label, loadOp) {
  const pass = encoder.beginRenderPass({ label, colorAttachments: [attach(context.getCurrentTexture().createView(), { loadOp })] });
  const at = (tile, chosen) => {
    pass.setViewport(8 * (tile % 8), 8 * (tile >> 3), 8, 8, 0, 1);
    pass.setPipeline(chosen);
    return pass;
  };
  const showColor = (tile, slot) => (at(tile, given).setBindGroup(0, colorGroup, [256 * slot]), pass);
  const showTexture = (tile, shown) => {
    at(tile, texel).setBindGroup(0, group(texel.getBindGroupLayout(0), { 1: shown.createView() }));
    pass.draw(3);
  };
  return { pass, at, showColor, showTexture };
}

function frame() {
  [[1, 0, 0, 1], [0, 0, 1, 1], [1, 1, 0, 1]].forEach((color, i) => queue.writeBuffer(colors, 256 * (i + 1), new Float32Array(color)));
  queue.writeBuffer(state, 0, new Uint32Array(4));
  fill(written, [0, 255, 255, 255]);

  // This is begun first and submitted last.
  const last = device.createCommandEncoder();
  last.copyBufferToBuffer(buffer(MAP_WRITE | COPY_SRC, new Float32Array([1, 0.6, 0.6, 1])), 0, colors, 0, 16);
  last.clearBuffer(colors, 0, 4);
  const late = beginTiles(last, 'late <tiles>', 'load');
  late.showTexture(6, written);
  late.showColor(7, 1).draw(3);
  late.showColor(9, 0).draw(3);
  Object.entries({ 8: copied, 10: twoFaced, 11: beside, 12: tested, 13: resolved, 14: compressed }).forEach(([tile, shown]) => late.showTexture(tile, shown));
  late.at(15, blended).setViewport(0, 0, 64, 16, 0, 1);
  late.pass.setScissorRect(56, 8, 8, 8);
  late.pass.setBlendConstant([0.4, 0.8, 0, 1]);
  late.pass.draw(3);
  late.pass.end();

  submit((encoder) => {
    prepare(encoder);
    const early = beginTiles(encoder, 'early tiles', 'clear');
    early.showColor(0, 1).draw(3);
    early.at(1, overridden).draw(3);
    early.at(2, given).executeBundles([bundle]);
    early.showColor(3, 3).drawIndirect(state, 0);
    early.showTexture(4, stored);
    early.showTexture(5, written);
    early.pass.end();
  });
  queue.writeBuffer(colors, 256, new Float32Array([0, 1, 1, 1, 1]), 1, 4);
  fill(written, [255, 0, 128, 255]);
  queue.submit([last.finish()]);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
