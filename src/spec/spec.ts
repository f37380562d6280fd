import type { PerHypothesis, Problem, WhatIfRequest } from '../core/index';
import type { DataRequest } from '../data/request';
import type { Diagnostic, Edit, Span } from './diagnostic';

/** Values that replace those in a spec's `params`, by name. */
export type ParamOverrides = Readonly<Record<string, number>>;

export interface SweepAxis {
  name: string;
  pointCount: number;
  scale: 'linear' | 'log' | 'list';
  getValue(index: number): number;
}

/** A valid spec with its formulas evaluated. */
export interface Spec {
  title: string | null;
  timeUnit: string | null;
  /** True if the hypotheses are given as mean times between failures. */
  usesMtbf: boolean;
  /** Two-rates model: expected events per unit time if both arms had the baseline's rate. */
  baselineRate: number | null;
  /** User-defined names of the two verdicts. */
  labels: PerHypothesis<string> | null;
  /** Confidence level of the estimates, as a probability. */
  confidence: number;
  params: ReadonlyMap<string, number>;
  problem: Problem;
  /** Its parameter values are rates, even if the spec gives MTBFs. */
  whatIf: WhatIfRequest | null;
  /** Empty without a `sweep`. */
  sweep: readonly SweepAxis[];
  data: DataRequest | null;
  /** Returns a function from values of the params `names` to the problem, or to an error message. */
  createProblemBuilder(names: readonly string[]): (values: readonly number[]) => Problem | string;
}

/** A parsed spec file. Keys are lower-case dotted paths such as `costs.miss`; param names keep their case. */
export interface SpecDocument {
  text: string;
  /** Null if any diagnostic is an error. */
  spec: Spec | null;
  diagnostics: Diagnostic[];
  hasKey(key: string): boolean;
  /** Returns the span of the first of `keys` present (else of `model`), including its value if on the same line. */
  getSpan(...keys: string[]): Span;
  /** Returns an edit that sets `key` to `value`, adding missing keys and preserving comments and layout. */
  setValue(key: string, value: string): Edit;
  /** Returns an edit that replaces the last segment of `key` with `name`, or null if `key` is absent. */
  renameKey(key: string, name: string): Edit | null;
  /** Like `setValue`, but edits the param that `key` refers to. Null if it is shared or within a formula. */
  setNumber(key: string, value: number | string): Edit | null;
}
