import type { Chart, ColorRole } from './chart';

/** A formatted result value. All strings in a summary are plain text, and may contain user input. */
export interface ResultQuantity {
  /** Dotted path in the result, such as `h0.meanTime`. */
  path: string;
  label: string;
  value: number;
  /** `value`, rounded for display. */
  text: string;
  unit: string;
  explanation: string;
  /** Spec keys whose hover shows this quantity. A mapping's key also matches its nested keys. */
  drivenBy: readonly string[];
}

export interface Table {
  id: string;
  title: string;
  columns: string[];
  rows: string[][];
  /** Footnote that explains how to use the table. */
  note?: string;
}

export interface Section {
  /** Starts with `run` if the section describes the data. */
  id: string;
  title: string;
  paragraphs: string[];
  tables: Table[];
  charts: Chart[];
}

export interface Notice {
  severity: 'warning' | 'information';
  text: string;
}

/** The view model of a result. The hover, panel, terminal and report render it and compute nothing. */
export interface Summary {
  title: string;
  /** One-line summary. */
  headline: string;
  /** The decision rule, one sentence per element. */
  rule: string[];
  /** The stopping plan as a table for manual use. */
  plan: Table | null;
  /** The verdict on the data, in a few sentences. */
  verdict: string | null;
  /** Identifies the verdict, not whether it is favorable: either hypothesis may be the unfavorable one. */
  verdictTone: Extract<ColorRole, 'h0' | 'h1' | 'muted'> | null;
  notices: Notice[];
  /** The main results. */
  keyQuantities: ResultQuantity[];
  /** The remaining results. */
  quantities: ResultQuantity[];
  /** Most important first. */
  sections: Section[];
  params: { name: string; value: number }[];
  /** Label for a parameter value on the spec's scale, such as "True MTBF (hours)". */
  thetaLabel: string;
  canSimulate: boolean;
  canSweep: boolean;
}
