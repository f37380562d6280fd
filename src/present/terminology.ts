import { createModel, HYPOTHESES, isScheduled } from '../core/index';
import type { Hypothesis, Model, PerHypothesis, StoppingPlan } from '../core/index';
import { formatProbability, formatPercent } from '../numerics/format';
import type { Spec } from '../spec/spec';
import type { ChartAxis, ReferenceLine } from './chart';
import { type SampleSizeTerms, type ModelTerms, MODEL_TERMS } from './models';
import { formatAmount, capitalize, formatGrouped, HYPOTHESIS_NAMES, toSingular, withUnit } from './text-format';

/** Significant digits that reproduce a typed hypothesis. */
const THETA_DIGITS = 7;
/** Terms for the statistic of a controlled plan, which is the log likelihood ratio. */
const LLR_TERMS = { statistic: 'the evidence', statisticLabel: 'Evidence for H1 (log likelihood ratio)' };

/** User-facing terms for a model, with the time unit, labels and parameter scale of a spec, if there is one. */
export class Terminology {
  readonly model: ModelTerms;
  readonly hypotheses: PerHypothesis;
  readonly sampleSize: SampleSizeTerms;
  /** Unit of the sample size. Null if the spec gives none, or if the sample size is a count. */
  readonly unit: string | null;
  /** Name of the parameter in the spec, such as "rate" or "MTBF". */
  readonly parameter: string;
  /** Plural name of what X counts; null if X is continuous. */
  readonly eventNoun: string | null;

  constructor(
    { name, hypotheses }: Model,
    private readonly spec: Partial<Spec> = {},
    overrides: Partial<ModelTerms> = {},
  ) {
    this.model = { ...MODEL_TERMS[name], ...overrides };
    this.hypotheses = hypotheses;
    this.sampleSize = this.model.sampleSize;
    this.unit = this.sampleSize.countNoun ? null : (spec.timeUnit ?? null);
    this.parameter = spec.usesMtbf ? 'MTBF' : this.model.parameter;
    this.eventNoun = spec.usesMtbf ? 'failures' : this.model.eventNoun;
  }

  get isScheduled(): boolean {
    return this.spec.problem !== undefined && isScheduled(this.spec.problem);
  }

  get hasTargets(): boolean {
    return Boolean(this.spec.problem?.targets);
  }

  /** Formats a sample size: "3.5 days", "40 trials". */
  formatDuration(time: number, digits?: number): string {
    return formatAmount(time, this.sampleSize.countNoun ?? this.unit ?? 'time units', digits);
  }

  /** For example, "Mean time (days)" or "Mean number of trials". */
  getSampleSizeLabel(kind = ''): string {
    return withUnit(capitalize(`${kind} ${this.sampleSize.noun}`.trim()), this.unit);
  }

  /** Returns the expected time for `eventCount` events at `theta`, or null without a baseline rate. */
  toClockTime(eventCount: number, theta: number): number | null {
    const { baselineRate, problem } = this.spec;
    return baselineRate && problem && this.model.getRateFactor
      ? eventCount / (baselineRate * this.model.getRateFactor(problem, theta))
      : null;
  }

  get clockUnit(): string {
    return this.spec.timeUnit ?? 'time units';
  }

  /** Returns `toClockTime` under H0 and H1 as a suffix, " (about 9.1 to 10 minutes)", or "" without a baseline rate. */
  formatClockTime(eventCount: number): string {
    const times = HYPOTHESES.flatMap((side) => this.toClockTime(eventCount, this.hypotheses[side]) ?? []);
    const distinctTimes = new Set(times.sort((a, b) => a - b).map((time) => formatGrouped(time, 2)));
    return distinctTimes.size > 0 ? ` (about ${[...distinctTimes].join(' to ')} ${this.clockUnit})` : '';
  }

  get timeAxis(): ChartAxis {
    if (this.sampleSize.countNoun)
      return { label: this.getSampleSizeLabel() + this.sampleSize.qualifier, min: 0, isInteger: true };
    return { label: withUnit('Time', this.unit ?? "in the spec's unit"), min: 0 };
  }

  get statisticAxis(): ChartAxis {
    const label = this.spec.usesMtbf ? 'Failures so far' : this.model.statisticLabel;
    // The margin below 0 makes the stopping region for a count of 0 visible.
    return this.eventNoun ? { label, min: -0.4, isInteger: true } : { label };
  }

  /** Returns the label of `side`, or by default "decide H0" or "decide H1". */
  formatAction(side: Hypothesis): string {
    return this.spec.labels?.[side] ?? `decide ${HYPOTHESIS_NAMES[side]}`;
  }

  /** Like `formatAction`, for any `decision`, where 0 is H0 and 1 is H1. */
  formatDecision(decision: number): string {
    if (decision !== 0 && decision !== 1) return `report d = ${formatProbability(decision)}`;
    return this.formatAction(decision === 1 ? 'h1' : 'h0');
  }

  /** Like `formatDecision`, with the hypothesis spelled out unless it has a label: "decide H1 (rate 5)". */
  describeDecision(decision: number): string {
    const action = this.formatDecision(decision);
    if (this.spec.labels || !Number.isInteger(decision)) return action;
    return `${action} (${this.formatHypothesis(HYPOTHESES[decision])})`;
  }

  /** Returns the legend label of each limit: the decision d that `decisions` reports on crossing it. */
  getBoundaryLabels(decisions = { h0: 0, h1: 1 }): PerHypothesis<string> {
    return { h0: capitalize(this.formatDecision(decisions.h0)), h1: capitalize(this.formatDecision(decisions.h1)) };
  }

  /** Returns the verdict as a noun: its quoted label, or "H0" or "H1". */
  formatVerdict(side: Hypothesis): string {
    return this.spec.labels ? `“${this.spec.labels[side]}”` : HYPOTHESIS_NAMES[side];
  }

  getProbabilityLabel(side: Hypothesis): string {
    return `Chance of ${this.spec.labels ? '' : 'deciding '}${this.formatVerdict(side)}`;
  }

  /** Converts a rate to an MTBF if the spec states MTBFs; otherwise the identity. It is its own inverse. */
  toSpecScale(theta: number): number {
    return this.spec.usesMtbf ? 1 / theta : theta;
  }

  /** Formats a `value` that is already on the spec's scale: "3,000 hours", "0.5 per day". */
  formatSpecValue(value: number, digits?: number): string {
    if (this.model.isPercentage) return formatPercent(value, digits ?? 4);
    if (!this.unit) return formatGrouped(value, digits);
    return this.spec.usesMtbf
      ? formatAmount(value, this.unit, digits)
      : `${formatGrouped(value, digits)} per ${toSingular(this.unit)}`;
  }

  /** For example, "MTBF 3,000 hours" or "drift 0.5". */
  formatTheta(theta: number): string {
    return `${this.parameter} ${this.formatSpecValue(this.toSpecScale(theta), THETA_DIGITS)}`;
  }

  formatHypothesis(side: Hypothesis): string {
    return this.formatTheta(this.hypotheses[side]);
  }

  /** For example, "H0 (drift 0.5)". */
  formatNamedHypothesis(side: Hypothesis): string {
    return `${HYPOTHESIS_NAMES[side]} (${this.formatHypothesis(side)})`;
  }

  /** The parameter values of H0 and H1, on the spec's scale. */
  get hypothesisValues(): number[] {
    return HYPOTHESES.map((side) => this.toSpecScale(this.hypotheses[side]));
  }

  /** Vertical lines at `hypothesisValues`. */
  get hypothesisLines(): ReferenceLine[] {
    return this.hypothesisValues.map((value, index) => ({ axis: 'x', value, label: `H${index}` }));
  }

  /** Unit of a parameter value on the spec's scale. */
  get parameterUnit(): string | null {
    const { usesMtbf, timeUnit = null } = this.spec;
    return usesMtbf ? timeUnit : this.model.getParameterUnit(toSingular(timeUnit ?? 'time unit'));
  }

  get thetaLabel(): string {
    return withUnit(`True ${this.parameter}`, this.parameterUnit);
  }
}

/** Pass `plan`, if there is one, to get the correct terms for the statistic X. */
export function createTerminology(spec: Spec, plan?: StoppingPlan | null): Terminology {
  return new Terminology(createModel(spec.problem), spec, plan?.controlPolicy && LLR_TERMS);
}
