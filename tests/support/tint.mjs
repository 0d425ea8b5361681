// Compiles WGSL with Tint. The file given holds modules, each ended by a NUL. Standard output gets
// the errors of each in the same form: nothing before the NUL means that Tint accepts it.
import { readFileSync } from 'node:fs';
import process from 'node:process';
import { create } from 'webgpu';

const gpu = create(['backend=null', 'enable-dawn-features=allow_unsafe_apis']);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('Dawn has no null adapter');
const device = await adapter.requestDevice({
  requiredFeatures: [
    'shader-f16',
    'subgroups',
    'clip-distances',
    'dual-source-blending',
    'primitive-index',
    'texture-formats-tier1',
  ],
});

let verdicts = '';
for (const code of readFileSync(process.argv[2], 'utf8').split('\0').slice(0, -1)) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code });
  const error = await device.popErrorScope();
  verdicts += `${error?.message ?? ''}\0`;
}
// Dawn keeps the event loop alive for as long as `gpu` exists.
process.stdout.write(verdicts, () => process.exit(gpu ? 0 : 1));
