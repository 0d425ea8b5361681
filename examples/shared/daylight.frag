#version 300 es
precision highp float;

uniform vec3 cameraPosition;
uniform vec3 sun;
uniform vec3 horizon;
uniform vec3 zenith;
uniform float haze;

in vec3 position;
in vec3 normal;
in vec4 surface;  // Albedo and gloss.

out vec4 color;

void main() {
  vec3 toEye = normalize(cameraPosition - position);
  vec3 toSun = normalize(sun);
  vec3 n = normalize(gl_FrontFacing ? normal : -normal);
  vec3 ambient = mix(vec3(0.22, 0.17, 0.12), zenith * 0.6 + 0.15, 0.5 + 0.5 * n.y);
  vec3 sunlight = vec3(1.15, 0.98, 0.75) * max(dot(n, toSun), 0.0);
  float highlight = 2.0 * pow(max(dot(n, normalize(toSun + toEye)), 0.0), 70.0);
  float fresnel = 0.1 + 0.9 * pow(1.0 - max(dot(n, toEye), 0.0), 3.0);
  vec3 lit = surface.rgb * (ambient + sunlight) + surface.a * (highlight * sunlight + fresnel * horizon);
  float fog = 1.0 - exp(-pow(haze * distance(cameraPosition, position), 2.0));
  color = vec4(sqrt(mix(lit, horizon, fog)), 1.0);
}
