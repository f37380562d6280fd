import { normalQuantile } from '../../../numerics/normal';
import { clamp } from '../../../numerics/special';
import { maximizeMeanTime } from '../../evaluate/worst-case';
import type { Candidate } from '../bayes-problem';
import type { TargetSearch } from './target-search';

const MAX_ITERATIONS = 12;

/**
 * Minimizes the maximum mean time over all parameter values. The solution is the test that is optimal at the value
 * where its own mean time peaks (Lorden 1976), which the secant method finds to `tolerance` of the distance between the
 * hypotheses. `solveAtTheta` returns the optimal test at one value, and receives its previous result.
 */
export function solveKieferWeiss<T extends { candidate: Candidate }>(
  search: TargetSearch,
  tolerance: number,
  solveAtTheta: (search: TargetSearch, last: T | null) => T | null,
): (T & { theta: number }) | null {
  const { model } = search.optimizer;
  const { h0, h1 } = model.hypotheses;
  const tiltRange = model.getTilt(h1, h0);
  const toScore = (target: number): number => Math.max(-normalQuantile(target), 0.1);
  const [alphaScore, betaScore] = [toScore(search.targets.falseAlarm), toScore(search.targets.miss)];
  let position = alphaScore / (alphaScore + betaScore);
  let last = null as { solved: T & { theta: number }; position: number; residual: number } | null;
  for (let iteration = 1; ; iteration++) {
    const theta = model.applyTilt(h0, position * tiltRange);
    const solved = solveAtTheta(search.derive({ fastestAt: [theta] }), last?.solved ?? null);
    if (!solved) return last?.solved ?? null;
    const peak = maximizeMeanTime(model, solved.candidate, tolerance / 10).truth;
    const residual = clamp(model.getTilt(peak, h0) / tiltRange - position, -0.5, 0.5);
    // With discrete errors, or a nearly flat mean time, the peak moves erratically.
    if (last && Math.abs(residual) > Math.abs(last.residual)) return last.solved;
    if (Math.abs(residual) < tolerance || iteration === MAX_ITERATIONS) return { ...solved, theta };
    const slope = last ? clamp((last.residual - residual) / (position - last.position), 0.5, 4) : 1.1;
    last = { solved: { ...solved, theta }, position, residual };
    position += residual / slope;
  }
}
