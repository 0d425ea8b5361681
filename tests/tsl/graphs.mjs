// The graphs of graphs.cpp and materials.cpp, in TSL, under the same names.
import * as THREE from 'three/webgpu';
import * as TSL from 'three/tsl';

const { Fn, If, Switch, Loop, Break, Continue, Discard, select, uniform, texture } = TSL;
const { float, int, uint, vec2, vec3, vec4, ivec2, uvec2, mat2, mat3, mat4, array, struct } = TSL;

const texels = Uint8Array.from({ length: 8 * 8 * 4 }, (_, i) => (i * i * 7 + i * 29) % 256);
export const map = new THREE.DataTexture(texels, 8, 8);
map.magFilter = map.minFilter = THREE.LinearFilter;
map.wrapS = map.wrapT = THREE.RepeatWrapping;
map.needsUpdate = true;

const p = TSL.uv();
const { x, y } = p;
const centred = p.mul(2).sub(1);
const cell = ivec2(p.mul(16));
const rgb = (...parts) => vec4(...parts, 1);
const unit = (value) => value.mul(0.5).add(0.5);

/** Fragment colours on a plane that fills the picture. */
export const flatGraphs = {
  arithmetic: () => rgb(x.add(y).div(2), x.sub(y).mul(3), x.negate().add(1)),
  widening: () => rgb(vec3(0.2, 0.5, 0.9).mul(x).add(y.div(4))),
  floatRemainder: () => rgb(centred.mod(0.3).mul(3), centred.x.mod(-0.4).negate()),
  integers: () => {
    const n = cell.x.sub(8);
    return rgb(unit(vec3(float(n.div(3)), float(n.mod(3)), float(n.mul(cell.y))).div(vec3(3, 3, 99))));
  },
  comparisons: () =>
    vec4(
      float(x.lessThan(y.mul(0.8))),
      float(cell.x.greaterThanEqual(cell.y.mul(2))),
      float(cell.x.equal(3)).add(float(cell.y.lessThanEqual(4))).div(2),
      float(cell.y.notEqual(9)),
    ),
  logic: () => {
    const [a, b] = [x.greaterThan(0.3), y.greaterThan(0.6)];
    return rgb(float(a.and(b)), float(a.or(b).not()), float(a.xor(b)));
  },
  allAndAny: () => {
    const inside = p.lessThan(vec2(0.4, 0.7));
    return rgb(float(inside.all()), float(inside.any()), x);
  },
  bits: () => {
    const [a, b] = [cell.x, cell.y];
    const shifted = a.shiftLeft(2).bitOr(b.shiftRight(1));
    return rgb(vec3(float(a.bitXor(b)), float(a.bitNot().bitAnd(b)), float(shifted).div(4)).div(16));
  },
  bitCounts: () => {
    const n = uint(cell.x.mul(16).add(cell.y).add(1));
    const leading = float(TSL.countLeadingZeros(n)).sub(23);
    return rgb(vec3(float(TSL.countOneBits(n)), float(TSL.countTrailingZeros(n)), leading).div(8));
  },
  packing: () => {
    const bits = TSL.floatBitsToUint(float(cell.x).add(16)).shiftRight(uint(19)).bitAnd(uint(15));
    return rgb(TSL.unpackUnorm2x16(TSL.packUnorm2x16(p)).yx, float(bits).div(16));
  },
  trigonometry: () => rgb(unit(x.mul(9).sin()), unit(y.mul(7).cos()), x.mul(y).tan()),
  inverseTrigonometry: () =>
    vec4(x.asin().div(2), y.acos().div(2), unit(TSL.atan(centred.y, centred.x).div(TSL.PI)), x.atan()),
  angles: () => rgb(x.mul(60).radians(), y.degrees().div(60), 0.5),
  exponentials: () => vec4(x.exp().div(3), y.exp2().div(2), x.add(1).log(), y.add(1).log2()),
  powers: () => vec4(x.pow(y.mul(3)), y.sqrt(), x.add(1).inverseSqrt(), unit(centred.x.cbrt())),
  conveniences: () =>
    vec4(x.oneMinus().pow2(), y.add(1).reciprocal().pow3(), centred.lengthSq().saturate().pow4(), x.difference(y)),
  rounding: () => {
    const t = centred.x.mul(4);
    return unit(vec4(t.floor(), t.ceil(), t.round(), t.trunc()).div(4));
  },
  signs: () => rgb(centred.x.abs(), unit(centred.y.sign()), centred.x.mul(3).fract()),
  limits: () => vec4(x.min(y), x.max(0.4), y.clamp(0.2, 0.7), centred.x.mul(2).clamp()),
  mixOrder: () => rgb(x.mix(0.2, y), TSL.mix(p, vec2(0.9, 0.1), y)),
  stepOrder: () => rgb(x.step(y.mul(0.8)), TSL.step(0.3, p)),
  smoothstepOrder: () => rgb(x.smoothstep(0.2, 0.8), TSL.smoothstep(0.1, 0.6, p)),
  remapping: () => rgb(x.remap(0.2, 0.6, 0.1, 0.5), y.remapClamp(0.2, 0.6, 0.3, 0.8), x.remap(0, 2)),
  geometry: () => {
    const v = vec3(centred, 0.5);
    return vec4(v.length().div(2), p.distance(vec2(0.2, 0.7)), v.dot(vec3(0.3, 0.2, 0.9)), 1);
  },
  crossProduct: () => rgb(unit(vec3(centred, 0.5).cross(vec3(0.2, 0.9, -0.4)).normalize())),
  optics: () => {
    const [ray, normal] = [vec3(centred, -1).normalize(), vec3(0.6, 0, 0.8)];
    return unit(vec4(ray.reflect(normal).x, ray.refract(normal, 0.7).xy, 1));
  },
  derivatives: () => {
    const t = x.add(y.mul(2)).mul(10);
    return rgb(unit(t.dFdx()).mul(x), unit(t.dFdy()), t.fwidth());
  },
  conversions: () => {
    const truncated = float(int(centred.x.mul(4)));
    return rgb(unit(truncated.div(4)), vec2(uvec2(p.mul(5))).div(5).mul(cell.y.toBool().toFloat()));
  },
  constructors: () => vec4(vec2(x), vec2(vec3(y, 0.25, x))).mul(vec4(vec3(0.9), 1)),
  swizzles: () => {
    const v = vec4(p, x.mul(y), 0.75);
    return vec4(v.zx, v.bgr.y, v.wzyx.x).add(v.yyxx.mul(0.1));
  },
  matrices: () => {
    const m = mat3(vec3(0.5, 0.1, 0), vec3(0.2, 0.6, 0.1), vec3(0, 0.3, x));
    return rgb(m.mul(m.transpose()).mul(vec3(p, 1)).add(vec3(p, 1).mul(m)).div(2));
  },
  matricesOfNumbers: () => {
    const m = mat3(0.5, 0.4, 0, 0.1, 0.6, 0.2, 0.3, 0, 0.7);
    return rgb(m.mul(vec3(p, 0.5)));
  },
  smallMatrices: () => {
    const m = mat2(vec2(x.add(1), 0.3), vec2(y, 2));
    return rgb(unit(m.mul(vec2(0.3, -0.4))), x);
  },
  directions: () => {
    const m = mat4(vec4(0, 1, 0, 0), vec4(-1, 0, 0, 0), vec4(0, 0, 2, 0), vec4(5, 6, 7, 1));
    const v = vec3(centred, 0.5);
    return unit(vec4(m.transformDirection(v).xy, v.transformDirection(m).xy));
  },
  selects: () => rgb(select(x.lessThan(y.mul(0.8)), vec2(y, 0.2), p), y.greaterThan(0.5).select(0.9, x)),
  inlineFunction: () => {
    const ring = Fn(([at, radius]) => at.length().sub(radius).abs().mul(4));
    return rgb(ring(centred, 0.5), ring(p, 0.8), 0);
  },
  functionWithLayout: () => {
    const wave = Fn(([t, rate]) => unit(t.mul(rate).sin()), { t: 'float', rate: 'float', return: 'float' });
    return rgb(wave(x, 5), wave(y, 11), wave(wave(x, 3), 7));
  },
  ifChain: Fn(() => {
    const color = vec3(0).toVar();
    If(x.lessThan(0.3), () => {
      color.assign(vec3(1, y, 0));
    })
      .ElseIf(y.lessThan(0.5), () => {
        color.assign(vec3(0, x, 1));
      })
      .Else(() => {
        color.assign(vec3(p, 0.5));
      });
    return rgb(color);
  }),
  switchCases: Fn(() => {
    const color = vec3(0).toVar();
    Switch(cell.x.div(3))
      .Case(0, () => {
        color.assign(vec3(1, y, 0));
      })
      .Case(2, 3, () => {
        color.assign(vec3(0, x, 1));
      })
      .Default(() => {
        color.assign(vec3(y));
      });
    return rgb(color);
  }),
  countedLoop: Fn(() => {
    const sum = float(0).toVar();
    Loop(5, ({ i }) => {
      sum.addAssign(x.mul(float(i)).add(y).mul(3).sin());
    });
    return rgb(unit(sum.div(5)), p);
  }),
  nestedLoops: Fn(() => {
    const count = float(0).toVar();
    Loop({ start: int(2), end: cell.x }, ({ i }) => {
      Loop({ start: i, end: cell.y, name: 'j' }, () => {
        count.addAssign(1);
      });
    });
    return rgb(count.div(90), count.div(8).fract(), 0);
  }),
  breakAndContinue: Fn(() => {
    const sum = int(0).toVar();
    Loop(16, ({ i }) => {
      If(i.equal(cell.y), () => {
        Continue();
      });
      If(i.greaterThan(cell.x), () => {
        Break();
      });
      sum.addAssign(i);
    });
    return rgb(float(sum).div(120), float(sum.mod(5)).div(4), 0);
  }),
  discard: Fn(() => {
    Discard(centred.length().greaterThan(0.9));
    If(x.greaterThan(0.7), () => {
      Discard();
    });
    return rgb(p, 1);
  }),
  variables: Fn(() => {
    const v = vec3(p, 0.5).toVar();
    const before = v.x.toVar();
    v.mulAssign(0.8);
    v.x.assign(v.y.oneMinus());
    v.yz.subAssign(vec2(0.1, before.div(3)));
    v.divAssign(1.1);
    return vec4(v, before);
  }),
  structs: Fn(() => {
    const Hit = struct({ tint: 'vec3', depth: 'float' }, 'Hit');
    const hit = Hit(vec3(p, 0.3), x.mul(y)).toVar();
    hit.get('depth').addAssign(0.25);
    return rgb(hit.get('tint').mul(hit.get('depth')));
  }),
  arrays: Fn(() => {
    const colors = array([vec3(1, 0, 0), vec3(0, 1, 0), vec3(p, 1), vec3(0.5)]).toVar();
    colors.element(cell.y.div(4)).mulAssign(0.5);
    return rgb(colors.element(cell.x.div(4)));
  }),
  uniforms: () => {
    const tint = uniform(new THREE.Vector3(0.9, 0.5, 0.2));
    return rgb(tint.mul(x.mul(uniform(7)).fract()).add(float(cell.y.mod(uniform(3, 'int'))).div(8)));
  },
  // A square that is worked out at the corners and interpolated differs from one at each pixel.
  varyings: () => rgb(TSL.varying(x.mul(x)), x.mul(x), p.mul(p).toVarying().y),
  screen: () => rgb(TSL.screenUV, TSL.screenCoordinate.y.div(TSL.screenSize.x).mul(4).fract()),
  textureSample: () => texture(map, p.mul(1.5)),
  textureLoad: () => TSL.textureLoad(map, cell.div(2)).mul(float(TSL.textureSize(texture(map), 0).x).div(10)),
  colorSpaces: () => rgb(TSL.sRGBTransferOETF(vec3(p.pow2(), 0)).xy, TSL.sRGBTransferEOTF(vec3(x)).x),
  toneMapping: () => {
    const [color, exposure] = [vec3(p.mul(3), 0.4), float(1.2)];
    const left = select(y.lessThan(0.5), TSL.linearToneMapping(color, exposure), TSL.reinhardToneMapping(color, exposure));
    return rgb(select(cell.x.mod(2).equal(0), left, TSL.neutralToneMapping(color, exposure)));
  },
  filmicToneMapping: () => rgb(TSL.acesFilmicToneMapping(vec3(p.mul(3), 0.4), float(1.2))),
};

const shown = (fragmentNode) => ({ material: Object.assign(new THREE.NodeMaterial(), { fragmentNode }) });

/** three.js adds multiple scattering to glTF's model. This is glTF's, from three.js's own terms. */
class GltfLighting extends THREE.PhysicalLightingModel {
  constructor(roughness) {
    super();
    this.roughness = float(roughness);
  }

  direct({ lightDirection, lightColor, reflectedLight }) {
    const { normalView, positionViewDirection, diffuseColor, metalness } = TSL;
    const half = lightDirection.add(positionViewDirection).normalize();
    const [dotNL, dotNV, dotNH] = [lightDirection, positionViewDirection, half].map((v) => normalView.dot(v).clamp());
    const alpha = this.roughness.pow2();
    const specular = TSL.D_GGX({ alpha, dotNH }).mul(TSL.V_GGX_SmithCorrelated({ alpha, dotNL, dotNV }));
    const grazing = positionViewDirection.dot(half).clamp().oneMinus().pow(5);
    const dielectric = TSL.mix(diffuseColor.rgb.div(Math.PI), vec3(specular), TSL.mix(0.04, 1, grazing));
    const metal = TSL.mix(diffuseColor.rgb, vec3(1), grazing).mul(specular);
    reflectedLight.directSpecular.addAssign(TSL.mix(dielectric, metal, metalness).mul(lightColor).mul(dotNL));
  }
}

function gltfMaterial(settings) {
  const material = new THREE.MeshStandardNodeMaterial({ colorNode: vec3(0.8, 0.4, 0.2), ...settings });
  material.setupLightingModel = () => new GltfLighting(settings.roughness);
  return material;
}

function placed(light, ...position) {
  light.position.set(...position);
  return light;
}

const tinted = (...channels) => new THREE.Color(...channels);
const sun = () => placed(new THREE.DirectionalLight(tinted(1, 0.9, 0.8), 2.5), -1, 2, 2);

/** Materials and their lights, on a sphere seen in perspective. */
export const materials = {
  positions: () => shown(unit(vec4(TSL.positionLocal.x, TSL.positionWorld.yz, TSL.positionView.x))),
  viewDirection: () => shown(rgb(unit(TSL.positionViewDirection.mul(vec3(3, 3, 0.5))))),
  normals: () => shown(unit(vec4(TSL.normalLocal.x, TSL.normalView.y, TSL.normalWorld.xz))),
  flatNormals: () => shown(rgb(unit(TSL.normalFlat))),
  tangents: () => shown(unit(vec4(TSL.tangentLocal.x, TSL.tangentView.y, TSL.tangentWorld.z, TSL.bitangentView.x))),
  cameraAndModel: () => {
    const toCamera = TSL.cameraPosition.sub(TSL.positionWorld).length();
    return shown(rgb(toCamera.sub(2.4), TSL.positionWorld.sub(TSL.modelPosition).xy.abs()));
  },
  unlit: () => ({
    material: new THREE.MeshBasicNodeMaterial({
      colorNode: TSL.vertexColor().rgb,
      opacityNode: x.mul(6).fract(),
      alphaTestNode: float(0.3),
    }),
  }),
  displaced: () => ({
    material: new THREE.MeshBasicNodeMaterial({
      colorNode: unit(TSL.normalLocal),
      positionNode: TSL.positionLocal.add(TSL.normalLocal.mul(TSL.positionLocal.y.mul(6).sin().mul(0.15))),
    }),
  }),
  ambientLights: () => ({
    material: new THREE.MeshStandardNodeMaterial({
      colorNode: texture(map, p).rgb,
      aoNode: y,
      emissiveNode: vec3(0, 0, 0.2),
    }),
    lights: [
      new THREE.AmbientLight(tinted(1, 0.5, 0.5), 0.8),
      new THREE.HemisphereLight(tinted(0.6, 0.8, 1), tinted(0.3, 0.2, 0), 3),
    ],
  }),
  directionalLight: () => ({ material: gltfMaterial({ roughness: 0.4 }), lights: [sun()] }),
  pointLight: () => ({
    material: gltfMaterial({ roughness: 0.5, metalness: 1 }),
    lights: [placed(new THREE.PointLight(tinted(1, 1, 1), 6, 4), 1.5, 1, 2)],
  }),
  spotLight: () => ({
    material: gltfMaterial({ roughness: 0.7, metalness: 0.3 }),
    lights: [placed(new THREE.SpotLight(tinted(1, 1, 1), 20, 0, 0.3, 0.5), 0, 2, 3)],
  }),
  normalMapped: () => {
    const normalNode = TSL.normalMap(vec3(texture(map, p).xy, 1), vec2(0.8));
    return { material: gltfMaterial({ roughness: 0.6, normalNode }), lights: [sun()] };
  },
  normalMappedWithoutTangents: () => ({ ...materials.normalMapped(), without: 'tangent' }),
};
