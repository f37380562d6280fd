import { designPoisson } from '../continuous/poisson/design';
import { createPoissonRiskCurve } from '../continuous/poisson/fixed-sample-risk';
import { POISSON_SOLVER } from '../continuous/poisson/solver';
import { type SignalControl, type SignalSolution, solveSignal } from '../control/index';
import { BinomialModel } from '../model/binomial';
import type { Model, ModelName, PerHypothesis } from '../model/model';
import { PoissonModel } from '../model/poisson';
import { WienerModel } from '../model/wiener';
import type { Design } from '../optimize/design';
import type { RiskCurve } from '../optimize/fixed-sample-risk';
import { computeFixedSampleTest } from '../optimize/fixed-sample-test';
import { type Control, type DesignGoal, isScheduled, type Loss, type Problem } from '../optimize/problem';
import { designScheduledTest } from '../optimize/scheduled-design';
import { isCheapToSolve } from '../optimize/work-limits';

/** The settings of a problem that only some models offer, with the values that the others imply. */
export interface ModelOptions {
  /** Null if the variance follows from the mean. */
  noise: number | null;
  loss: Loss;
  control: Control | null;
}

/** The optimal design of a problem, and its fixed-sample baseline. */
export interface FamilySolution extends Omit<SignalSolution, 'control'> {
  /** Null for counts. */
  control: SignalControl | null;
}

interface ModelFamily<P extends Problem> {
  createModel(problem: P): Model;
  getOptions(problem: P): ModelOptions;
  solve(problem: P): FamilySolution;
  /** Returns the test with no schedule that a scheduled one is compared with, or null if there is no comparison. */
  designOpenEnded(problem: P, goal: DesignGoal): Design | null;
}

const COUNT_OPTIONS: ModelOptions = { noise: null, loss: 'zero-one', control: null };
const EVERY_TRIAL = { kind: 'periodic', every: 1, deadline: null } as const;

/** Trials have no continuous time. Their open-ended test has a look after every trial, if that is cheap to solve. */
const TRIAL_FAMILY: Omit<ModelFamily<Problem>, 'createModel'> = {
  getOptions: () => COUNT_OPTIONS,
  solve(problem) {
    const design = designScheduledTest(createModel(problem), problem);
    return { design, control: null, computeFixedSampleTest: () => computeFixedSampleTest(design) };
  },
  designOpenEnded(problem, goal) {
    const { schedule } = problem;
    if (schedule.kind === 'periodic' && schedule.every === 1 && schedule.deadline === null) return null;
    const model = createModel(problem);
    if (!isCheapToSolve(model, EVERY_TRIAL, goal.costs)) return null;
    return designScheduledTest(model, { ...goal, schedule: EVERY_TRIAL });
  },
};

/** The only dispatch on the model's name in the core. */
const MODEL_FAMILIES: { [Name in ModelName]: ModelFamily<Extract<Problem, { model: Name }>> } = {
  poisson: {
    createModel: ({ rates }) => new PoissonModel(rates),
    getOptions: () => COUNT_OPTIONS,
    solve(problem) {
      const model = createModel(problem);
      const design = isScheduled(problem)
        ? designScheduledTest(model, problem, POISSON_SOLVER)
        : designPoisson(problem);
      const createRiskCurve = (weights: PerHypothesis): RiskCurve =>
        createPoissonRiskCurve(model, weights, problem.costs.time);
      return { design, control: null, computeFixedSampleTest: () => computeFixedSampleTest(design, createRiskCurve) };
    },
    designOpenEnded: (problem, goal) => designPoisson({ ...problem, ...goal }),
  },
  wiener: {
    createModel: ({ drift, noise }) => new WienerModel(drift, noise),
    getOptions: (problem) => problem,
    solve: solveSignal,
    designOpenEnded: (problem, goal) => solveSignal({ ...problem, ...goal }).design,
  },
  binomial: { ...TRIAL_FAMILY, createModel: ({ proportions }) => new BinomialModel(proportions) },
  'two-rates': { ...TRIAL_FAMILY, createModel: ({ ratio, share }) => new BinomialModel(ratio, share) },
};

export function getModelFamily(problem: Problem): ModelFamily<Problem> {
  return MODEL_FAMILIES[problem.model];
}

/** For a controlled signal, returns the model at an intensity of 1; the plan has the model at the chosen one. */
export function createModel(problem: Problem): Model {
  return getModelFamily(problem).createModel(problem);
}

export function getModelOptions(problem: Problem): ModelOptions {
  return getModelFamily(problem).getOptions(problem);
}

export function getHypotheses(problem: Problem): PerHypothesis {
  return createModel(problem).hypotheses;
}
