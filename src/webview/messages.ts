import type { Section, Summary } from '../present/summary';
import type { AnalysisDepth, ParamOverrides, SweepResult } from '../service/job';

/** An error that prevents a result. `line` is 1-based, or null if the error has no location. */
export interface PanelDiagnostic {
  line: number | null;
  message: string;
}

/** State of a background task. `progress` is the completed fraction, or null until the task first reports it. */
export type TaskState<Output> =
  | { status: 'idle' }
  | { status: 'running'; progress: number | null }
  | { status: 'cancelled' }
  | { status: 'failed'; reason: string }
  | { status: 'done'; output: Output };

/** Identifies a quick fix by its diagnostic's `message` and its own `title`. */
export interface QuickFixId {
  message: string;
  title: string;
}

/** The unparsed values of the simulation form. */
export interface SimulationRequest {
  runs: string;
  seed: string;
  theta: string;
}

/** From the extension to the page. */
export type HostMessage =
  | { type: 'spec'; uri: string }
  | { type: 'pong' }
  | { type: 'summary'; summary: Summary; depth: AnalysisDepth; quickFixes: QuickFixId[] }
  /** Sections of an earlier revision, sent during a drag when a newer brief summary is already displayed. */
  | { type: 'sections'; sections: Section[] }
  | { type: 'diagnostics'; diagnostics: PanelDiagnostic[]; quickFixes: QuickFixId[] }
  /** `isAnswerCurrent` is true if the displayed text and key figures belong to the spec that is being solved. */
  | { type: 'solving'; progress: number | null; isAnswerCurrent: boolean }
  /** The extension changed the slider values. */
  | { type: 'overrides'; overrides: ParamOverrides }
  /** The text entered for the param `name` does not evaluate to a number. */
  | { type: 'inputError'; name: string; reason: string }
  | { type: 'simulation'; state: TaskState<Section> }
  | { type: 'sweep'; state: TaskState<SweepResult> };

/** From the page to the extension. */
export type PageMessage =
  | { type: 'ready'; overrides: ParamOverrides }
  | { type: 'ping' }
  | { type: 'override'; overrides: ParamOverrides }
  | { type: 'enter'; name: string; input: string }
  | { type: 'apply' }
  | { type: 'fix'; quickFix: QuickFixId }
  | { type: 'simulate'; request: SimulationRequest }
  | { type: 'sweep'; field?: string }
  | { type: 'cancel'; task: 'simulation' | 'sweep' }
  | { type: 'reveal'; line: number }
  | { type: 'export' }
  | { type: 'copy'; text: string }
  /** For a PNG, `content` is base64. */
  | { type: 'save'; name: string; format: 'csv' | 'png'; content: string };

/** The state that VS Code persists for the page across window reloads. */
export interface SavedState {
  uri?: string;
  pinned?: Summary;
  overrides?: ParamOverrides;
}
