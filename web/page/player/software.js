/**
 * Whether a device of this name is a driver that runs on the CPU.
 * @param {string} name
 */
export function isSoftware(name) {
  return /swiftshader|llvmpipe|lavapipe|softpipe|basic render|\bwarp\b/i.test(name);
}
