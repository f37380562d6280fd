import { isScheduled, type Design, type Solution } from '../core/index';
import { formatPercent, formatList } from '../numerics/format';
import { describeIntensityRestriction, describeUnattainedOptimum, hasControl } from './control/index';
import { MAX_DIGITS, roundDirected } from './rounding';
import type { Terminology } from './terminology';

/** Returns the optimality claim: the criterion and the class of tests compared. No other function makes one. */
export function describeOptimality(solution: Solution, design: Design, terms: Terminology): string {
  const { targets, prior } = solution.problem;
  const unattainedNote = describeUnattainedOptimum(solution);
  if (unattainedNote) return unattainedNote;
  const testClass = describeTestClass(solution, terms);
  if (!targets) {
    const priorPhrase = prior.lower < prior.upper ? 'the least favourable of the allowed priors' : 'the stated prior';
    return `No ${testClass} has a smaller expected total cost, at ${priorPhrase}.`;
  }
  const criterion = describeCriterion(solution, terms);
  if (design.meanTimeLowerBound === null) return `No ${testClass}, with errors as small, has a smaller ${criterion}.`;
  const searchClaim = `Of the plans that the search found within the targets, this has the smallest ${criterion}.`;
  if (design.meanTimeLowerBound === 0) return searchClaim;
  const lowerBound = roundDirected('lower', design.meanTimeLowerBound, design.meanTimeLowerBound / 1000);
  return `${searchClaim} No ${testClass} can meet them with less than ${terms.formatDuration(lowerBound, MAX_DIGITS)}.`;
}

function describeTestClass(solution: Solution, terms: Terminology): string {
  const { stopEarly } = solution.problem;
  const restrictions = [
    isScheduled(solution.problem) && 'on the same schedule',
    describeIntensityRestriction(solution),
    stopEarly !== 'both' && `that stops early only for ${terms.formatVerdict(stopEarly)}`,
  ];
  return ['test', ...restrictions.filter(Boolean)].join(' ');
}

function describeCriterion(solution: Solution, terms: Terminology): string {
  const { fastestAt, prior } = solution.problem;
  const mean = hasControl(solution) ? 'mean cost of observing' : `mean ${terms.sampleSize.noun}`;
  if (fastestAt === 'worst') return `${mean} at its worst true ${terms.parameter}`;
  if (fastestAt === null) {
    return `${mean}, averaged over H0 and H1${prior.lower === 0.5 ? '' : ` with ${formatPercent(prior.lower)} on H1`}`;
  }
  return `${mean}${fastestAt.length > 1 ? ', averaged over' : ' at'} ${formatList(fastestAt.map((theta) => terms.formatTheta(theta)))}`;
}
