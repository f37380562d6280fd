import { type Bounds, containsStrictly } from '../../model/bounds';
import { BAYES_CRITERION, type BayesSolver, type Candidate } from '../../optimize/bayes-problem';
import { PlanOptimizer } from '../../optimize/plan-optimizer';
import type { Costs } from '../../optimize/problem';
import { createLooks, type Looks, OPEN_ENDED, roundLookTime, type Schedule } from '../../plan/schedule';
import type { ControlGrid } from './control-grid';
import { createPolicyEvaluator, toPolicyBoundary } from './controlled-plan';
import { computeLevelHull, solveHjb } from './hjb-solver';
import type { LlrModel } from './llr-model';
import { solvePolicyAtLooks } from './look-backward-induction';
import { type ControlLevel, type PiecewisePolicy, shiftStages } from './piecewise-policy';

/** Work limit for one design, in looks solved: a few seconds. */
export const MAX_POLICY_WORK = 6000;
/** Work of one backward and two forward passes in continuous time, in the same unit. */
const CONTINUOUS_PASS_WORK = 40;

/** Thrown when a design exceeds `MAX_POLICY_WORK`. */
export class WorkLimitError extends Error {}

/** The result of backward induction for one set of costs. `start` is in centered log odds. */
interface BayesPolicy {
  region: Bounds;
  getValueRatio(start: number): number;
  /** `firstIndex` fixes the first level; null selects the optimal one. */
  getPolicy(start: number, firstIndex: number | null): PiecewisePolicy | null;
  /** With looks: the best first level, and the relative increase in risk from any other. */
  evaluateFirstLevels?(start: number): { bestIndex: number; getRegret(firstIndex: number): number };
}

/** Runs backward induction for any costs. Caches the last result and counts the work. */
export class PolicySolver {
  private cached: { costs: Costs; solution: BayesPolicy } | null = null;
  private work = 0;

  constructor(
    readonly grid: ControlGrid,
    readonly schedule: Schedule,
  ) {}

  solve(costs: Costs): BayesPolicy {
    const { cached, schedule } = this;
    if (cached?.costs.miss === costs.miss && cached.costs.falseAlarm === costs.falseAlarm) return cached.solution;
    const solution =
      schedule.kind === 'continuous'
        ? this.solveContinuousTime(costs, schedule.deadline as number)
        : this.solveAtLooks(costs, createLooks(schedule));
    this.cached = { costs, solution };
    return solution;
  }

  private addWork(work: number): void {
    if ((this.work += work) > MAX_POLICY_WORK) throw new WorkLimitError();
  }

  private solveContinuousTime(costs: Costs, deadline: number): BayesPolicy {
    this.addWork(CONTINUOUS_PASS_WORK);
    const { times, stages, getValueRatio } = solveHjb(computeLevelHull(this.grid.levels), costs, deadline);
    const [region] = stages;
    const getPolicy = (start: number): PiecewisePolicy | null =>
      containsStrictly(region, start) ? { times, stages: shiftStages(start, stages) } : null;
    return { region, getValueRatio, getPolicy };
  }

  private solveAtLooks(costs: Costs, looks: Looks): BayesPolicy {
    const { first: initial, stages } = solvePolicyAtLooks(this.grid, looks, costs, () => this.addWork(1));
    const times = [0, ...stages.map((_, look) => roundLookTime(looks.getTime(look)))];
    return {
      region: initial.stage,
      getValueRatio(start) {
        if (!containsStrictly(initial.stage, start)) return 1;
        const { getRisk, bestIndex } = initial.findBestLevel(start);
        return Math.min(getRisk(bestIndex) / Math.exp(Math.min(start, 0)), 1);
      },
      getPolicy: (start, firstIndex) => {
        const levels: ControlLevel[] = [this.grid.levels[firstIndex ?? initial.findBestLevel(start).bestIndex]];
        const initialStage = { lower: -Infinity, upper: Infinity, cutpoints: [], levels };
        return { times, stages: [initialStage, ...shiftStages(start, stages)] };
      },
      evaluateFirstLevels(start) {
        const { getRisk, bestIndex } = initial.findBestLevel(start);
        return { bestIndex, getRegret: (firstIndex) => getRisk(firstIndex) / getRisk(bestIndex) - 1 };
      },
    };
  }
}

export interface PolicyCandidate extends Candidate {
  policy: PiecewisePolicy;
}

/**
 * Adapts policies to the searches for a prior and for targets. A candidate reports its mean running cost divided by
 * `costs.time` as its mean time. No deadline bounds that value, so the searches get an open-ended schedule.
 */
export class PolicyOptimizer extends PlanOptimizer {
  constructor(
    private readonly llrModel: LlrModel,
    private readonly policySolver: PolicySolver,
    private readonly firstIndex: number | null = null,
  ) {
    super(llrModel, OPEN_ENDED, BAYES_CRITERION);
  }

  protected override createSolver(costs: Costs): BayesSolver {
    const { llrModel, policySolver, firstIndex } = this;
    const { schedule } = policySolver;
    const { region, getValueRatio, getPolicy } = policySolver.solve(costs);
    const solveFrom = (start: number): PolicyCandidate | null => {
      const policy = getPolicy(start, firstIndex);
      if (!policy) return null;
      const { computeCharacteristics, getDistribution } = createPolicyEvaluator(llrModel, schedule, policy);
      return {
        policy,
        getBoundary: () => toPolicyBoundary(schedule, policy),
        getDistribution,
        computeCharacteristics(theta) {
          const { probability, meanCost } = computeCharacteristics(theta);
          return { probability, meanTime: meanCost / costs.time };
        },
      };
    };
    const getRegion = (): Bounds | null =>
      containsStrictly(region, 0) ? { lower: region.lower, upper: region.upper } : null;
    const flags = schedule.kind === 'continuous' && ({ isNullOutsideRegion: true } as const);
    return { solveFrom, getRegion, getValueRatio, ...flags };
  }
}
