import type { Looks } from '../plan/schedule';

/** The ratio of successive scan points. A local minimum that beats the immediate decision is several points wide. */
const SCAN_GROWTH = 1.25;
/** The scan extends down to this fraction of its starting index. */
const MIN_SCAN_FRACTION = 0.01;
const GOLDEN_SECTION = 0.382;
/** Relative. At a smooth minimum the error in the risk is about its square. */
const LENGTH_TOLERANCE = 1e-6;

/** The Bayes risk of a fixed-sample test, as a function of its length. */
export interface RiskCurve {
  /** The cost of observing per unit of time. */
  runningCost: number;
  /** Returns the expected loss of the best decision after a positive `length`. It is nonincreasing. */
  getExpectedLoss(length: number): number;
  /**
   * Returns the candidate length with an integer `index` ≥ 0, increasing in it. The risk is smooth along these lengths,
   * though it may oscillate between them.
   */
  getLength(index: number): number;
  /** Where the search starts: 0, or an index whose length is of the right order. */
  startIndex: number;
}

interface RiskPoint {
  length: number;
  risk: number;
}

interface IndexedRiskPoint extends RiskPoint {
  index: number;
}

/**
 * Returns the least risk of a test that ends at one of `looks`, by branch and bound: the loss is nonincreasing, so no
 * look between two others has less risk than the time cost of the earlier plus the loss of the later.
 */
export function minimizeRiskOverLooks(
  runningCost: number,
  getExpectedLoss: (length: number) => number,
  immediateRisk: number,
  looks: Looks,
): number {
  let minRisk = immediateRisk;
  const evaluateLook = (look: number): number => {
    const loss = getExpectedLoss(looks.getTime(look));
    minRisk = Math.min(minRisk, runningCost * looks.getTime(look) + loss);
    return loss;
  };
  const intervals: [from: number, to: number, lossAtEnd: number][] = [];
  for (let from = 0; from < looks.count && runningCost * looks.getTime(from) < minRisk; from = 2 * from + 1) {
    const to = Math.min(2 * from, looks.count - 1);
    intervals.push([from, to, evaluateLook(to)]);
  }
  for (const [from, to, lossAtEnd] of intervals) {
    if (from === to || runningCost * looks.getTime(from) + lossAtEnd >= minRisk) continue;
    const middle = Math.floor((from + to) / 2);
    intervals.push([from, middle, evaluateLook(middle)], [middle + 1, to, lossAtEnd]);
  }
  return minRisk;
}

/** Returns the least risk up to `deadline`. It scans the lengths, then refines each promising local minimum. */
export function minimizeRiskOverLengths(curve: RiskCurve, immediateRisk: number, deadline: number): number {
  let best: RiskPoint = { length: 0, risk: immediateRisk };
  const evaluateIndex = (index: number): IndexedRiskPoint => {
    const length = Math.min(curve.getLength(index), deadline);
    const risk = length > 0 ? curve.runningCost * length + curve.getExpectedLoss(length) : immediateRisk;
    const point = { index, length, risk };
    if (point.risk < best.risk) best = point;
    return point;
  };
  // No length from `shorter` to `longer` has less risk than the time cost of the one plus the loss of the other.
  const canImprove = (shorter: number, longer: RiskPoint): boolean =>
    longer.risk - curve.runningCost * (longer.length - shorter) < best.risk * (1 - LENGTH_TOLERANCE ** 2);

  const scan = [evaluateIndex(curve.startIndex)];
  for (let [last] = scan; last.length < deadline && curve.runningCost * last.length < best.risk; scan.push(last)) {
    last = evaluateIndex(Math.max(Math.floor(last.index * SCAN_GROWTH), last.index + 1));
  }
  while (scan[0].index > MIN_SCAN_FRACTION * curve.startIndex && canImprove(0, scan[0])) {
    scan.unshift(evaluateIndex(Math.floor(scan[0].index / SCAN_GROWTH)));
  }
  scan.forEach((point, position) => {
    const before = scan[position - 1] ?? point;
    const after = scan[position + 1] ?? point;
    const isLocalMinimum = point.risk <= Math.min(before.risk, after.risk);
    if (isLocalMinimum && canImprove(before.length, after))
      refineByGoldenSection(evaluateIndex, before.index, point, after.index);
  });
  return best.risk;
}

/** Searches integer indices. A tie goes to the shorter length, since all lengths past a deadline tie. */
function refineByGoldenSection(
  evaluateIndex: (index: number) => IndexedRiskPoint,
  lower: number,
  start: IndexedRiskPoint,
  upper: number,
): void {
  let best = start;
  for (;;) {
    const longerSide = upper - best.index > best.index - lower ? upper - best.index : lower - best.index;
    if (Math.abs(longerSide) <= Math.max(1, LENGTH_TOLERANCE * upper)) return;
    const probe = evaluateIndex(best.index + Math.round(GOLDEN_SECTION * longerSide));
    const [left, right] = longerSide > 0 ? [best, probe] : [probe, best];
    if (left.risk <= right.risk) [best, upper] = [left, right.index];
    else [lower, best] = [left.index, right];
  }
}
