#version 300 es
// A waving robot. Each instance is a rounded limb of 32 by 16 cells, and has a mirrored twin.
#include <shapes>

uniform mat4 viewProjectionMatrix;

out vec3 position;
out vec3 normal;
out vec4 surface;

const int FLOOR = 24;
const vec4 SHELL = vec4(0.8, 0.78, 0.72, 0.4);
const vec4 PAINT = vec4(0.85, 0.25, 0.04, 0.4);
const vec4 JOINT = vec4(0.03, 0.035, 0.045, 0.6);

// A ball at each end, with its radius in w.
struct Limb {
  vec4 from;
  vec4 to;
  vec4 surface;
};

Limb limbOf(int number, float side) {
  vec4 shoulder = vec4(0.3, 1.27, 0, 0.085);
  vec4 elbow = side > 0.0 ? vec4(0.55, 1.27, 0.05, 0.055) : vec4(0.47, 1.02, -0.03, 0.055);
  vec4 hand = side > 0.0 ? vec4(0.68, 1.58, 0.12, 0.085) : vec4(0.42, 0.76, 0.14, 0.085);
  vec4 knee = vec4(0.17, 0.45, 0.04, 0.07);
  switch (number) {
    case 0: return Limb(vec4(-0.07, 1.66, 0, 0.2), vec4(0.07, 1.66, 0, 0.2), SHELL);
    case 1: return Limb(vec4(0.09, 1.65, 0.17, 0.04), vec4(0.09, 1.7, 0.165, 0.04), JOINT);
    case 2: return Limb(vec4(0.2, 1.66, 0, 0.09), vec4(0.23, 1.66, 0, 0.08), PAINT);
    case 3: return Limb(vec4(0.15, 1.8, 0, 0.008), vec4(0.22, 1.98, 0, 0.018), JOINT);
    case 4: return Limb(vec4(0, 0.95, 0, 0.19), vec4(0, 1.2, 0, 0.26), PAINT);
    case 5: return Limb(vec4(0.2, 1.29, 0, 0.11), vec4(0.28, 1.28, 0, 0.11), SHELL);
    case 6: return Limb(shoulder * vec4(1, 1, 1, 0.6), elbow, JOINT);
    case 7: return Limb(mix(elbow, hand, 0.2), hand, SHELL);
    case 8: return Limb(vec4(0.12, 0.78, 0, 0.11), knee, SHELL);
    case 9: return Limb(knee + vec4(0, -0.04, 0.02, 0.005), knee + vec4(0, -0.02, 0.02, 0.005), JOINT);
    case 10: return Limb(knee - vec4(0, 0.1, 0, 0), vec4(0.19, 0.14, 0, 0.095), SHELL);
    default: return Limb(vec4(0.19, 0.08, -0.02, 0.09), vec4(0.22, 0.07, 0.17, 0.075), PAINT);
  }
}

void main() {
  float side = gl_InstanceID % 2 == 0 ? 1.0 : -1.0;
  Limb limb = limbOf(gl_InstanceID / 2, side);
  vec2 uv = gridCorner(gl_VertexID, ivec2(32, 16));
  vec4 end = (uv.y < 0.5 ? limb.from : limb.to) * vec4(side, 1, 1, 1);
  vec3 axis = normalize((limb.to.xyz - limb.from.xyz) * vec3(side, 1, 1) + vec3(0, 1e-4, 0));
  vec3 across = normalize(cross(axis, vec3(0.01, 0.1, 1)));
  normal = mat3(across, axis, cross(across, axis)) * onSphere(uv);
  position = end.xyz + end.w * normal;
  surface = limb.surface;
  if (gl_InstanceID == FLOOR) {
    position = vec3(uv.x - 0.5, 0, 0.5 - uv.y) * 100.0;
    normal = vec3(0, 1, 0);
    surface = vec4(0.12, 0.14, 0.18, 0);
  }
  gl_Position = viewProjectionMatrix * vec4(position, 1);
}
