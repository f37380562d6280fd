import { formatNumber } from '../../../numerics/format';
import { UnsolvableProblemError } from '../../errors';
import { createLooks, roundLookTime, withDeadline } from '../../plan/schedule';
import { isBayes } from '../bayes-problem';
import { computeFixedSampleSize, computeMinDeadline } from '../fixed-sample-size';
import type { PlanOptimizer, SelectedPlan } from '../plan-optimizer';
import { searchContinuousTime } from './continuous-search';
import { createDeadlineError, listRoundDeadlines } from './deadline-error';
import { countFixedSampleLooks, findFastestByDeadline, generateHorizons, truncateSearch } from './deadline-search';
import { searchHorizon } from './horizon-search';
import { guessMultipliers } from './initial-guess';
import { solveKieferWeiss } from './kiefer-weiss';
import { solveLagrangeMultipliers, type TargetSolution } from './lagrange-multipliers';
import { findNarrowestLines } from './narrowest-lines';
import { type TargetRequest, TargetSearch } from './target-search';

const MIN_TARGET = 1e-15;
/** Within this factor of the minimum deadline, costs can be too large to find; a slightly longer one is suggested. */
const MIN_DEADLINE_FACTOR = 1.001;
/** An error message should not take seconds, so above this many multiplications a deadline is suggested unverified. */
const MAX_SUGGESTION_WORK = 3e6;
/** As a fraction of the distance between the hypotheses. The error in the worst mean time is about its square. */
const KIEFER_WEISS_TOLERANCE = 1e-4;

/** Returns the fastest plan within the error targets, and the costs under which it is optimal. */
export function optimizeForTargets(optimizer: PlanOptimizer, request: TargetRequest): SelectedPlan {
  const { model, schedule } = optimizer;
  const { targets } = request;
  if (Math.min(targets.falseAlarm, targets.miss) < MIN_TARGET) {
    const message = `With a deadline or looks, each target must be at least ${formatNumber(MIN_TARGET)}.`;
    throw new UnsolvableProblemError('beyond-precision', message, 'targets');
  }
  const search = new TargetSearch(optimizer, request);
  const canRandomize = !optimizer.hasDiscreteErrors && isBayes(optimizer.criterion) && !request.isMinimax;
  const minDeadline = schedule.deadline === null ? 0 : computeMinDeadline(model, targets, canRandomize);
  const selected = (schedule.deadline ?? Infinity) >= minDeadline ? runSearch(search, minDeadline) : null;
  if (selected) return selected;
  const { deadline } = schedule;
  const isDiscrete = optimizer.hasDiscreteErrors || decidesH1ByFinalCount(optimizer);
  if (deadline !== null && (isDiscrete || deadline < minDeadline * MIN_DEADLINE_FACTOR)) {
    throw createDeadlineError(schedule, minDeadline, () => findFeasibleDeadline(search, minDeadline));
  }
  const message =
    'No costs were found that give these errors to seven digits. Change a target or the prior a little, or state costs instead.';
  throw new UnsolvableProblemError('beyond-precision', message, 'targets');
}

function runSearch(search: TargetSearch, minDeadline: number): SelectedPlan | null {
  const { optimizer, request } = search;
  const { schedule } = optimizer;
  search.estimateWork();
  if (optimizer.hasDiscreteErrors && schedule.kind !== 'continuous') {
    if (schedule.deadline === null) return findNarrowestLines(search, createLooks(schedule));
    return findFastestByDeadline(search, minDeadline);
  }
  if (schedule.kind === 'continuous') return searchContinuousTime(search, minDeadline);
  const solveAtTheta = (searchAtTheta: TargetSearch, last: TargetSolution | null): TargetSolution | null =>
    solveLagrangeMultipliers(searchAtTheta, last ?? guessMultipliers(searchAtTheta, minDeadline));
  if (!request.isMinimax) return solveAtTheta(search, null);
  return solveKieferWeiss(search, KIEFER_WEISS_TOLERANCE, solveAtTheta);
}

/** True if the count at the deadline alone decides H1, so that event times cannot replace a randomization. */
function decidesH1ByFinalCount({ model, criterion }: PlanOptimizer): boolean {
  return model.isDiscrete && criterion.stopEarly === 'h0';
}

/** Returns the first later deadline that can be solved. With discrete errors, the fixed-sample size always can. */
function findFeasibleDeadline(search: TargetSearch, minDeadline: number): number | undefined {
  const { model, schedule, hasDiscreteErrors } = search.optimizer;
  const deadline = schedule.deadline as number;
  if (hasDiscreteErrors && schedule.kind === 'periodic') {
    const looks = createLooks({ ...schedule, deadline: null });
    const fixedLookCount = countFixedSampleLooks(search, looks);
    let work = 0;
    for (const lookCount of generateHorizons(search, { ...schedule, deadline: null }, minDeadline)) {
      const time = roundLookTime(looks.getTime(lookCount - 1));
      if (time <= deadline * (1 + 1e-9) || (work > MAX_SUGGESTION_WORK && lookCount < fixedLookCount)) continue;
      const laterSearch = truncateSearch(search, schedule, lookCount);
      work += laterSearch.estimateWork();
      if (lookCount === fixedLookCount) return time;
      const shouldVerify = work <= MAX_SUGGESTION_WORK || lookCount > fixedLookCount;
      if (shouldVerify && searchHorizon(laterSearch, minDeadline, Infinity).fastest) return time;
    }
  }
  const needsFixedSize = decidesH1ByFinalCount(search.optimizer) && !hasDiscreteErrors;
  const sufficientDeadline = needsFixedSize ? computeFixedSampleSize(model, search.targets) : minDeadline;
  return listRoundDeadlines(Math.max(sufficientDeadline, deadline * (1 + 1e-9)), schedule).find((laterDeadline) => {
    const laterSearch = search.derive({}, withDeadline(schedule, laterDeadline));
    return laterSearch.estimateWork() > MAX_SUGGESTION_WORK || runSearch(laterSearch, minDeadline) !== null;
  });
}
