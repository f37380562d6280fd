import { formatNumber } from '../../../numerics/format';
import { memoizeByKey } from '../../../numerics/memoize';
import { logistic } from '../../../numerics/special';
import { WIENER_SOLVER } from '../../continuous/wiener/deadline/bayes-solver';
import { UnsolvableProblemError } from '../../errors';
import { WienerModel } from '../../model/wiener';
import type { Design } from '../../optimize/design';
import { getRequiredLlrVariance } from '../../optimize/fixed-sample-size';
import { designScheduledTest } from '../../optimize/scheduled-design';
import { getFirstLookTime } from '../../plan/schedule';
import type { ControlGrid, ControlledProblem } from './control-grid';
import { computeFixedRisk, findCheapestLevel } from './fixed-sample';
import type { ControlLevel } from './piecewise-policy';

/** In grid levels: the typical distance from the fixed-sample test's best intensity to the optimum (heuristic). */
const INITIAL_STRIDE = 4;
/** Typical ratio of the best sequential test's information at the deadline to what the targets require (heuristic). */
const INFORMATION_INFLATION = 1.15;

/** The optimal test at a constant intensity. */
export interface ConstantDesign {
  level: ControlLevel;
  design: Design;
}

/** Returns the constant intensity that minimizes the risk or, with targets, the mean running cost. */
export function optimizeConstantIntensity(problem: ControlledProblem, grid: ControlGrid): ConstantDesign {
  const { levels } = grid;
  const designs = new Map<number, Design | UnsolvableProblemError>();
  const minInformation = problem.targets ? getRequiredLlrVariance(problem.targets) : 0;
  const getScore = memoizeByKey((index) => {
    if (levels[index].information * (problem.schedule.deadline ?? Infinity) < minInformation) return Infinity;
    const design = designAtLevel(problem, levels[index]);
    designs.set(index, design);
    if (design instanceof UnsolvableProblemError) return Infinity;
    return problem.targets ? computeMeanRunningCost(design) : design.risk;
  });
  const getStride = (start: number): number => (grid.hasGapAfter(Math.max(start - 1, 0)) ? 1 : INITIAL_STRIDE);
  const best = chooseStartIndices(problem, grid)
    .map((start) => grid.findLocalMinimum(getScore, start, getStride(start)))
    .reduce((a, b) => (getScore(b) < getScore(a) ? b : a));
  const design = designs.get(best) ?? designAtLevel(problem, levels[best]);
  if (!(design instanceof UnsolvableProblemError)) return { level: levels[best], design };
  if (design.code !== 'deadline-too-short' || levels.length === 1) throw design;
  const message = `Even at the strongest allowed intensity, u = ${formatNumber(levels[best].u, 7)}, ${design.message.replace(/^./, (first) => first.toLowerCase())}`;
  throw new UnsolvableProblemError(design.code, message, design.key, design.suggestedValue);
}

/** Returns the mean cost of control and time under the prior: the risk minus the expected cost of errors. */
export function computeMeanRunningCost({ performance, costs, priorLogOdds }: Design): number {
  const h0 = performance.h0.risk - costs.falseAlarm * (performance.h0.errorProbability ?? 0);
  const h1 = performance.h1.risk - costs.miss * (performance.h1.errorProbability ?? 0);
  return logistic(-priorLogOdds) * h0 + logistic(priorLogOdds) * h1;
}

function designAtLevel(problem: ControlledProblem, { u, cost }: ControlLevel): Design | UnsolvableProblemError {
  const { drift, noise, costs } = problem;
  try {
    const goal = { ...problem, costs: { ...costs, time: cost } };
    return designScheduledTest(new WienerModel(drift, noise, u), goal, WIENER_SOLVER);
  } catch (error) {
    if (error instanceof UnsolvableProblemError) return error;
    throw error;
  }
}

/** Returns the best level for a fixed-sample test and, if a gap separates them, the one with the lowest η too. */
function chooseStartIndices(problem: ControlledProblem, grid: ControlGrid): number[] {
  const { targets, costs, schedule } = problem;
  // At the break-even prior some fixed-sample test always beats deciding immediately, so the levels do not all tie.
  const weight = 1 / (1 / costs.miss + 1 / costs.falseAlarm);
  const maxTime = (schedule.deadline ?? Infinity) / INFORMATION_INFLATION;
  const fixedSampleIndex = targets
    ? findCheapestLevel(targets, grid, maxTime, getFirstLookTime(schedule))
    : grid.findMinimum((level) => computeFixedRisk(problem, level, { h0: weight, h1: weight }));
  const cheapestIndex = grid.findMinimum(({ cost, information }) => cost / information);
  const [from, to] = [Math.min(fixedSampleIndex, cheapestIndex), Math.max(fixedSampleIndex, cheapestIndex)];
  const gaps = grid.anchors.filter((index) => from <= index && index < to && grid.hasGapAfter(index));
  return gaps.length === 0 ? [fixedSampleIndex] : [fixedSampleIndex, cheapestIndex];
}
