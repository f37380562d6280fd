// At the break-even cost the error probabilities are nearly 0.5, so these fixes go further, to a useful test.
import { isScheduled, createModel, type Solution } from '../../core/index';
import { formatPercent } from '../../numerics/format';
import { roundToSignificantDigits } from '../../numerics/round-numbers';
import type { Fix } from '../../spec/diagnostic';
import { type DiagnosticContext, buildSetValueFixes, trySolve } from './helpers';

/** Bounds on the larger error probability after a fix: the preferred one, and the fallback under a deadline. */
const MAX_USEFUL_ERRORS = [0.1, 0.25];
const DEFAULT_TARGETS = { falseAlarm: 0.05, miss: 0.1 };
/** Separation that a fixed-sample test needs for two errors of 0.25 (`useful`), and for `DEFAULT_TARGETS`. */
const MIN_SEPARATION = { useful: 1.35, targets: 2.93 };
const MAX_DECADES = 30;

/** Returns fixes that yield a test that observes at the spec's prior and has small error probabilities. */
export function buildUsefulTestFixes(context: DiagnosticContext): Fix[] {
  // A varying intensity is too slow to solve repeatedly while the user types.
  if (context.document.hasKey('control') && isScheduled(context.solution.problem)) return [];
  const separation = computeSeparation(context);
  const targetFixes = separation < MIN_SEPARATION.targets ? [] : buildDefaultTargetFixes(context);
  return targetFixes.length > 0 || separation < MIN_SEPARATION.useful ? targetFixes : buildTimeCostFixes(context);
}

/** Returns a sentence to append if the deadline is too short at any cost, otherwise an empty string. */
export function describeShortDeadline(context: DiagnosticContext): string {
  return computeSeparation(context) < MIN_SEPARATION.useful
    ? ' At any cost, the data tell the hypotheses apart only poorly by this deadline.'
    : '';
}

/**
 * Returns the distance between the hypotheses at the deadline, in standard errors (normal approximation). It lets
 * callers skip slow searches that cannot succeed.
 */
function computeSeparation({ document, solution: { problem } }: DiagnosticContext): number {
  const { deadline } = problem.schedule;
  if (deadline === null || document.hasKey('control')) return Infinity;
  const model = createModel(problem);
  const { h0, h1 } = model.hypotheses;
  const standardDeviation = (Math.sqrt(model.getVarianceRate(h0)) + Math.sqrt(model.getVarianceRate(h1))) / 2;
  return (Math.abs(model.getMeanRate(h1) - model.getMeanRate(h0)) * Math.sqrt(deadline)) / standardDeviation;
}

/** Returns a fix that adds `DEFAULT_TARGETS`, if the spec has no error costs or loss. */
function buildDefaultTargetFixes({ document, solution: { problem } }: DiagnosticContext): Fix[] {
  if (['costs.miss', 'costs.false_alarm', 'loss'].some((key) => document.hasKey(key))) return [];
  const prior = document.hasKey('prior') ? problem.prior : { lower: 0.5, upper: 0.5 };
  if (prior.lower < prior.upper || !trySolve({ ...problem, targets: DEFAULT_TARGETS, prior })?.design?.plan) return [];
  const targets = `{ false_alarm: ${formatPercent(DEFAULT_TARGETS.falseAlarm)}, miss: ${formatPercent(DEFAULT_TARGETS.miss)} }`;
  return [{ title: `Add targets: ${targets}`, edits: [document.setValue('targets', targets)] }];
}

/** Returns a fix that lowers `costs.time` by powers of ten, until the errors are small or stop decreasing. */
function buildTimeCostFixes({ document, solution: { problem } }: DiagnosticContext): Fix[] {
  let [timeCost, maxError] = [NaN, 1];
  for (let decades = 1; decades <= MAX_DECADES && maxError > MAX_USEFUL_ERRORS[0]; decades++) {
    const candidate = roundToSignificantDigits(problem.costs.time / 10 ** decades, 1);
    const solution = trySolve({ ...problem, costs: { ...problem.costs, time: candidate } });
    if (!solution || (maxError < 1 && getMaxErrorProbability(solution) > 0.98 * maxError)) break;
    [timeCost, maxError] = [candidate, getMaxErrorProbability(solution)];
  }
  const bound = MAX_USEFUL_ERRORS.find((each) => maxError <= each);
  if (!bound) return [];
  const title = `Set costs.time to ${timeCost}, for errors of at most ${formatPercent(bound)}`;
  return buildSetValueFixes(document, 'costs.time', timeCost, title);
}

function getMaxErrorProbability({ design }: Solution): number {
  if (!design?.plan) return 1;
  return Math.max(design.performance.h0.errorProbability ?? 1, design.performance.h1.errorProbability ?? 1);
}
