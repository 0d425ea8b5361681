// Writes a ZIP archive.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
  return byte;
});

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ bytes[i]) & 255];
  return ~crc >>> 0;
}

/**
 * Little-endian fields of two bytes each. One of four bytes is given as `...wide(value)`.
 * @param {number[]} fields
 */
const packed = (fields) => Uint8Array.from(fields.flatMap((field) => [field & 255, field >>> 8]));

/** @param {number} value */
const wide = (value) => [value & 0xffff, value >>> 16];

/** @param {Map<string, Uint8Array<ArrayBuffer>>} files by their names, which are ASCII */
export async function zip(files) {
  const [VERSION, DEFLATE, FIRST_DAY] = [20, 8, 0x21];
  const entries = [];
  const directory = [];
  let offset = 0;
  for (const [name, bytes] of files) {
    const stream = new Blob([bytes]).stream().pipeThrough(new CompressionStream('deflate-raw'));
    const deflated = await new Response(stream).arrayBuffer();
    const sizes = [crc32(bytes), deflated.byteLength, bytes.length].flatMap(wide);
    const common = [VERSION, 0, DEFLATE, 0, FIRST_DAY, ...sizes, name.length, 0];
    const header = packed([...wide(0x04034b50), ...common]);
    entries.push(header, name, deflated);
    directory.push(packed([...wide(0x02014b50), VERSION, ...common, 0, 0, 0, 0, 0, ...wide(offset)]), name);
    offset += header.length + name.length + deflated.byteLength;
  }
  if (files.size > 0xffff || offset > 0xffffffff) throw new Error('the frame is too large for one file');
  const listing = new Blob(directory);
  const end = packed([...wide(0x06054b50), 0, 0, files.size, files.size, ...wide(listing.size), ...wide(offset), 0]);
  return new Blob([...entries, listing, end], { type: 'application/octet-stream' });
}
