// Shadows from a sun and a bulb, instances, a mipmapped floor, a veil and particles; with ?bloom, through bloom and MSAA.
import * as pc from '/playcanvas/build/playcanvas.mjs';

const canvas = document.querySelector('canvas');
const device = await pc.createGraphicsDevice(canvas, { deviceTypes: ['webgpu'] });
const app = new pc.Application(canvas, { graphicsDevice: device });
app.setCanvasFillMode(pc.FILLMODE_FILL_WINDOW);
app.setCanvasResolution(pc.RESOLUTION_AUTO);
app.scene.ambientLight = new pc.Color(0.2, 0.22, 0.3);
app.scene.lighting.shadowsEnabled = true;
app.scene.lighting.shadowAtlasResolution = 512;

function add(component, options, position, scale = [1, 1, 1]) {
  const entity = new pc.Entity(component);
  entity.addComponent(component, options);
  entity.setPosition(...position);
  entity.setLocalScale(...scale);
  app.root.addChild(entity);
  return entity;
}

function material(properties) {
  const made = Object.assign(new pc.StandardMaterial(), properties);
  made.update();
  return made;
}

const camera = add('camera', { clearColor: new pc.Color(0.1, 0.12, 0.2) }, [0, 2.6, 5.5]);
camera.lookAt(0, 0.7, 0);
const sun = { type: 'directional', castShadows: true, shadowResolution: 256, shadowDistance: 12, normalOffsetBias: 0.1 };
add('light', sun, [0, 0, 0]).setEulerAngles(40, 30, 0);
const bulb = { type: 'omni', castShadows: true, range: 8, shadowBias: 0.2, normalOffsetBias: 0.2 };
add('light', { ...bulb, color: new pc.Color(1, 0.6, 0.3) }, [-1.5, 2, 1]);

const tiles = new pc.Texture(device, { name: 'tiles', width: 64, height: 64, format: pc.PIXELFORMAT_SRGBA8 });
const texels = tiles.lock();
texels.forEach((_, i) => (texels[i] = i % 4 === 3 ? 255 : 150 + 60 * Math.sin((i >> 2) / 5.093) * Math.sin((i >> 8) / 5.093)));
tiles.unlock();
const floor = material({ name: 'floor', diffuseMap: tiles, diffuseMapTiling: new pc.Vec2(4, 4) });
add('render', { type: 'plane', material: floor }, [0, 0, 0], [12, 1, 12]);

const torus = add('render', { type: 'torus', material: material({ diffuse: pc.Color.RED }) }, [1.2, 1, 0], [2, 2, 2]);
add('render', { type: 'sphere', material: material({ emissive: pc.Color.YELLOW, emissiveIntensity: 6 }) }, [-2, 0.5, 0]);
const veil = material({ diffuse: pc.Color.CYAN, opacity: 0.5, blendType: pc.BLEND_NORMAL });
add('render', { type: 'sphere', material: veil }, [-0.3, 0.5, 1.5]);

const crates = add('render', { type: 'box', material: material({ diffuse: pc.Color.GREEN }) }, [0, 0, 0]);
const matrices = [...Array(7).keys()].flatMap((i) => [
  ...new pc.Mat4().setTRS(new pc.Vec3(i - 3, 0.2, -1.5), pc.Quat.IDENTITY, new pc.Vec3(0.4, 0.4, 0.4)).data,
]);
const instanceFormat = pc.VertexFormat.getDefaultInstancingFormat(device);
crates.render.meshInstances[0].setInstancing(
  new pc.VertexBuffer(device, instanceFormat, 7, { data: new Float32Array(matrices) }),
);

const rising = new pc.CurveSet([[0, 0], [0, 1], [0, 0]]);
const smoke = { numParticles: 32, lifetime: 2, rate: 0.06, preWarm: true, velocityGraph: rising, emitterRadius: 0.4 };
add('particlesystem', { ...smoke, emitterShape: pc.EMITTERSHAPE_SPHERE, scaleGraph: new pc.Curve([0, 0.1]) }, [2.4, 0.2, 1]);

if (location.search.includes('bloom')) {
  const frame = new pc.CameraFrame(app, camera.camera);
  frame.rendering.samples = 4;
  frame.bloom.intensity = 0.04;
  frame.update();
}
app.on('update', (seconds) => torus.rotate(40 * seconds, 0, 20 * seconds));
app.start();
