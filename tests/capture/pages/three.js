// three.html?bloom has a shadow, bloom and one heavy material; three.html?crowd has most else that a frame can.
import { bloom } from 'three/addons/tsl/display/BloomNode.js';
import * as tsl from 'three/tsl';
import * as THREE from 'three/webgpu';

const query = new URLSearchParams(location.search);
const renderer = new THREE.WebGPURenderer({ antialias: query.has('crowd') });
renderer.setSize(innerWidth, innerHeight);
renderer.shadowMap.enabled = true;
renderer.toneMapping = THREE.ACESFilmicToneMapping;
document.body.append(renderer.domElement);
await renderer.init();

const scene = new THREE.Scene();
scene.background = new THREE.Color(0x182030);
scene.add(new THREE.HemisphereLight(0xaaccff, 0x443322, 0.8));
const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight, 0.1, 50);
camera.position.set(0, 2.6, 5.5);
camera.lookAt(0, 0.7, 0);

function add(mesh, x, y, z) {
  mesh.position.set(x, y, z);
  mesh.castShadow = mesh.receiveShadow = true;
  scene.add(mesh);
  return mesh;
}

function addFloor() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 64 });
  const pen = canvas.getContext('2d');
  const gradient = pen.createRadialGradient(24, 20, 4, 32, 32, 40);
  gradient.addColorStop(0, '#dcb');
  gradient.addColorStop(1, '#776');
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, 64, 64);
  const map = new THREE.CanvasTexture(canvas);
  map.colorSpace = THREE.SRGBColorSpace;
  map.wrapS = map.wrapT = THREE.MirroredRepeatWrapping;
  map.repeat.set(6, 6);
  const material = new THREE.MeshStandardNodeMaterial({ name: 'floor', map });
  add(new THREE.Mesh(new THREE.PlaneGeometry(12, 12).rotateX(-Math.PI / 2), material), 0, 0, 0);
}

function bloomScene() {
  const sun = new THREE.DirectionalLight(0xffeedd, 2.5);
  sun.position.set(3, 6, 2);
  sun.castShadow = true;
  scene.add(sun);

  const marble = new THREE.MeshStandardNodeMaterial({ name: 'heavyMarble', roughness: 0.4 });
  marble.colorNode = tsl.Fn(() => {
    const sum = tsl.float(0).toVar();
    const rounds = Number(query.get('rounds') ?? 40);
    tsl.Loop(rounds, ({ i }) => {
      sum.addAssign(tsl.mx_noise_float(tsl.positionLocal.mul(2).add(tsl.float(i).mul(0.5 / rounds))).div(rounds));
    });
    return tsl.mix(tsl.color(0x2050c0), tsl.color(0xf0e0c0), sum.mul(1.5).add(0.5).clamp());
  })();
  add(new THREE.Mesh(new THREE.SphereGeometry(1.1, 48, 32), marble), 0, 1.1, 0.5);

  const lamp = new THREE.MeshBasicNodeMaterial({ name: 'lamp' });
  lamp.colorNode = tsl.vec3(6, 3, 1).mul(tsl.sin(tsl.time).mul(0.1).add(1));
  add(new THREE.Mesh(new THREE.SphereGeometry(0.25, 16, 12), lamp), -2, 1.4, 0);
  const clay = new THREE.MeshStandardNodeMaterial({ name: 'clay', color: 0xc05030 });
  const knot = add(new THREE.Mesh(new THREE.TorusKnotGeometry(0.45, 0.16), clay), 2.2, 0.8, 0);

  const color = tsl.pass(scene, camera).getTextureNode();
  const pipeline = new THREE.RenderPipeline(renderer, color.add(bloom(color, 0.4, 0.2, 1)));
  return (seconds) => {
    knot.rotation.y = seconds;
    pipeline.render();
  };
}

function addTentacle() {
  const geometry = new THREE.CylinderGeometry(0.15, 0.3, 2, 12, 8).translate(0, 1, 0);
  const heights = Array.from({ length: geometry.attributes.position.count }, (_, i) => {
    return geometry.attributes.position.getY(i) / 2;
  });
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(heights.flatMap(() => [0, 1, 0, 0]), 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(heights.flatMap((h) => [1 - h, h, 0, 0]), 4));
  const bones = [new THREE.Bone(), new THREE.Bone()];
  bones[0].add(bones[1]);
  bones[1].position.y = 1;
  const mesh = new THREE.SkinnedMesh(geometry, new THREE.MeshPhongNodeMaterial({ name: 'skin', color: 0x40b060 }));
  mesh.add(bones[0]).bind(new THREE.Skeleton(bones));
  add(mesh, -1.6, 0, 0);
  return bones[1];
}

function addSparks() {
  const count = 256;
  const places = tsl.instancedArray(count, 'vec3');
  const place = places.element(tsl.instanceIndex);
  const random = (seed) => tsl.hash(tsl.instanceIndex.add(seed * count));
  renderer.compute(tsl.Fn(() => place.assign(tsl.vec3(random(0).add(1), random(1).mul(2), random(2))))().compute(count));
  const material = new THREE.SpriteNodeMaterial({ name: 'sparks', color: 0x804010, blending: THREE.AdditiveBlending });
  material.positionNode = places.toAttribute();
  material.scaleNode = tsl.float(0.08);
  scene.add(Object.assign(new THREE.Sprite(material), { count, frustumCulled: false }));
  return tsl.Fn(() => place.y.assign(place.y.add(0.13).mod(2)))().compute(count).setName('rise');
}

function crowdScene() {
  const bulb = new THREE.PointLight(0xffffff, 40);
  bulb.position.set(0, 2.8, 1.2);
  bulb.castShadow = true;
  bulb.shadow.mapSize.set(128, 128);
  scene.add(bulb);

  const crate = new THREE.MeshStandardNodeMaterial({ name: 'crates' });
  const crates = add(new THREE.InstancedMesh(new THREE.BoxGeometry(0.4, 0.4, 0.4), crate, 9), 0, 0.2, -1);
  for (let i = 0; i < crates.count; i++) {
    crates.setMatrixAt(i, new THREE.Matrix4().makeRotationY(i).setPosition(0.7 * (i - 4), 0, 0));
    crates.setColorAt(i, new THREE.Color().setHSL(i / 9, 0.7, 0.5));
  }
  const veil = new THREE.MeshStandardNodeMaterial({ name: 'veil', color: 0x60a0ff, transparent: true, opacity: 0.5 });
  add(new THREE.Mesh(new THREE.SphereGeometry(0.6, 24, 16), veil), -0.5, 0.6, 1.2);
  // Transmission copies the picture so far, and makes its mip levels, in the middle of the frame.
  const glass = new THREE.MeshPhysicalNodeMaterial({ name: 'glass', transmission: 1, roughness: 0.3, thickness: 0.5 });
  add(new THREE.Mesh(new THREE.SphereGeometry(0.4, 24, 16), glass), 0.7, 0.4, 1.8);

  const bone = addTentacle();
  const rise = addSparks();
  return (seconds) => {
    bone.rotation.z = 0.7 + 0.3 * Math.sin(seconds);
    renderer.compute(rise);
    renderer.render(scene, camera);
  };
}

addFloor();
const draw = query.has('crowd') ? crowdScene() : bloomScene();
renderer.setAnimationLoop((ms) => draw(ms / 1000));
