// Adds what a design knows to the presentation of its plan in rule/: randomization, decisions, regions and intensity.
import { getReportedDecision, getTestProbability, HYPOTHESES, isScheduled } from '../core/index';
import type { ContinuationRegion, Design, PerHypothesis } from '../core/index';
import { formatNumber } from '../numerics/format';
import { buildControlPolicyTable, describeIntensity, describeNoDesign } from './control/index';
import { formatRandomizationProbability, formatRegion } from './rounding';
import { buildBoundaryCharts } from './rule/boundary-chart';
import { buildPlanTable } from './rule/plan-table';
import { describePlan } from './rule/sentences';
import type { SolvedSpec } from './solved-spec';
import type { Section, Table } from './summary';
import { type Terminology, createTerminology } from './terminology';

/** A randomization with a smaller probability on either side changes no stated digit, and is omitted. */
const MIN_PROBABILITY = 1e-9;

/** Returns the decision d that `design` reports with each verdict. */
export function getDecisions(design: Design): PerHypothesis {
  return { h0: getReportedDecision('h0', design), h1: getReportedDecision('h1', design) };
}

/** Returns the greater of the mean stopping times under H0 and H1, given that `design` observes. */
export function getPlanMeanTime(design: Design): number {
  return Math.max(...HYPOTHESES.map((side) => design.performance[side].meanTime)) / getTestProbability(design);
}

/** Returns the decision rule as a list of instructions, in the spec's units. */
export function describeRule({ spec, solution }: SolvedSpec): string[] {
  const { design, problem } = solution;
  if (!design) return describeNoDesign(solution);
  const { plan } = design;
  const terms = createTerminology(spec, plan);
  const sentences = describeStart(design, terms);
  if (plan) {
    const options = {
      decisions: getDecisions(design),
      stopEarly: problem.stopEarly,
      meanTime: getPlanMeanTime(design),
    };
    sentences.push(...describeIntensity(solution, plan), ...describePlan(plan, terms, options));
  }
  if (!isScheduled(problem) && design.regions.length > 1) sentences.push(describeRegions(design.regions));
  if (spec.labels) sentences.push(describeLabels(terms));
  return sentences;
}

/** Describes the decision or the randomization that precedes any observation. Empty if the test always runs. */
function describeStart(design: Design, terms: Terminology): string[] {
  const { plan, randomization } = design;
  if (!plan) return [`Do not observe: ${describeImmediateDecision(design, terms)}.`];
  if (!randomization || 1 - randomization.testProbability < MIN_PROBABILITY) return [];
  return [
    `First draw lots: run the test with chance ${formatRandomizationProbability(randomization.testProbability)}, and otherwise ${describeImmediateDecision(design, terms)}.`,
  ];
}

function describeImmediateDecision({ randomization, decision }: Design, terms: Terminology): string {
  if (!randomization) return `${terms.describeDecision(decision ?? 0)} at once`;
  const { h1Probability } = randomization;
  if (Math.min(h1Probability, 1 - h1Probability) < MIN_PROBABILITY)
    return `${terms.describeDecision(Math.round(h1Probability))} at once`;
  return `draw lots, and ${terms.describeDecision(1)} with chance ${formatRandomizationProbability(h1Probability)}, or else ${terms.describeDecision(0)}`;
}

function describeLabels(terms: Terminology): string {
  return `Here ${terms.formatVerdict('h0')} stands for ${terms.formatNamedHypothesis('h0')}, and ${terms.formatVerdict('h1')} for ${terms.formatNamedHypothesis('h1')}.`;
}

function describeRegions(regions: readonly ContinuationRegion[]): string {
  const describeRegion = (region: ContinuationRegion): string =>
    `${formatRegion(region)} (ending in d = ${formatNumber(region.lowerDecision)} or d = ${formatNumber(region.upperDecision)})`;
  return `Observing pays while P(H1) is ${regions.map(describeRegion).join(', or ')}.`;
}

/** Returns the design's plan as a table. Null if the linear boundary needs none, and for brief results. */
export function buildRuleTable({ spec, solution, results: { boundaries, eventPlan } }: SolvedSpec): Table | null {
  const plan = solution.design?.plan;
  if (!plan || !(boundaries || eventPlan)) return null;
  const terms = createTerminology(spec, plan);
  const rows = { boundaries, eventPlan, stopEarly: spec.problem.stopEarly };
  return buildControlPolicyTable(solution, plan, terms) ?? buildPlanTable(plan, terms, rows);
}

export function buildPlanSection({ spec, solution: { design } }: SolvedSpec): Section | null {
  if (!design?.plan) return null;
  const charts = buildBoundaryCharts(design.plan, createTerminology(spec, design.plan), getDecisions(design));
  return { id: 'plan', title: 'When to stop', paragraphs: [], charts, tables: [] };
}
