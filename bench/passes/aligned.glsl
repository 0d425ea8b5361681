// Three reads, each of the texel under the pixel.
void mainImage(out vec4 color, in vec2 pixel) {
  vec2 uv = pixel / iResolution.xy;
  color = (texture(iChannel0, uv) + texture(iChannel1, uv) + texture(iChannel2, uv)) / 3.0;
}
