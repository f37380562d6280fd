import {
  createModel,
  getHypotheses,
  getModelOptions,
  isScheduled,
  type Problem,
  type Solution,
} from '../../core/index';
import { formatNumber } from '../../numerics/format';
import { createTerminology } from '../../present/terminology';
import type { Span } from '../../spec/diagnostic';
import { createWarning } from './constructors';
import {
  type DiagnosticContext,
  type SolutionCheck,
  findNearestPassingValue,
  findNearestTimeCost,
  trySolve,
} from './helpers';
import { describeShortDeadline, buildUsefulTestFixes } from './useful-test';

type Explanation = { span: Span; reason: string };

export const checkTestingNeverPays: SolutionCheck = (context) => {
  const { design, problem } = context.solution;
  if (!design || design.plan || problem.targets || hasContinuationRegion(context.solution)) return null;
  const isContinuousCount = createModel(problem).isDiscrete && problem.schedule.kind === 'continuous';
  const { span, reason } = isContinuousCount ? explainCloseRates(context) : explainHighTimeCost(context);
  const hasCosts = ['costs', 'control', 'loss'].some((key) => context.document.hasKey(key));
  const prefix = hasCosts ? 'Testing' : 'The spec gives neither targets nor costs, so every cost is 1, and testing';
  const message = `${prefix} never pays: ${reason}${describeShortDeadline(context)}`;
  return createWarning('testing-never-pays', span, message, buildUsefulTestFixes(context));
};

function hasContinuationRegion(solution: Solution | null): boolean {
  return Boolean(solution?.design?.plan || solution?.design?.regions.length);
}

function explainCloseRates({ document, spec, solution: { problem } }: DiagnosticContext): Explanation {
  const [rates, costs] = [getHypotheses(problem), problem.costs];
  const gap = Math.abs(rates.h1 - rates.h0);
  const minGap = costs.time / costs.miss + costs.time / costs.falseAlarm;
  const higherRateKey = rates.h1 > rates.h0 ? 'h1' : 'h0';
  const criticalRate = Math.min(rates.h0, rates.h1) + minGap;
  const criticalTimeCost = (costs.time * gap) / minGap;
  const criticalText = spec.usesMtbf
    ? `below ${formatNumber(1 / criticalRate, 7)}`
    : `above ${formatNumber(criticalRate, 7)}`;
  const reason =
    `the rates differ by ${formatNumber(gap, 7)}, which is not more than time/miss + time/false_alarm = ${formatNumber(minGap, 7)}. ` +
    `It starts to pay once ${higherRateKey} is ${criticalText}, or the cost of time is below ${formatNumber(criticalTimeCost, 7)}.`;
  return { span: document.getSpan(spec.usesMtbf ? 'mtbf' : 'rates'), reason };
}

function explainHighTimeCost(context: DiagnosticContext): Explanation {
  const { document, spec, solution } = context;
  const { singleUnit } = createTerminology(spec).sampleSize;
  const { problem, control } = solution;
  const timeCost = findNearestTimeCost(problem, -1, hasContinuationRegion);
  const cause = isScheduled(problem)
    ? `what can be seen on this schedule saves less in errors than it costs, at ${formatNumber(problem.costs.time)} for ${singleUnit}`
    : `information costs M = ${formatNumber(control?.M ?? 0)}, more than it can save with this loss`;
  const suggestion =
    timeCost === null
      ? suggestOtherChange(context)
      : `It starts to pay once the cost of ${singleUnit} is down to ${formatNumber(timeCost)}.`;
  const span = document.getSpan('look_every', 'looks', timeCost === null ? 'control.cost' : 'costs.time', 'loss');
  return { span, reason: `${cause}. ${suggestion}` };
}

/** Returns what to change if no cost of time is low enough. */
function suggestOtherChange({ document, solution: { problem } }: DiagnosticContext): string {
  const { noise } = getModelOptions(problem);
  const paysAtNoise = (value: number): boolean =>
    hasContinuationRegion(trySolve({ ...problem, noise: value } as Problem));
  const maxNoise = noise === null ? null : findNearestPassingValue(noise, -1, paysAtNoise);
  if (maxNoise !== null) return `It starts to pay once the noise is down to ${formatNumber(maxNoise)}.`;
  if (document.hasKey('loss')) return 'One decision is best whatever is true: change the loss.';
  return 'Raise the costs of the errors.';
}
