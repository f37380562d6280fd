import type { Bounds, Hypothesis, RunResult } from '../core/index';
import { formatPercent } from '../numerics/format';
import type { Spec } from '../spec/spec';
import { capitalize } from './text-format';
import { roundDirected, roundWithin } from './rounding';
import { type Terminology, createTerminology } from './terminology';

/** Preserves a rounded value, and hides the floating-point error of converting it to a percentage. */
const VALUE_DIGITS = 12;

/** Formats parameter values on the spec's scale, with enough digits to distinguish the two hypotheses. */
export class EstimateFormatter {
  readonly terms: Terminology;
  /** The confidence level, as a percentage. */
  readonly confidence: string;

  constructor(spec: Spec) {
    this.terms = createTerminology(spec);
    this.confidence = formatPercent(spec.confidence, 6);
  }

  formatPoint(value: number): string {
    return this.terms.formatSpecValue(roundWithin(value, this.getTolerance(value)), VALUE_DIGITS);
  }

  /** Rounds outward, so that the bound stays conservative. */
  formatBound(bounds: Bounds, end: keyof Bounds): string {
    return this.terms.formatSpecValue(roundDirected(end, bounds[end], this.getTolerance(bounds[end])), VALUE_DIGITS);
  }

  /** Returns which confidence bound faces the hypothesis that `verdict` rejects. */
  getRelevantBound(verdict: Hypothesis): keyof Bounds {
    const [h0, h1] = this.terms.hypothesisValues;
    return h0 < h1 === (verdict === 'h0') ? 'upper' : 'lower';
  }

  private getTolerance(value: number): number {
    const [h0, h1] = this.terms.hypothesisValues;
    return Math.min(Math.abs(value), Math.abs(h0 - h1), 100) / 100;
  }
}

/** For example, "MTBF at least 955 hours, with 90% confidence. The estimate is 2,172 hours." */
export function describeEstimate({ verdict, estimate }: RunResult, spec: Spec): string | null {
  const { plain: mle, value, bound } = estimate;
  const formatter = new EstimateFormatter(spec);
  const { parameter } = formatter.terms;
  if (verdict === 'continue' || !bound) {
    if (mle === null || !Number.isFinite(mle)) return null;
    return `The ${parameter} seen so far is ${formatter.formatPoint(mle)}.`;
  }
  const end = formatter.getRelevantBound(verdict);
  const claim = `${capitalize(parameter)} at ${end === 'lower' ? 'least' : 'most'} ${formatter.formatBound(bound, end)}, with ${formatter.confidence} confidence.`;
  return [
    ...(Number.isFinite(bound[end]) ? [claim] : []),
    ...(value !== null && Number.isFinite(value) ? [`The estimate is ${formatter.formatPoint(value)}.`] : []),
  ].join(' ');
}
