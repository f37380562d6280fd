import { maximizeMeanTime } from '../../evaluate/worst-case';
import { createLooks, type LookSchedule } from '../../plan/schedule';
import type { Candidate } from '../bayes-problem';
import { chooseBlockSize, curtailLimits, groupLooks } from './blocks';
import { guessMultipliers } from './initial-guess';
import {
  approachTargets,
  evaluateIntegerPlan,
  findHullVertex,
  type HullVertex,
  type IntegerSearchResult,
  searchIntegerPlans,
} from './integer-search';
import { solveKieferWeiss } from './kiefer-weiss';
import type { MultiplierGuess } from './lagrange-multipliers';
import { evaluateLagrangian, type Multipliers, type TargetSearch } from './target-search';

/** As a fraction of the distance between the hypotheses: the discreteness of the errors hides anything finer. */
const KIEFER_WEISS_TOLERANCE = 0.01;
/** Plans within this relative distance of the targets have their worst case at about the same parameter value. */
const COARSE_TOLERANCE = 0.02;

type CoarseSolution = MultiplierGuess & { candidate: Candidate; search: TargetSearch };

/** Searches the plans for counts that end at one horizon. With `isMinimax`, the mean time is the worst-case one. */
export function searchHorizon(base: TargetSearch, minDeadline: number, incumbentTime: number): IntegerSearchResult {
  const { model, criterion } = base.optimizer;
  const { isMinimax } = base.request;
  const schedule = base.optimizer.schedule as LookSchedule;
  const [looks, blockSize] = [createLooks(schedule), chooseBlockSize(model, schedule)];
  const blocks = groupLooks(looks, blockSize);
  const solveCoarsely = (search: TargetSearch, last: CoarseSolution | null): CoarseSolution => {
    const evaluate = (multipliers: Multipliers): HullVertex => findHullVertex(search, blocks, multipliers);
    const approach = approachTargets(evaluate, last ?? guessMultipliers(search, minDeadline), 0, COARSE_TOLERANCE);
    return { ...approach, candidate: approach.nearest.candidate, search };
  };
  const minimax = isMinimax ? solveKieferWeiss(base, KIEFER_WEISS_TOLERANCE, solveCoarsely) : null;
  const search = minimax?.search ?? base;
  const guess = minimax ?? guessMultipliers(base, minDeadline);
  const result = searchIntegerPlans(search, blocks, guess, blockSize === 1 ? incumbentTime : Infinity);
  if (blockSize > 1) {
    // The bound for blocks does not hold for a plan that may stop within them.
    result.bound = evaluateLagrangian(findHullVertex(search, looks, result.multipliers), result.multipliers);
    const limits = result.fastest && curtailLimits(model, looks, blockSize, result.fastest.limits, criterion.stopEarly);
    result.fastest = limits && evaluateIntegerPlan(search, looks, limits);
  }
  if (result.fastest && isMinimax) result.fastest.meanTime = maximizeMeanTime(model, result.fastest.candidate).meanTime;
  return result;
}
