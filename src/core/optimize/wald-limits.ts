import { findRootNewton } from '../../numerics/roots';
import { expm1MinusX } from '../../numerics/special';
import { createPrecisionError } from '../errors';
import type { Bounds } from '../model/bounds';
import type { InformationRates } from './information';
import type { Costs } from './problem';

/** Returns the open-ended limits, in centered log odds, of a signal with this information. A schedule narrows them. */
export function computeWaldLimits({ information }: Pick<InformationRates, 'information'>, costs: Costs): Bounds {
  return computeZeroOneRegion(costs.miss, costs.falseAlarm, costs.time / (2 * information));
}

/**
 * Returns the continuation region of a Wiener process in centered log odds, to full relative accuracy, for the error
 * costs a and b. Its width w solves (a/K − w)(b/K − w) = 4·sinh²(w/2), where K = 2M.
 */
export function computeZeroOneRegion(missCost: number, falseAlarmCost: number, M: number): Bounds {
  const [miss, falseAlarm] = [missCost / (2 * M), falseAlarmCost / (2 * M)];
  if (!(miss * falseAlarm < 1e300)) throw createPrecisionError();
  const width = solveWidth(Math.min(miss, falseAlarm), Math.max(miss, falseAlarm));
  // `getOffset` is the distance from the break-even log odds to one end, rearranged to have positive terms only.
  const growth = expm1MinusX(width);
  const correction = width > 0 ? expm1MinusX(-width) / -Math.expm1(-width) : 0;
  const getOffset = (cost: number): number => Math.log1p((Math.max(cost - width, 0) * correction + growth) / cost);
  return { lower: -getOffset(miss), upper: getOffset(falseAlarm) };
}

/** Solves the width equation for its smaller factor, which would cancel. It is convex; Newton starts above the root. */
function solveWidth(smaller: number, larger: number): number {
  const bound = 2 * Math.asinh((Math.sqrt(smaller) * Math.sqrt(larger)) / 2);
  const start = Math.min(smaller / (1 + smaller / larger), bound);
  if (start < 1e-9) return start;
  const getNewtonStep = (width: number): number => {
    const expm1Width = Math.expm1(width);
    const complement = expm1Width / (1 + expm1Width);
    const factor = (expm1Width * complement) / (larger - width);
    return (width + factor - smaller) / (1 + (expm1Width + complement + factor) / (larger - width));
  };
  return findRootNewton(getNewtonStep, start, 0, 1.001 * start);
}
