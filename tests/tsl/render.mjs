// Draws the graphs of graphs.mjs with three.js's own renderer, on Dawn. No part of Matiz is involved.
//
//   node render.mjs FOLDER
//
// FOLDER gets NAME.rgba for each graph, and what they were drawn with: uniforms.json,
// texture.rgba, plane.vertices and sphere.vertices. Exit code 3 means that Dawn found no driver.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import * as THREE from 'three/webgpu';
import { positionGeometry, vec4 } from 'three/tsl';
import { create, globals } from 'webgpu';
import { flatGraphs, materials, map } from './graphs.mjs';

const SIDE = 64;
const ATTRIBUTES = ['position', 'normal', 'uv', 'tangent', 'color'];

const save = (name, data) => writeFileSync(path.join(process.argv[2], name), data);

// Dawn refuses older releases of lavapipe, and takes any GLES 3.1.
process.env.EGL_PLATFORM ??= 'surfaceless';
const gpu = create(['backend=opengles']);

async function openRenderer() {
  const adapter = await gpu.requestAdapter({ featureLevel: 'compatibility' });
  if (!adapter) process.exit(3);
  Object.assign(globalThis, globals, { navigator: { gpu }, self: { requestAnimationFrame() {} } });
  const canvas = { width: SIDE, height: SIDE, style: {}, addEventListener() {} };
  const renderer = new THREE.WebGPURenderer({ canvas, device: await adapter.requestDevice() });
  await renderer.init();
  renderer.setClearColor(0, 0);
  renderer.setRenderTarget(new THREE.RenderTarget(SIDE, SIDE));
  return renderer;
}

/** Gives the geometry every attribute, and saves them interleaved. */
function complete(name, indexed) {
  indexed.computeTangents();
  const geometry = indexed.toNonIndexed();
  const { position } = geometry.attributes;
  const vertices = Array.from({ length: position.count }, (_, i) => i);
  const at = ({ array, itemSize }, i) => [...array.subarray(i * itemSize, (i + 1) * itemSize)];
  const colors = vertices.flatMap((i) => [...at(position, i).map((x) => x * 0.4 + 0.5), 1]);
  geometry.setAttribute('color', new THREE.Float32BufferAttribute(colors, 4));
  const values = vertices.flatMap((i) => ATTRIBUTES.flatMap((a) => at(geometry.attributes[a], i)));
  save(`${name}.vertices`, new Float32Array(values));
  return geometry;
}

function saveUniforms(mesh, camera) {
  const values = {
    modelMatrix: mesh.matrixWorld,
    viewMatrix: camera.matrixWorldInverse,
    projectionMatrix: camera.projectionMatrix,
    modelViewMatrix: camera.matrixWorldInverse.clone().multiply(mesh.matrixWorld),
    cameraPosition: camera.position,
  };
  values.normalMatrix = new THREE.Matrix3().getNormalMatrix(values.modelViewMatrix);
  save('uniforms.json', JSON.stringify(values, (_, value) => value.toArray?.() ?? value));
}

// three.js logs a faulty graph and draws another in its place.
console.error = (...message) => {
  process.stderr.write(`${message.join(' ')}\n`);
  process.exit(1);
};

const renderer = await openRenderer();
const camera = new THREE.PerspectiveCamera(40, 1, 0.5, 20);
camera.position.set(1, 1.5, 3);
camera.lookAt(0, 0, 0);

async function draw(name, mesh, lights = []) {
  const scene = new THREE.Scene();
  scene.add(mesh, ...lights);
  mesh.frustumCulled = false;
  mesh.material.blending = THREE.NoBlending;
  renderer.render(scene, camera);
  const target = renderer.getRenderTarget();
  save(`${name}.rgba`, await renderer.readRenderTargetPixelsAsync(target, 0, 0, SIDE, SIDE));
}

const plane = complete('plane', new THREE.PlaneGeometry(2, 2));
for (const [name, graph] of Object.entries(flatGraphs)) {
  const nodes = { vertexNode: vec4(positionGeometry.xy, 0.5, 1), fragmentNode: graph() };
  await draw(name, new THREE.Mesh(plane, Object.assign(new THREE.NodeMaterial(), nodes)));
}

const ball = complete('sphere', new THREE.SphereGeometry(1, 24, 16));
const sphere = new THREE.Mesh();
sphere.position.set(0.1, -0.05, 0);
sphere.rotation.set(0.3, 0.5, 0.1);
sphere.scale.set(1, 0.8, 0.9);
for (const [name, make] of Object.entries(materials)) {
  const { material, lights, without } = make();
  sphere.geometry = ball.clone().deleteAttribute(without);
  sphere.material = material;
  await draw(name, sphere, lights);
}

saveUniforms(sphere, camera);
save('texture.rgba', map.image.data);
// Dawn keeps the event loop alive for as long as `gpu` exists.
process.exit(0);
