/** The device or its API cannot do something that the frame asks for. The device stays usable. */
export class Refusal extends Error {}

/** The browser took the device away, as it does when work takes too long or memory runs out. */
export class DeviceLost extends Error {
  constructor() {
    super('The browser took the GPU away: the work may have been too long or too large for it.');
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
