// Times three.js's NodeBuilder.build() on the graph of main.cpp, and prints the milliseconds of
// CPU time that one warm build takes.
//
//   node three.mjs NODES wgsl|glsl
import process from 'node:process';
import * as THREE from 'three/webgpu';
import { uv, vec4 } from 'three/tsl';

const WARM_UP_MS = 2000;
const MEASURED_MS = 2000;
const LEAST_BUILDS = 5;
const NODES_PER_TERM = 10;

function sumOfWaves(nodes) {
  const { x, y } = uv();
  let terms = [];
  for (let i = 0; i < nodes / NODES_PER_TERM; ++i) {
    const wave = x.mul(i + 0.5).add(y).sin();
    terms.push(wave.mul(wave).sub(0.25).abs().mul(y));
  }
  while (terms.length > 1) {
    terms = terms.flatMap((term, i, all) => (i % 2 ? [] : [all[i + 1]?.add(term) ?? term]));
  }
  return vec4(terms[0]);
}

/** A renderer with no device, which is enough to build shaders. */
function textRenderer(forceWebGL) {
  const canvas = { width: 1, height: 1, style: {}, addEventListener() {} };
  const renderer = new THREE.WebGPURenderer({ canvas, forceWebGL });
  renderer.hasFeature = renderer.hasCompatibility = () => false;
  renderer.backend.capabilities = { getUniformBufferLimit: () => 65536 };
  renderer.backend.extensions = { has: () => false };
  return renderer;
}

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const nodes = Number(process.argv[2]);
const renderer = textRenderer(process.argv[3] === 'glsl');
const geometry = new THREE.PlaneGeometry();

function timeBuild() {
  const material = new THREE.NodeMaterial();
  material.fragmentNode = sumOfWaves(nodes);
  const builder = renderer.backend.createNodeBuilder(new THREE.Mesh(geometry, material), renderer);
  builder.scene = new THREE.Scene();
  builder.camera = new THREE.PerspectiveCamera();
  const start = cpuMs();
  builder.build();
  const ms = cpuMs() - start;
  if (builder.fragmentShader.split('sin(').length - 1 !== nodes / NODES_PER_TERM) {
    throw new Error('the shader does not have one sine for each term');
  }
  return ms;
}

function timeBuilds(budgetMs) {
  const times = [];
  const end = cpuMs() + budgetMs;
  while (times.length < LEAST_BUILDS || cpuMs() < end) times.push(timeBuild());
  return times.sort((a, b) => a - b);
}

timeBuilds(WARM_UP_MS);
const times = timeBuilds(MEASURED_MS);
console.log(times[times.length >> 1]);
