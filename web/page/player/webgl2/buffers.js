/** A uniform block may be read past the end of its last member. */
export const BLOCK_PADDING = 16;

/**
 * No shader can change a buffer here, so its bytes are followed on the host. WebGL wants indices
 * in a buffer of their own, so there is an upload for each way in which it is bound.
 */
export class GlBuffer {
  /** It grows with each write. */
  version = 0;
  #gl;
  /** @type {Map<number, WebGLBuffer>} */
  #uploads = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Uint8Array} bytes
   */
  constructor(gl, bytes) {
    this.#gl = gl;
    this.bytes = bytes;
  }

  /** @param {number} target */
  bind(target) {
    const gl = this.#gl;
    const known = this.#uploads.get(target);
    const upload = known ?? gl.createBuffer();
    gl.bindBuffer(target, upload);
    if (known) return upload;
    gl.bufferData(target, this.bytes.length + BLOCK_PADDING, gl.STATIC_DRAW);
    gl.bufferSubData(target, 0, this.bytes);
    this.#uploads.set(target, upload);
    return upload;
  }

  /**
   * @param {number} offset
   * @param {Uint8Array} bytes
   */
  write(offset, bytes) {
    const gl = this.#gl;
    this.bytes.set(bytes, offset);
    this.version++;
    for (const upload of this.#uploads.values()) {
      gl.bindBuffer(gl.COPY_WRITE_BUFFER, upload);
      gl.bufferSubData(gl.COPY_WRITE_BUFFER, offset, bytes);
    }
  }

  /**
   * A copy, with zeros past the end.
   * @param {number} offset
   * @param {number} size
   */
  read(offset, size) {
    const copy = new Uint8Array(size);
    copy.set(this.bytes.subarray(offset, offset + size));
    return copy.buffer;
  }

  destroy() {
    for (const upload of this.#uploads.values()) this.#gl.deleteBuffer(upload);
  }
}
