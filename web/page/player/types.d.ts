// The program that src/report/page writes. Numbers that refer to things are indices of its lists.

export type Size = [number, number, number];
/** A number follows the screen's width to the first of these powers, and its height to the second. */
export type Powers = [number, number];
export type Api = 'webgpu' | 'webgl2';

export interface Stored { offset: number; length: number; stride: number }

export interface Format {
  encoding: 'unorm' | 'snorm' | 'srgb' | 'float' | 'uint' | 'sint' | 'depth';
  channels: number;
  bytes: number;
}

export interface Pattern { isSmooth: boolean; seed: string }

export interface BufferPart {
  offset: number;
  /** From one element to the next. It is 0 for what stands before the elements. */
  stride: number;
  arrayLength: number;
  arrayStride: number;
  width: number;
  isFloat: boolean;
}

export interface Shape {
  name: string;
  format: GPUTextureFormat;
  dimension: GPUTextureViewDimension;
  size: Size;
  levels: number;
  samples: number;
}

export interface Texture extends Shape {
  usage?: number;
  followsScreen: boolean;
  /** Levels that are not stored are filtered from the one before. */
  contents?: { levels?: Stored[]; pattern?: Pattern; derived?: { from: number; shift: number } };
}

export interface Buffer {
  name: string;
  size: number;
  powers?: { size?: Powers; words?: { offset: number; isFloat: boolean; powers: Powers }[] };
  contents?: { bytes?: Stored; pattern?: Pattern & { parts: BufferPart[] } };
}

export interface Range { buffer: number; offset: number; size?: number }
export interface View { texture: number; level: number; layer: number; levels?: number; layers?: number }
export interface Point { group: number; binding: number }
/** By "group:binding". */
export type Bindings = Record<string, Range | View | { sampler: number }>;

export interface Field { name: string; offset: number; arrayStride: number; matrixStride: number; half: boolean }

export interface Uniform extends Point {
  kind: 'texture' | 'block' | 'loose' | 'height';
  name: string;
  size: number;
  fields: Field[];
  sampler?: Point;
}

/** A language that cannot express the stage has only `refusal`. */
export interface Stage {
  wgsl: { shader: number; entryPoint: string; constants: Record<string, number>; refusal?: string };
  glsl: { shader: number; uniforms: Uniform[]; hasFlatInputs: boolean; readsInstanceIndex: boolean; refusal?: string };
}

export type LayoutEntry = GPUBindGroupLayoutEntry & { group: number; isTargetHeight?: boolean };

export interface VertexLayout { arrayStride: number; stepMode: GPUVertexStepMode; attributes: GPUVertexAttribute[] }
export interface Target {
  format: GPUTextureFormat;
  writeMask: number;
  blend?: Record<'color' | 'alpha', Required<GPUBlendComponent>>;
}
export type DepthStencil = Required<GPUDepthStencilState> &
  Record<'stencilFront' | 'stencilBack', Required<GPUStencilFaceState>>;

/** A compute pipeline has only `compute` and `layout`. */
export interface Pipeline {
  layout: LayoutEntry[];
  compute?: Stage;
  vertex: Stage;
  fragment?: Stage;
  buffers: VertexLayout[];
  targets: Target[];
  primitive: GPUPrimitiveState & { topology: GPUPrimitiveTopology };
  multisample: Required<GPUMultisampleState>;
  depthStencil?: DepthStencil;
}

export interface Geometry {
  buffers: Range[];
  indices?: Range;
  indexFormat: GPUIndexFormat;
  indirect?: Range;
  count: number;
  first: number;
  instances: number;
  firstInstance: number;
  baseVertex: number;
}

export type Rect = [number, number, number, number];

export interface Draw {
  pipeline: number;
  bindings: number;
  geometry: number;
  viewport?: [...Rect, number, number];
  scissor?: Rect;
  blendConstant?: Rect;
  stencilReference?: number;
}

export interface Dispatch {
  pipeline: number;
  bindings: number;
  workgroups: Size;
  powers?: (Powers | null)[];
  indirect?: Range;
}

export interface ColorAttachment { view: View; resolve?: View; load: GPULoadOp; store: GPUStoreOp; clear: Rect }
export interface DepthAttachment {
  view: View;
  load: GPULoadOp;
  store: GPUStoreOp;
  clear: number;
  stencilLoad: GPULoadOp;
  stencilStore: GPUStoreOp;
  stencilClear: number;
  readOnly: boolean;
}

export interface RenderPass { kind: 'render'; name: string; colors: ColorAttachment[]; depth?: DepthAttachment; draws: Draw[] }
export interface ComputePass { kind: 'compute'; name: string; dispatches: Dispatch[] }
export interface Corner { texture: number; level: number; origin: Size }
export type Transfer =
  | { kind: 'write'; to: Range; bytes: Stored }
  | { kind: 'copyBuffer'; from: Range; to: Range }
  | { kind: 'copyTexture'; from: Corner; to: Corner; size: Size }
  | { kind: 'cloneBuffer'; from: number; to: number }
  | { kind: 'cloneTexture'; from: number; to: number };
export type Step = RenderPass | ComputePass | Transfer;

/** `setup` is played once, and `restore` before each play of `steps`. */
export interface Job {
  setup: number[];
  restore: number[];
  steps: number[];
  /** Steps that leave the result in an rgba8unorm texture. */
  picture?: { texture: number; steps: number[] };
}

/** An experiment that does not apply or, with `isUnknown`, one that applies and cannot be run. */
export interface NoJob { reason: string; isUnknown: boolean }

export interface Pass {
  name: string;
  /** Where it is in the whole frame's steps. Those before it, and then `save`, precede its jobs. */
  step: number;
  save: number[];
  normal: Job;
  experiments: Record<string, Job | NoJob>;
}

export interface Recording { whole: Job; passes: Pass[] }
export interface Assumption { name: string; value: string; option: string }

export interface Program {
  size: [number, number];
  canResize: boolean;
  startsOn: Api;
  assumed: Assumption[];
  normal: Recording;
  guesses: { description: string; inputs: Assumption[]; recording: Recording }[];
  alternatives: { label: string; recording: Recording }[];

  formats: Record<string, Format>;
  shaders: string[];
  pipelines: Pipeline[];
  textures: Texture[];
  buffers: Buffer[];
  samplers: (Required<Omit<GPUSamplerDescriptor, 'compare'>> & { compare?: GPUCompareFunction })[];
  bindings: Bindings[];
  geometries: Geometry[];
  steps: Step[];

  /** These two are added by the page: what `Stored` refers to, and the screen over `size`. */
  bytes: Uint8Array;
  growth: [number, number];
}

/** One of `count` strips of a render pass's rows. */
export interface Band { index: number; count: number }

/** Steps that are played in one go. Timed ones are all passes. */
export interface Part { steps: number[]; isTimed?: boolean; band?: Band }

export interface Submission {
  /** On the host's clock, until the device has finished. */
  wallMs: number;
  /** One for each timed part, where there is a timer. Null for a reading that cannot be right. */
  nanoseconds: (number | null)[];
}

export interface DeviceInfo { name: string; backend: Api; software: boolean }

/** Plays the steps of one program. What it cannot do, it throws as a Refusal. */
export interface Device {
  info: DeviceInfo;
  hasTimer: boolean;
  build(pipeline: number): Promise<unknown>;
  submit(parts: Part[]): Promise<Submission>;
  read(texture: number): Promise<ImageData>;
  /** Frees the textures and buffers that no step has used since the call before. */
  sweep(): void;
  destroy(): void;
}
