// Pens leave ink, which drifts and fades. Alpha is how much of it is still wet.

float distanceToStroke(vec2 p, vec2 from, vec2 to) {
  vec2 along = to - from;
  return distance(p, from + along * clamp(dot(p - from, along) / dot(along, along), 0.0, 1.0));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 p = centred(fragCoord);
  vec2 drift = 0.5 * p + 0.6 * sin(7.0 * p.yx + vec2(0, 2)) + 0.3 * sin(19.0 * p.yx);
  vec4 ink = texture(iChannel0, (fragCoord - 0.005 * iResolution.y * drift) / iResolution.xy);
  ink *= iFrame == 0 ? vec4(0) : vec4(0.95, 0.95, 0.95, 0.6);
  for (int pen = 0; pen < PENS; ++pen) {
    float away = distanceToStroke(p, penAt(pen, iTime - iTimeDelta), penAt(pen, iTime));
    ink += vec4(rainbow(float(pen) / float(PENS)), 1) * (exp(-6000.0 * away * away) + 0.06 * exp(-16.0 * away));
  }
  fragColor = ink;
}
