// The recorder, which Matiz joins with the modules that it imports into one plain script.

import { findHost } from './host.js';
import { Session } from './session.js';
import { WebGpuRecorder } from './webgpu/recorder.js';

if (!('matizCapture' in globalThis)) {
  const session = new Session(findHost(), (owner) => new WebGpuRecorder(owner));
  Object.assign(globalThis, { matizCapture: () => session.ask() });
}
