void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec4 ink = texture(iChannel0, fragCoord / iResolution.xy);
  vec3 paper = vec3(0.01, 0.015, 0.04) / (1.0 + length(centred(fragCoord)));
  vec3 light = paper + ink.rgb * ink.rgb + 0.5 * ink.a * ink.a;
  fragColor = vec4(sqrt(1.0 - exp(-2.0 * light)), 1);
}
