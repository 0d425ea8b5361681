// The method that src/report/page/method.cpp writes, and the JSON that `matiz diagnose` prints.

import type { Assumption } from '../player/types.js';

export interface Estimate { value: number; low: number; high: number }

export interface Condition { experiment: string; isAtMost: boolean; threshold: number; against: string | null }

export interface Conclusion { verdict: string; cause: string | null; reason: string }

export interface Rule extends Conclusion { conditions: Condition[]; onlyIfCertain: boolean }

export interface Method {
  experiments: { key: string; label: string; isCore: boolean }[];
  rules: Rule[];
  tips: { cause: string; text: string; measuredBy: string | null }[];
  worthSaying: number;
  /** For a pass to which no tip applies. */
  lastAdvice: string[];
}

export type Evidence = Estimate | 'not run' | 'absent';

export interface ExperimentResult { ratio: number | null; interval?: [number, number]; reason?: string }

export interface Timing { clock: 'host' | 'device'; rounds: number; dropped: number; tick_ns?: number }

export interface PassResult extends Conclusion {
  name: string;
  time_ms: number;
  interval_ms: [number, number];
  experiments: Record<string, ExperimentResult>;
  other_guesses: { with: string; verdict: string; cause: string | null }[];
  supply: { name: string; option: string }[];
  suspects: { file: string; line: number; share: number }[];
  advice: string[];
  timing: Timing;
}

export interface Diagnosis {
  schema: 1;
  input?: string;
  device: { name: string; backend: string; software: boolean };
  size?: [number, number];
  assumed: Assumption[];
  /** Dearest first. */
  passes: PassResult[];
}
