import { formatNumber } from '../../../numerics/format';
import { Random } from '../../../numerics/random';
import { UnsolvableProblemError } from '../../errors';
import type { Design } from '../../optimize/design';
import { getTestProbability } from '../../optimize/randomization';
import { getSideHypotheses } from '../../plan/limit-table';
import type { StoppingPlan } from '../../plan/stopping-plan';
import { addToHistogram, createHistogram, type Histogram } from './histogram';
import { samplePath, type SimulatedPath } from './paths';
import { createPlanWalks } from './plan-walks';
import { RunningStatistics, type SimulationEstimates } from './running-statistics';
import type { Walk, WalkStop } from './walk';

const MAX_RUNS = 1e9;
/** Bounds the runs times the events, looks or knots per run. */
const MAX_STEPS = 1e10;
/** Above this, products of the parameter value with times and distances could overflow. */
const MAX_THETA = 1e100;
/** A few milliseconds of work. */
const STEPS_PER_REPORT = 2 ** 15;
const PATH_COUNT = 6;
/** Fewer paths are sampled if they would take more steps than this, but always one. */
const MAX_PATH_STEPS = 1e7;

export interface SimulationOptions {
  runs: number;
  /** Any safe integer. With the parameter value, it determines every draw. */
  seed: number;
  /** Receives the completed fraction of the runs, every few milliseconds. */
  onProgress?: (fraction: number) => void;
}

/** The result of simulating a design, randomization included, at one parameter value. */
export interface Simulation extends SimulationEstimates {
  truth: number;
  /** Null if the design never observes. */
  histogram: Histogram | null;
  /** Samples a few more runs that observe, the same at every call. */
  samplePaths(): SimulatedPath[];
}

/** Simulates a design at a `theta` in the model's range, in constant memory and with no use of exact results. */
export function simulateDesign(design: Design, theta: number, options: SimulationOptions): Simulation {
  const { runs, seed, onProgress } = options;
  checkRequest(theta, options);
  const simulator = design.plan && createPlanSimulator(design.plan, theta, options);
  const testProbability = getTestProbability(design);
  const immediateH1Probability = design.randomization?.h1Probability ?? Number(design.decision === 1);
  const random = new Random(seed, theta);
  let completedRuns = 0;
  let stepsToReport = STEPS_PER_REPORT;
  const countStep = (): void => {
    if (--stepsToReport > 0) return;
    stepsToReport = STEPS_PER_REPORT;
    onProgress?.(completedRuns / runs);
  };

  const statistics = new RunningStatistics();
  for (; completedRuns < runs; completedRuns++) {
    if (simulator && (testProbability === 1 || random.drawBernoulli(testProbability))) {
      const { time, side } = simulator.walk(random, countStep);
      addToHistogram(simulator.histogram, time);
      statistics.add(time, side === simulator.h1Side);
    } else {
      countStep();
      if (simulator) simulator.histogram.immediateCount++;
      statistics.add(0, random.drawBernoulli(immediateH1Probability));
    }
  }
  onProgress?.(1);
  const { histogram, samplePaths } = simulator ?? { histogram: null, samplePaths: () => [] };
  return { truth: theta, ...statistics.getEstimates(), histogram, samplePaths };
}

function checkRequest(theta: number, { runs, seed }: SimulationOptions): void {
  const check = (isValid: boolean, code: string, message: string): void => {
    if (!isValid) throw new UnsolvableProblemError(code, message, code.slice('bad-'.length));
  };
  const isValidRuns = Number.isInteger(runs) && runs >= 1 && runs <= MAX_RUNS;
  check(isValidRuns, 'bad-runs', `The number of runs must be a whole number from 1 to ${formatNumber(MAX_RUNS)}.`);
  check(Number.isSafeInteger(seed), 'bad-seed', `The seed must be a whole number within ±${Number.MAX_SAFE_INTEGER}.`);
  check(Math.abs(theta) <= MAX_THETA, 'bad-truth', `The truth must be a number within ±${formatNumber(MAX_THETA)}.`);
}

interface PlanSimulator {
  walk: Walk;
  h1Side: WalkStop['side'];
  histogram: Histogram;
  samplePaths(): SimulatedPath[];
}

/** The exact mean time only sizes the work, the bins and the sample paths. */
function createPlanSimulator(plan: StoppingPlan, theta: number, { runs, seed }: SimulationOptions): PlanSimulator {
  const meanTime = Math.max(plan.computeCharacteristics(theta).meanTime, 1e-300);
  const { walk, denseWalk = walk, meanSteps } = createPlanWalks(plan, theta, meanTime);
  checkWork(runs, meanSteps);
  const decisions = getSideHypotheses(plan);
  const samplePaths = (): SimulatedPath[] => {
    const random = new Random(seed, theta, 1);
    const length = Math.min(PATH_COUNT, Math.ceil(MAX_PATH_STEPS / meanSteps));
    return Array.from({ length }, () => samplePath(denseWalk, random, decisions));
  };
  const h1Side = decisions.upper === 'h1' ? 'upper' : 'lower';
  return { walk, h1Side, histogram: createHistogram(plan.schedule, meanTime), samplePaths };
}

function checkWork(runs: number, meanSteps: number): void {
  const maxRuns = Math.floor(MAX_STEPS / meanSteps);
  if (runs <= maxRuns) return;
  const suggestion = maxRuns > 0 ? `Ask for at most ${maxRuns} runs.` : 'Not even one run fits.';
  const message = `A run of this test takes about ${formatNumber(meanSteps, 2)} events or looks, and a simulation may take ${formatNumber(MAX_STEPS)} in all. ${suggestion}`;
  throw new UnsolvableProblemError('simulation-too-long', message, 'runs');
}
