import { HYPOTHESES, type Hypothesis } from '../../model/model';
import type { Design } from '../../optimize/design';
import type { Problem } from '../../optimize/problem';
import {
  computeDesignCharacteristics,
  computeWorstCase,
  getDesignDistribution,
  getHorizon,
} from '../../optimize/randomization';
import { buildEventTable, buildLimitTable } from '../../plan/limit-table';
import type { StoppingPlan } from '../../plan/stopping-plan';
import { getHypotheses, getModelOptions } from '../model-families';
import type { Solution } from '../solve';
import { buildBriefResults, toDecisions, toThresholds } from './brief';
import type { DistributionResults, Results, WhatIfResults } from './results';

/** Rows of `boundaries` or `eventPlan` for a test with no deadline, whose `lines` determine the rest. */
const MAX_OPEN_ENDED_ROWS = 1000;
const QUANTILE_FIELDS = ['medianTime', 'p95Time'];
const DISTRIBUTION_FIELDS = [...QUANTILE_FIELDS, 'cdf', 'density', 'laplace', 'givenDecision'];
/** A smaller probability has lost digits to underflow, so nothing is conditioned on it. */
const MIN_CONDITIONING_PROBABILITY = 1e-280;

interface DistributionRequest {
  times: readonly number[];
  discountRates: readonly number[];
}

export type WhatIfRequest = DistributionRequest & { thetas: readonly number[] };

export function buildFullResults(solution: Solution, whatIf: WhatIfRequest | null): Results {
  const results = buildBriefResults(solution);
  const { design, problem } = solution;
  if (!design) return results;
  if (problem.schedule.deadline === null) {
    results.regions = design.regions.map((region) => ({ ...toThresholds(region), decisions: toDecisions(region) }));
  }
  if (design.plan) Object.assign(results, buildPlanTables(design.plan));
  const controlPolicy = design.plan?.controlPolicy;
  const isDiscretized = design.plan?.boundary.kind === 'curves' || Boolean(controlPolicy) || hasSampledLoss(problem);
  if (isDiscretized) results.approximate.push(...listDiscretizedFields(solution));
  if (controlPolicy && results.control) {
    results.control.plan = controlPolicy.getTable().rows;
    results.approximate.push('control.meanCost', 'control.constant.risk', 'control.plan', 'fixed.risk');
  }
  const markApproximate = (prefix: string, fields: string[]): number =>
    results.approximate.push(...fields.map((field) => `${prefix}.${field}`));
  for (const name of HYPOTHESES) {
    const { quantile, approximate } = getDesignDistribution(design, getHypotheses(problem)[name]);
    Object.assign(results[name] ?? {}, { medianTime: quantile(0.5), p95Time: quantile(0.95) });
    if (isDiscretized || approximate) markApproximate(name, QUANTILE_FIELDS);
  }
  results.fixed = solution.computeFixedSampleTest();
  results.worst = problem.stopEarly === 'both' ? computeWorstCase(design) : null;
  results.whatIf =
    whatIf &&
    whatIf.thetas.map((theta, index) => {
      if (isDiscretized) markApproximate(`whatIf.${index}`, ['h1Probability', 'meanTime', ...DISTRIBUTION_FIELDS]);
      else if (getDesignDistribution(design, theta).approximate)
        markApproximate(`whatIf.${index}`, DISTRIBUTION_FIELDS);
      return buildWhatIfResults(design, theta, whatIf);
    });
  return results;
}

function buildPlanTables(plan: StoppingPlan): Pick<Results, 'boundaries' | 'eventPlan'> {
  const { schedule, model } = plan;
  const { deadline } = schedule;
  if (deadline !== null)
    return { boundaries: buildLimitTable(plan, deadline), eventPlan: buildEventTable(plan, deadline) };
  if (!model.isDiscrete && schedule.kind === 'continuous') return { boundaries: null, eventPlan: null };
  const horizon = getHorizon(plan);
  return schedule.kind !== 'periodic'
    ? { boundaries: null, eventPlan: buildEventTable(plan, horizon, MAX_OPEN_ENDED_ROWS) }
    : { boundaries: buildLimitTable(plan, Math.min(horizon, MAX_OPEN_ENDED_ROWS * schedule.every)), eventPlan: null };
}

/** A custom loss with a continuum of decisions is solved on samples of them. */
function hasSampledLoss(problem: Problem): boolean {
  const { loss } = getModelOptions(problem);
  return typeof loss === 'object' && loss.decisions === null;
}

/** Lists the fields that lack the usual nine digits when a design is solved on a grid or on samples. */
function listDiscretizedFields({ problem }: Solution): string[] {
  const fields = ['errorProbability', 'meanTime', 'risk'];
  const sampledFields = ['thresholds', 'regions', 'lines', 'decision', 'decisions'];
  return [
    'risk',
    ...(hasSampledLoss(problem) ? sampledFields : ['boundaries', 'openEnded.extraRisk']),
    'fixed.time',
    'worst',
    ...HYPOTHESES.flatMap((name) => fields.map((field) => `${name}.${field}`)),
    ...(problem.targets ? ['costs.miss', 'costs.false_alarm'] : []),
    ...(problem.prior.lower < problem.prior.upper ? ['prior'] : []),
  ];
}

export function buildWhatIfResults(design: Design, theta: number, request: DistributionRequest): WhatIfResults {
  const { times, discountRates } = request;
  const distribution = getDesignDistribution(design, theta);
  const { plan } = design;
  const hasDensity = plan?.schedule.kind === 'continuous' && !plan.model.isDiscrete;
  const summarizeDistribution = (side?: Hypothesis, sideProbability = 1): DistributionResults => ({
    medianTime: distribution.quantile(0.5 * sideProbability, side),
    p95Time: distribution.quantile(0.95 * sideProbability, side),
    cdf: times.map((time) => Math.min(distribution.cdf(time, side) / sideProbability, 1)),
    density: hasDensity ? times.map((time) => distribution.density(time, side) / sideProbability) : null,
    laplace: discountRates.map((rate) => Math.min(distribution.laplace(rate, side) / sideProbability, 1)),
  });
  const { probability, meanTime } = computeDesignCharacteristics(design, theta);
  const summarizeConditional = (side: Hypothesis): DistributionResults | null =>
    probability[side] > MIN_CONDITIONING_PROBABILITY ? summarizeDistribution(side, probability[side]) : null;
  return {
    truth: theta,
    h1Probability: probability.h0 + probability.h1 > 0 ? probability.h1 : null,
    meanTime,
    ...summarizeDistribution(),
    givenDecision: { h0: summarizeConditional('h0'), h1: summarizeConditional('h1') },
  };
}
