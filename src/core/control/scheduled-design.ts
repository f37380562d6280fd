import { formatNumber } from '../../numerics/format';
import { roundToSignificantDigits } from '../../numerics/round-numbers';
import { logit } from '../../numerics/special';
import { UnsolvableProblemError } from '../errors';
import { isBayes } from '../optimize/bayes-problem';
import type { Design } from '../optimize/design';
import { getRequiredLlrVariance } from '../optimize/fixed-sample-size';
import type { FixedSampleTest } from '../optimize/fixed-sample-test';
import type { Control, DesignGoal } from '../optimize/problem';
import { computeOpenEndedRisk } from '../optimize/scheduled-design';
import { computeBayesRisk } from '../optimize/zero-one-loss';
import { createLooks } from '../plan/schedule';
import type { StoppingPlan } from '../plan/stopping-plan';
import { splitRangesBySign } from './infimum/admissible-set';
import { getUnitInformationRate } from './infimum/information-cost';
import type { ControlInfimum } from './infimum/optimum';
import { designOpenEnded } from './open-ended-design';
import { computeMeanRunningCost, optimizeConstantIntensity } from './policy/constant-intensity';
import { buildControlGrid, type ControlGrid, type ControlledProblem } from './policy/control-grid';
import { designControlledTest } from './policy/controlled-design';
import { compareFixedSample } from './policy/fixed-sample';
import type { ControlOptimum, ScheduledControl } from './signal-control';

/** A relative saving of an adaptive intensity over a constant one that is below this is within the solver's error. */
const MIN_RELATIVE_SAVING = { continuous: 5e-5, looks: 1e-5 };
const MIN_RELATIVE_GAP = 7e-5;

type ControlledSolution = { design: Design; scheduled: ScheduledControl; computeFixedSampleTest(): FixedSampleTest };

/** Returns the better of the best constant intensity and the best control policy, under a deadline or looks. */
export function designScheduledControl(problem: ControlledProblem, optimization: ControlInfimum): ControlledSolution {
  checkSolvable(problem, optimization.optimum);
  const grid = buildControlGrid(problem, optimization, computeOneLookIntensities(problem));
  const constant = optimizeConstantIntensity(problem, grid);
  const canHelp = canAdaptationHelp(problem, optimization, grid, constant.design);
  const adaptive = canHelp ? designControlledTest(problem, grid, constant) : constant.design;
  const design = adaptive && isBetter(problem, adaptive, constant.design) ? adaptive : constant.design;
  if (!adaptive) design.isBayes = false;
  const { plan } = design;
  const [meanCost, constantCost] = [design, constant.design].map(computeMeanRunningCost);
  const constantRisk = problem.targets ? design.risk - meanCost + constantCost : constant.design.risk;
  const scheduled = {
    initialIntensity: plan && (plan.controlPolicy?.signalModel ?? plan.model).intensity,
    meanCost,
    constant: constant.design.plan && { u: constant.level.u, risk: constantRisk, meanCost: constantCost },
    searchLimit: plan && getReachedSearchLimit(problem.control, grid, plan),
    isConstantFallback: !adaptive,
  };
  return { design, scheduled, computeFixedSampleTest: () => compareFixedSample(problem, grid, design) };
}

function getReachedSearchLimit(control: Control, { levels }: ControlGrid, plan: StoppingPlan): number | null {
  const [{ u }] = levels.slice(-1);
  const isUnbounded = splitRangesBySign(control).some(({ sign, upper }) => sign * u > 0 && upper === Infinity);
  return isUnbounded && Math.abs(u) === (plan.controlPolicy?.maxIntensity ?? Math.abs(plan.model.intensity)) ? u : null;
}

/** The open-ended risk is a lower bound, and an adaptive intensity recovers only a small part of a small gap to it. */
function canAdaptationHelp(
  problem: ControlledProblem,
  optimization: ControlInfimum,
  { levels }: ControlGrid,
  design: Design,
): boolean {
  const { schedule } = problem;
  if (levels.length === 1 || (schedule.kind !== 'continuous' && createLooks(schedule).count === 1)) return false;
  const solveOpenEnded = (goal: DesignGoal): Design | null =>
    designOpenEnded({ ...problem, ...goal }, optimization).design;
  const openEndedRisk = computeOpenEndedRisk(problem, design, solveOpenEnded) ?? 0;
  return !design.plan || design.risk > openEndedRisk * (1 + MIN_RELATIVE_GAP);
}

function isBetter({ schedule, targets, prior }: ControlledProblem, adaptive: Design, constant: Design): boolean {
  if (!constant.plan || !adaptive.plan) return !constant.plan;
  const getMaxRisk = ({ performance }: Design): number =>
    Math.max(...[prior.lower, prior.upper].map((end) => computeBayesRisk(performance, logit(end))));
  const getScore = targets ? computeMeanRunningCost : getMaxRisk;
  const minSaving = MIN_RELATIVE_SAVING[schedule.kind === 'continuous' ? 'continuous' : 'looks'];
  return getScore(adaptive) < getScore(constant) * (1 - minSaving);
}

/** Throws an `UnsolvableProblemError` that states the cause if no sequential test can be returned. */
function checkSolvable(problem: ControlledProblem, { M, minimizer, negativeCostAt }: ControlOptimum): void {
  const { control, costs, schedule } = problem;
  if (negativeCostAt !== null) {
    const incomeRate = formatNumber(-(control.cost.evaluate(negativeCostAt) + costs.time));
    const message = `Observing earns money: at u = ${formatNumber(negativeCostAt, 7)}, control and time together bring in ${incomeRate} a unit of time, so the best rule never stops before the deadline. Raise the cost of time or of control, or leave that u out.`;
    throw new UnsolvableProblemError('unbounded-cost', message, 'control.cost');
  }
  if (M === 0 && !Number.isFinite(minimizer) && schedule.kind === 'continuous') {
    const message =
      'Information is free: its price falls to nothing as u grows without bound, so a strong enough signal decides at once with no risk, whatever the deadline. Bound the range of u.';
    throw new UnsolvableProblemError('free-information', message, 'control.range');
  }
  if (!isBayes(problem) && hasMultipleIntensities(control)) {
    const key = problem.stopEarly === 'both' ? 'fastest_at' : 'stop_early';
    const message = `${key} cannot be combined with a choice of intensity. Allow one u, such as control.levels: [1], or leave ${key} out.`;
    throw new UnsolvableProblemError('control-with-objective', message, key);
  }
}

function hasMultipleIntensities({ ranges, levels }: Control): boolean {
  const magnitudes = [...levels, ...ranges.flatMap(({ lower, upper }) => [lower, upper])].map(Math.abs);
  const nonzero = new Set(magnitudes.filter((magnitude) => magnitude > 0));
  return nonzero.size > 1 || ranges.some(({ lower, upper }) => lower < upper);
}

/** Returns the ±u at which the first look alone meets the targets. The next grid level would cost more than needed. */
function computeOneLookIntensities(problem: ControlledProblem): number[] {
  const { targets, schedule } = problem;
  if (!targets || schedule.kind === 'continuous') return [];
  const unitInformation = getUnitInformationRate(problem) * createLooks(schedule).getTime(0);
  const u = roundToSignificantDigits(Math.sqrt(getRequiredLlrVariance(targets) / unitInformation) * (1 + 2e-9), 10);
  return [u, -u];
}
