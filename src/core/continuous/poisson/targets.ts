import { findRootNewton } from '../../../numerics/roots';
import { UnsolvableProblemError } from '../../errors';
import { checkTableWidth, toCanonicalModel } from '../../evaluate/poisson/canonical-model';
import type { TabulatedScale } from '../../evaluate/poisson/tabulated-scale';
import { type ExitSummary, type StartDistances, TwoSidedExit } from '../../evaluate/poisson/two-sided-exit';
import type { Model } from '../../model/model';
import { orientErrors, type Targets } from '../../optimize/problem';
import { ALWAYS_OBSERVE, type TestProbabilities } from './bayes-rule';
import { safeguardStep } from './thresholds';

/** The test that attains given error targets, with the higher rate as H1. */
interface TargetStart {
  start: StartDistances;
  probabilities: TestProbabilities;
}

/**
 * The lower line is hit without overshoot, so Wald's formula gives its distance exactly. The upper line is then solved
 * for the false alarm target. If even a start on that line falls short of the target, randomization adds the rest.
 */
export function findStartForTargets(scale: TabulatedScale, targets: Targets): TargetStart {
  const { falseAlarm, miss } = targets;
  if (!(falseAlarm + miss < 1)) {
    const message = 'The two targets add up to 1 or more, which a coin achieves with no data. Make them smaller.';
    throw new UnsolvableProblemError('targets-too-loose', message, 'targets');
  }
  const toLower = computeWaldDistance(scale, falseAlarm, miss);
  const maxToUpper = computeWaldDistance(scale, miss, falseAlarm);
  checkTableWidth(scale, toLower + maxToUpper, 'targets');
  const twoSidedExit = new TwoSidedExit(scale);
  const fromLine = computeExitFromUpperLine(twoSidedExit, toLower);
  if (fromLine.upper <= falseAlarm) {
    const test = Math.min((1 - falseAlarm) / fromLine.lower, 1);
    const skip = (falseAlarm - fromLine.upper) / fromLine.lower;
    return { start: { toUpper: 0, toLower }, probabilities: { test, skip } };
  }
  const computeStep = (toUpper: number): number => {
    const { start, end, change } = twoSidedExit.setWidth(toUpper + toLower).setStart(toUpper, toLower);
    const logSlope = end.slope / end.value + (start.slope - end.slope) / change.value;
    const excess = Math.log((falseAlarm * end.value) / change.value);
    // Rounding can corrupt the derivative if the lower line is very near; a huge step then forces bisection.
    return logSlope > 0 ? safeguardStep(excess / logSlope, excess, toUpper) : Math.sign(excess) * Number.MAX_VALUE;
  };
  const guess = Math.max(maxToUpper - 1 / 3, maxToUpper / 2);
  const toUpper = findRootNewton(computeStep, guess, 0, maxToUpper);
  return { start: { toUpper, toLower }, probabilities: ALWAYS_OBSERVE };
}

/** Uses the lower rate. */
function computeExitFromUpperLine(twoSidedExit: TwoSidedExit, width: number): ExitSummary {
  return twoSidedExit.setWidth(width).setStart(0, width).computeLowRateExit();
}

/** Returns ln((1 − `otherError`)/`error`), in jumps. */
function computeWaldDistance({ logRatio }: TabulatedScale, otherError: number, error: number): number {
  const slack = 1 - Math.max(otherError, error) - Math.min(otherError, error);
  return Math.log1p(slack / error) / logRatio;
}

/**
 * Returns the nearest error targets that need no randomization, rounded down so that neither exceeds the requested one.
 * Randomization is needed if the target under the lower rate exceeds the error of every start, so that target is
 * reduced, to three significant digits. The other keeps four.
 */
export function findNonrandomizedTargets(model: Model, targets: Targets): Targets {
  const { scale, isSwapped } = toCanonicalModel(model);
  const requested = orientErrors(targets, isSwapped);
  const miss = findLargestDecimal(requested.miss, 4, () => true);
  const twoSidedExit = new TwoSidedExit(scale);
  const isAttainable = (error: number): boolean =>
    computeExitFromUpperLine(twoSidedExit, computeWaldDistance(scale, error, miss)).upper >= error;
  const falseAlarm = findLargestDecimal(requested.falseAlarm, 3, isAttainable);
  return orientErrors({ falseAlarm, miss }, isSwapped);
}

/** Returns the largest number ≤ `max` with `digits` significant digits for which the monotone `predicate` holds. */
function findLargestDecimal(max: number, digits: number, predicate: (value: number) => boolean): number {
  const isAllowed = (value: number): boolean => value <= max && predicate(value);
  let exponent = Math.ceil(Math.log10(max));
  while (!isAllowed(Number(`1e${exponent}`))) exponent--;
  const toDecimal = (units: number): number => Number(`${units}e${exponent + 1 - digits}`);
  let units = 0;
  for (let step = 2 ** Math.ceil(digits * Math.log2(10)); step >= 1; step /= 2) {
    if (isAllowed(toDecimal(units + step))) units += step;
  }
  return toDecimal(units);
}
