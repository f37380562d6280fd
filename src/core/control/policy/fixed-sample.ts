import type { PerHypothesis } from '../../model/model';
import { WienerModel } from '../../model/wiener';
import type { Design } from '../../optimize/design';
import { minimizeRiskOverLengths, minimizeRiskOverLooks } from '../../optimize/fixed-sample-risk';
import { getRequiredLlrVariance } from '../../optimize/fixed-sample-size';
import { computeExpectedLoss, type FixedSampleTest, getErrorWeights } from '../../optimize/fixed-sample-test';
import type { Targets } from '../../optimize/problem';
import { createLooks, getFirstLookTime } from '../../plan/schedule';
import type { ControlGrid, ControlledProblem } from './control-grid';
import type { ControlLevel } from './piecewise-policy';

/** Grid points up to the natural scale of the test length, which sets the resolution of the search. */
const LENGTH_GRID_SIZE = 1e8;

/** Returns the fixed-sample tests with the lowest risk and with the errors of `design`, each at its best intensity. */
export function compareFixedSample(problem: ControlledProblem, grid: ControlGrid, design: Design): FixedSampleTest {
  const { performance } = design;
  const { schedule } = problem;
  const weights = getErrorWeights(design);
  const getRisk = (level: ControlLevel): number => computeFixedRisk(problem, level, weights);
  const risk = getRisk(grid.levels[grid.findMinimum(getRisk)]);
  const errors = { falseAlarm: performance.h0.errorProbability ?? 0, miss: performance.h1.errorProbability ?? 0 };
  if (!(Math.min(errors.falseAlarm, errors.miss) > 0)) return { time: null, risk };
  const index = findCheapestLevel(errors, grid, schedule.deadline ?? Infinity, getFirstLookTime(schedule));
  const { u, information } = grid.levels[index];
  return { time: getRequiredLlrVariance(errors) / information, risk, u };
}

/** Returns the minimum risk of a fixed-sample test at one level. `weights` are the prior-weighted error costs. */
export function computeFixedRisk(problem: ControlledProblem, level: ControlLevel, weights: PerHypothesis): number {
  const { u, cost } = level;
  const { drift, noise, schedule } = problem;
  const model = new WienerModel(drift, noise, u);
  const getLoss = (length: number): number => computeExpectedLoss(model, weights, length);
  const immediateRisk = Math.min(weights.h0, weights.h1);
  if (schedule.kind !== 'continuous') return minimizeRiskOverLooks(cost, getLoss, immediateRisk, createLooks(schedule));
  const deadline = schedule.deadline as number;
  const step = Math.min(deadline, immediateRisk / cost, 1 / model.bhattacharyyaRate) / LENGTH_GRID_SIZE;
  const getLength = (index: number): number => index * step;
  const curve = { runningCost: cost, getExpectedLoss: getLoss, getLength, startIndex: LENGTH_GRID_SIZE };
  return minimizeRiskOverLengths(curve, immediateRisk, deadline);
}

/** Returns the index of the level that meets `errors` at the lowest cost by `maxTime`, or else the last index. */
export function findCheapestLevel(errors: Targets, { levels }: ControlGrid, maxTime: number, minTime: number): number {
  const minInformation = getRequiredLlrVariance(errors);
  const getCost = ({ cost, information }: ControlLevel): number =>
    information * maxTime < minInformation ? Infinity : cost * Math.max(minInformation / information, minTime);
  const last = levels.length - 1;
  return levels.reduce((best, level, index) => (getCost(level) < getCost(levels[best]) ? index : best), last);
}
