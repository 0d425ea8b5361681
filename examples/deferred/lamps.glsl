const int LAMPS = 8;

vec3 lampPosition(int lamp) {
  float angle = 6.2831853 * (float(lamp) + 0.3) / float(LAMPS);
  return vec3(5.0 * cos(angle), 1.45, 5.0 * sin(angle));
}

vec3 lampColor(int lamp) {
  return lamp % 2 == 0 ? vec3(1.0, 0.42, 0.12) : vec3(0.15, 0.6, 1.0);
}
