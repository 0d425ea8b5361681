#version 300 es
// Nothing to gain: done for each vertex, this would lose its highlight.
precision highp float;
uniform vec3 lightDirection;
in vec3 vNormal;
out vec4 color;

void main() {
  vec3 normal = normalize(vNormal);
  float diffuse = max(dot(normal, lightDirection), 0.0);
  color = vec4(diffuse + pow(max(reflect(-lightDirection, normal).z, 0.0), 32.0));
}
