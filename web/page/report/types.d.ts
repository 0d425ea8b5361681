// The report that src/cli/commands/report.cpp gathers. Most of it is what other commands print.

import type { Assumption } from '../player/types.js';
import type { Diagnosis, PassResult } from '../study/types.js';

export interface Place { file: string; line: number }
/** A pass that has no source text gives no line. */
export interface Somewhere { file: string | null; line: number | null }

export interface LineCount extends Place { operations: number; reads: number; lost_operations: number }
export interface BranchCount extends Place { kind: string; waves: number; divergent_waves: number }

export interface PassCount {
  size: [number, number] | null;
  samples: number;
  vertex_invocations: number;
  triangles: number;
  fragments: number;
  helper_lanes: number;
  compute_invocations: number;
  overdraw: number;
  operations: number;
  lost_operations: number;
  flops: number;
  reads: number;
  bytes_requested: number;
  bytes_moved: number;
  hypothesis: { profile: string; verdict: string; intensity: number; balance: number; budget_share: number };
  traffic: { name: string; role: string; bytes_requested: number; bytes_moved: number }[];
  lines: LineCount[];
  branches: BranchCount[];
  hazards: (Place & { kind: string; lanes: number })[];
}

export interface Rates { flops_per_second: number; bytes_per_second: number }
export interface Roof { name: string; fragment: Rates; compute?: Rates | null; isMeasured?: boolean }

export interface BySamples { 1: number | null; 4: number | null }

export interface Msaa {
  passes: {
    name: string;
    resolve_bytes: number;
    memory_bytes: BySamples;
    lanes: BySamples;
    bytes_moved: Record<'desktop' | 'desktop_resolve' | 'phone', BySamples>;
    time_ms: BySamples;
  }[];
  total_bytes: BySamples;
  frame_ms: BySamples;
  reason: string;
}

export interface Finding extends Somewhere { code: string; severity: string; pass: string | null; message: string; fix: string }

export interface Optimization {
  speedup: number;
  interval: [number, number];
  before_ms: number;
  after_ms: number;
  blank: boolean;
  rewrites: (Somewhere & { kind: string; accepted: boolean; reason: string; summary: string; notes: string[] })[];
  diffs: { file: string; diff: string }[];
}

/** From black at 0 to white at `most`. Where that is 0, the map only marks pixels. */
export interface HeatMap { name: string; unit: string; most: number; image: string }

export interface Illustrated {
  name: string;
  picture: string | null;
  maps?: HeatMap[];
  /** Sentences: one for the counts' hypothesis, and one for each of their hazards. */
  hypothesis?: string;
  hazards?: string[];
}

export interface Report {
  input: string;
  size?: [number, number];
  assumed: Assumption[];
  /** What was left out, and why. */
  omissions: { part: string; reason: string }[];
  picture: string | null;
  /** In the frame's order, as are `count`'s. `ranks` says where each is in `diagnose`. */
  passes: Illustrated[];
  ranks?: number[];
  sources: Record<string, string>;
  roofs: Roof[];
  diagnose?: Diagnosis & { views?: { name: string }[] };
  count?: { passes: PassCount[] };
  msaa?: Msaa;
  check?: { findings: Finding[] };
  optimize?: Optimization;
}

/** All that is known of one pass. `share` is of the frame's time, or else of its counted work. */
export interface PassFacts extends Illustrated { counted?: PassCount; measured?: PassResult; share: number }
