import {
  computeBayesRisk,
  findNonrandomizedTargets,
  isScheduled,
  type Design,
  type StoppingPlan,
  type Targets,
} from '../../core/index';
import { formatProbability, formatNumber, formatPercent } from '../../numerics/format';
import { logistic, logit } from '../../numerics/special';
import { roundDirected } from '../../present/rounding';
import { createTerminology } from '../../present/terminology';
import type { Fix } from '../../spec/diagnostic';
import { createNote } from './constructors';
import { type DiagnosticContext, type SolutionCheck, buildSetValueFixes } from './helpers';
import { describeShortDeadline, buildUsefulTestFixes } from './useful-test';

/** Smallest relative excess of the maximum risk over the Bayes risk that is reported (heuristic). */
const MIN_RELATIVE_RISK_GAP = 1e-4;

export const checkPriorDecides: SolutionCheck = (context) => {
  const { design } = context.solution;
  if (!design || design.plan || design.randomization || !design.region) return null;
  const { region, priorLogOdds, decision } = design;
  const [lower, upper] = [logistic(region.lower), logistic(region.upper)];
  const digits = Math.min(Math.ceil(2 - Math.log10(1 - lower / upper)), 15);
  const endpoints = [lower, upper].map((end) => (digits > 4 ? formatNumber(end, digits) : formatProbability(end)));
  const terminology = createTerminology(context.spec);
  const message =
    `The prior decides: P(H1) = ${formatProbability(logistic(priorLogOdds))} is not between ${endpoints.join(' and ')}, where observing pays, ` +
    `so the rule is to ${terminology.formatDecision(decision ?? 0)} at once. To observe, move the prior into that interval or lower the cost of ${terminology.sampleSize.singleUnit}.${describeShortDeadline(context)}`;
  return createNote('prior-decides', context.document.getSpan('prior'), message, buildUsefulTestFixes(context));
};

export const checkRandomization: SolutionCheck = (context) => {
  const { design, problem } = context.solution;
  if (!design?.randomization || !design.plan) return null;
  const description = `observes with chance ${formatPercent(design.randomization.testProbability, 4)} and otherwise decides at once`;
  const fixes = problem.targets ? buildNonrandomizedTargetFixes(context) : buildInteriorPriorFixes(context, design);
  const message = problem.targets
    ? `Only a coin meets these targets exactly: the rule ${description}. Tighter targets need no coin.`
    : `The minimax rule tosses a coin: it ${description}, since no prior makes the two risks equal${design.gamma === null ? '' : ` (γ* = ${formatNumber(design.gamma)} is above 0)`}. With a number as the prior there is no coin.`;
  return createNote('randomised-rule', context.document.getSpan('targets', 'prior', 'costs'), message, fixes);
};

export const checkNearlyMinimax: SolutionCheck = ({ document, solution: { problem, design } }) => {
  if (!design?.plan || !design.plan.model.isDiscrete || !isScheduled(problem) || problem.targets) return null;
  const getRisk = (prior: number): number => computeBayesRisk(design.performance, logit(prior));
  const maxRisk = Math.max(getRisk(problem.prior.lower), getRisk(problem.prior.upper));
  if (maxRisk < design.risk * (1 + MIN_RELATIVE_RISK_GAP)) return null;
  const message = `Counts move in steps, so two plans tie at the least favourable prior, with a risk of ${formatNumber(design.risk, 5)}. This is the safer one: its worst case is ${formatNumber(maxRisk, 5)}. Only drawing lots between them would close the gap.`;
  return createNote('nearly-minimax', document.getSpan('prior', 'look_every', 'looks'), message);
};

/** Returns a fix that sets `prior` just inside the nearer end of the continuation region. */
function buildInteriorPriorFixes({ document }: DiagnosticContext, { region, priorLogOdds }: Design): Fix[] {
  if (!region) return [];
  const [lower, upper] = [logistic(region.lower), logistic(region.upper)];
  const isNearerLower = priorLogOdds - region.lower < region.upper - priorLogOdds;
  const prior = isNearerLower ? roundJustInside(lower, upper) : roundJustInside(upper, lower);
  return prior > 0 && prior < 1 ? buildSetValueFixes(document, 'prior', prior) : [];
}

function buildNonrandomizedTargetFixes({ document, solution: { problem, design } }: DiagnosticContext): Fix[] {
  if (!design?.plan) return [];
  const { falseAlarm, miss } =
    problem.targets && design.plan.model.isDiscrete && !isScheduled(problem)
      ? findNonrandomizedTargets(design.plan.model, problem.targets)
      : computeConditionalTargets(design.plan);
  const edits = [document.setNumber('targets.false_alarm', falseAlarm), document.setNumber('targets.miss', miss)];
  const title = `Use the nearest targets that need no coin: false alarms ${falseAlarm}, misses ${miss}`;
  return edits.every((edit) => edit !== null) ? [{ title, edits }] : [];
}

/** Returns targets slightly below the error probabilities of `plan`, which are conditional on observing. */
function computeConditionalTargets(plan: StoppingPlan): Targets {
  const { h0, h1 } = plan.model.hypotheses;
  return {
    falseAlarm: roundJustInside(plan.computeCharacteristics(h0).probability.h1, 0),
    miss: roundJustInside(plan.computeCharacteristics(h1).probability.h0, 0),
  };
}

/** Returns a short decimal near `endpoint`, strictly between it and `bound`. */
function roundJustInside(endpoint: number, bound: number): number {
  const tolerance = Math.min(0.01 * endpoint, Math.abs(bound - endpoint) / 2);
  const interior = endpoint + 1e-4 * Math.sign(bound - endpoint) * tolerance;
  return roundDirected(bound > endpoint ? 'upper' : 'lower', interior, tolerance);
}
