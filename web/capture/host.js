// Who asked for the capture: `matiz capture`, which hears from the page through a function that it put there, or a
// <script> tag, in which case the file is downloaded.

/**
 * With `frame`, `after` or both, the first frame that is so late. Otherwise one at the user's key if `waits`, and
 * one that comes once the page has settled if not.
 * @typedef {{ frame?: number, after?: number, waits?: boolean }} Moment
 *
 * @typedef {object} Host
 * @property {Moment} moment
 * @property {boolean} closesPage once it has the file
 * @property {boolean} hidesFeatures that Matiz cannot replay
 * @property {(event: string, details?: object) => void} tell
 * @property {(file: Blob) => Promise<void>} deliver
 */

const CHUNK_BYTES = 3 << 18;

/** @param {Uint8Array} bytes */
function base64(bytes) {
  let text = '';
  for (let at = 0; at < bytes.length; at += 0x4000) {
    text += String.fromCharCode.apply(null, /** @type {any} */ (bytes.subarray(at, at + 0x4000)));
  }
  return btoa(text);
}

/**
 * @param {{ moment: Moment, hidesFeatures: boolean }} settings
 * @param {(message: string) => void} send
 * @returns {Host}
 */
function driverHost(settings, send) {
  /** @type {Host['tell']} */
  const tell = (event, details) => send(JSON.stringify({ event, ...details }));
  return {
    ...settings,
    closesPage: true,
    tell,
    async deliver(file) {
      for (let at = 0; at < file.size; at += CHUNK_BYTES) {
        tell('chunk', { base64: base64(new Uint8Array(await file.slice(at, at + CHUNK_BYTES).arrayBuffer())) });
      }
      tell('done');
    },
  };
}

/** @returns {Host} */
function pageHost() {
  const { frame, after, hideFeatures } = document.currentScript?.dataset ?? {};
  return {
    moment: { frame: frame ? Number(frame) : undefined, after: after ? Number(after) : undefined, waits: true },
    hidesFeatures: hideFeatures !== undefined,
    closesPage: false,
    tell(event, details) {
      if (event === 'failed') console.error('Matiz could not record the frame:', details);
    },
    async deliver(file) {
      const link = Object.assign(document.createElement('a'), { download: 'frame.matiz' });
      link.href = URL.createObjectURL(file);
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    },
  };
}

export function findHost() {
  const { matizSettings, matizSend } = /** @type {any} */ (globalThis);
  return matizSend ? driverHost(matizSettings, matizSend) : pageHost();
}
