import type { RenderedReport } from '../present/render/report-markdown';
import type { Section, Summary } from '../present/summary';
import type { Diagnostic } from '../spec/diagnostic';
import type { ParamOverrides } from '../spec/spec';

export type { ParamOverrides };

/** `brief` omits quantiles, the fixed-sample test and sections; `full` includes them and the charts. */
export type AnalysisDepth = 'brief' | 'full';

export interface SpecAnalysis {
  diagnostics: Diagnostic[];
  /** Null if any diagnostic is an error. */
  summary: Summary | null;
}

export interface SweepResult {
  section: Section;
  /** The path of the plotted result field. `fields` lists those that can be plotted. */
  field: string;
  fields: { path: string; label: string }[];
}

export interface ReportOptions {
  format: 'html' | 'markdown';
  /** The report's file name, without directory or extension. The names of its chart files derive from it. */
  name: string;
}

/** The input and output of each kind of job that can run on a worker thread. A string output is an error message. */
export interface Jobs {
  analyze: { input: { depth: AnalysisDepth }; output: SpecAnalysis };
  simulate: { input: { runs: number; seed: number; truth?: number }; output: Section | string };
  sweep: { input: { field?: string }; output: SweepResult | string };
  report: { input: ReportOptions; output: RenderedReport | string };
}

export type JobKind = keyof Jobs;
export type Job<Kind extends JobKind = JobKind> = {
  [K in Kind]: { kind: K; text: string; overrides?: ParamOverrides } & Jobs[K]['input'];
}[Kind];

/** Receives the completed fraction of the work, from 0 to 1. */
export type ProgressCallback = (fraction: number) => void;
