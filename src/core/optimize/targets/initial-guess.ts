import type { Jacobian } from '../../../numerics/broyden';
import { normalCdf, normalDensity, normalQuantile } from '../../../numerics/normal';
import { WienerModel } from '../../model/wiener';
import { createLooks } from '../../plan/schedule';
import { getRequiredLlrVariance } from '../fixed-sample-size';
import { PlanOptimizer } from '../plan-optimizer';
import type { Targets } from '../problem';
import { findMultipliers, type MultiplierGuess } from './lagrange-multipliers';
import { type Multipliers, TargetSearch } from './target-search';

/** Plans that take more multiplications than this are worth a solve of a smaller one. */
const LARGE_PLAN = 1e6;
const COARSE_LOOKS = 20;
/** In the targets, relatively: the smaller plan is no closer to the real one than this. */
const COARSE_ERROR = 2e-3;
/** A deadline this many times the least binds so little that Wald's guess is as good. */
const LOOSE_DEADLINE = 3;

/** Returns the start of a search whose deadline is at least `minDeadline`. */
export function guessMultipliers(search: TargetSearch, minDeadline: number): MultiplierGuess {
  const { optimizer, request } = search;
  const { schedule, model, criterion, rates } = optimizer;
  const work = search.estimateWork();
  const slack = (schedule.deadline ?? Infinity) / minDeadline - 1;
  const adjusted = adjustForDeadline(search.computeWaldMultipliers(), request.targets, slack);
  const looks = schedule.kind === 'continuous' ? Infinity : createLooks(schedule).count;
  const isCheap = work < LARGE_PLAN || criterion.isCoarse || (!model.isDiscrete && looks <= COARSE_LOOKS);
  if (isCheap || slack > LOOSE_DEADLINE - 1) return adjusted;

  // A signal with a few looks, and a deadline that binds as hard.
  const deadline = (1 + slack) * getRequiredLlrVariance(request.targets);
  const { h0, h1 } = model.hypotheses;
  const coarse = new PlanOptimizer(
    new WienerModel({ h0: 0, h1: 1 }, 1),
    { kind: 'periodic', every: deadline / Math.min(looks, COARSE_LOOKS), deadline },
    {
      ...criterion,
      fastestAt: criterion.fastestAt?.map((theta) => model.getTilt(theta, h0) / model.getTilt(h1, h0)) ?? null,
    },
  );
  const coarseSearch = new TargetSearch(coarse, request);
  const met = findMultipliers(coarseSearch, guessMultipliers(coarseSearch, deadline / (1 + slack)), COARSE_ERROR);
  if (!met) return adjusted;
  const { falseAlarm, miss } = met.multipliers;
  const unit = 2 * rates.information;
  return { multipliers: { falseAlarm: falseAlarm / unit, miss: miss / unit }, jacobian: met.jacobian };
}

/**
 * Empirical fits to solved plans, which affect only speed. Near the minimum deadline the multipliers grow as the slack
 * to the power −0.8, so raising both changes the errors ever less, while changing their ratio stays effective.
 */
function adjustForDeadline(wald: Multipliers, targets: Targets, deadlineSlack: number): MultiplierGuess {
  const { falseAlarm, miss } = wald;
  const slack = Math.min(Math.max(deadlineSlack, 1e-4), 100);
  const binding = (0.14 / slack) ** 1.6;
  const rise = Math.sqrt(1 + binding);
  // The growth of the log minimum deadline as the logs of both targets fall.
  const tightening = 4 / (1.5 + getRequiredLlrVariance(targets) / 2);
  const commonSlope = 1 / (1 + (0.8 * tightening * binding * (1 + slack)) / (slack * (1 + binding)));
  // There the plan is nearly the fixed-sample test, whose limit gives the ratio of the multipliers and its effect.
  const fixedSampleWeight = binding / (1 + binding);
  const sd = Math.sqrt(getRequiredLlrVariance(targets));
  const scores = [targets.falseAlarm, targets.miss].map((target) => -normalQuantile(target));
  const start = Math.log((miss / falseAlarm) * (targets.falseAlarm / targets.miss));
  const ratioFactor = Math.exp((fixedSampleWeight * (sd * (sd / 2 - scores[0]) - start)) / 2);
  const [falseAlarmSlope, missSlope] = scores.map(
    (score) => 1.1 * (1 - fixedSampleWeight) + (2 * fixedSampleWeight * normalDensity(score)) / normalCdf(-score) / sd,
  );
  const jacobian: Jacobian = [
    [(commonSlope + falseAlarmSlope) / 2, (commonSlope - falseAlarmSlope) / 2],
    [(commonSlope - missSlope) / 2, (commonSlope + missSlope) / 2],
  ];
  return { multipliers: { falseAlarm: (falseAlarm * rise) / ratioFactor, miss: miss * rise * ratioFactor }, jacobian };
}
