// The only entry to this directory: the test of a Wiener process, whose intensity may be chosen at a cost.
import type { RealFunction } from '../../numerics/real-function';
import { WIENER_SOLVER } from '../continuous/wiener/deadline/bayes-solver';
import { createWienerRiskCurve } from '../continuous/wiener/fixed-sample-risk';
import { WienerModel } from '../model/wiener';
import type { Design } from '../optimize/design';
import { computeFixedSampleTest, type FixedSampleTest } from '../optimize/fixed-sample-test';
import { type Control, isScheduled, type WienerProblem } from '../optimize/problem';
import { designScheduledTest } from '../optimize/scheduled-design';
import { isAdmissible, splitRangesBySign } from './infimum/admissible-set';
import { getUnitInformationRate, InformationCost } from './infimum/information-cost';
import { tabulateExcessRisk } from './infimum/near-optimal';
import { type ControlInfimum, optimizeControl } from './infimum/optimum';
import { designOpenEnded } from './open-ended-design';
import { designScheduledControl } from './scheduled-design';
import type { ControlOptimum, SignalControl } from './signal-control';

export type { SignalControl, ScheduledControl } from './signal-control';
export type { SignedRange } from './infimum/admissible-set';

const ZERO_COST: RealFunction = { evaluate: () => 0, evaluateIn: (arithmetic) => arithmetic.fromNumber(0) };
/** A spec with no `control` has u = 1 at no cost. */
const UNIT_CONTROL: Control = { cost: ZERO_COST, ranges: [], levels: [1] };

export interface SignalSolution {
  /** Null if information is free, or observing has a negative cost. */
  design: Design | null;
  control: SignalControl;
  computeFixedSampleTest(): FixedSampleTest | null;
}

export function solveSignal(problem: WienerProblem): SignalSolution {
  const optimization = optimizeControl(problem);
  const { optimum } = optimization;
  if (problem.control && isScheduled(problem) && !isUnboundedOrFree(problem, optimum)) {
    const { design, scheduled, computeFixedSampleTest } = designScheduledControl(
      { ...problem, control: problem.control },
      optimization,
    );
    return { design, control: createSignalControl(problem, optimization, { scheduled }), computeFixedSampleTest };
  }
  const solved =
    isScheduled(problem) && !problem.control
      ? { design: designScheduledTest(new WienerModel(problem.drift, problem.noise), problem, WIENER_SOLVER) }
      : designOpenEnded(problem, optimization);
  const { design } = solved;
  return {
    design,
    control: createSignalControl(problem, optimization, solved),
    computeFixedSampleTest: () =>
      design &&
      computeFixedSampleTest(design, (weights) => createWienerRiskCurve(design, weights, problem.loss, optimum.M)),
  };
}

function createSignalControl(
  problem: WienerProblem,
  optimization: ControlInfimum,
  details: Partial<SignalControl & SignalSolution>,
): SignalControl {
  const { nearOptimal = null, perfectInformationRisk = null, scheduled = null } = details;
  const allowed = problem.control ?? UNIT_CONTROL;
  return {
    ...optimization.optimum,
    nearOptimal,
    perfectInformationRisk,
    scheduled,
    informationCost: new InformationCost(allowed.cost, problem.costs.time),
    unitInformationRate: getUnitInformationRate(problem),
    signedRanges: splitRangesBySign(allowed),
    isAdmissible: (u) => isAdmissible(allowed, u),
    tabulateExcessRisk: (maxPoints) => tabulateExcessRisk(problem, optimization, maxPoints),
  };
}

/** With no deadline, looks are irrelevant if the running cost is negative, or is 0 at a finite intensity. */
function isUnboundedOrFree({ schedule }: WienerProblem, { M, minimizer, negativeCostAt }: ControlOptimum): boolean {
  return schedule.deadline === null && (negativeCostAt !== null || (M === 0 && Number.isFinite(minimizer)));
}
