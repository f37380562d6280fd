// The boundaries of standard designs, evaluated by Seqtest's forward recursion.
import { createStoppingPlan } from '../../src/core/index';
import { findRootBrent } from '../../src/numerics/roots';
import { createBinomial, createPoisson, createSchedule, createWiener } from '../core/models';

export const listOneTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** Returns the plan that stops at the first of `times` at which X is at most `lower` or at least `upper`. */
export function buildLookPlan(model, times, lower, upper) {
  const schedule = createSchedule({ looks: times });
  return createStoppingPlan(model, schedule, { kind: 'looks', deadline: schedule.deadline, times, lower, upper });
}

function buildCountPlan(model, deadline, lowerTimes, upperTimes) {
  return createStoppingPlan(model, createSchedule({ deadline }), { kind: 'counts', deadline, lowerTimes, upperTimes });
}

/**
 * Wald's SPRT with both errors equal to `error` and a look per observation. At `deadline` the likelier hypothesis wins.
 */
export function buildTruncatedSprt(model, error, deadline) {
  const { slope, perUnit } = model.llr;
  const times = listOneTo(deadline);
  const buildLimits = (side) =>
    times.map((time) => slope * time + (time < deadline ? (side * Math.log((1 - error) / error)) / perUnit : 0));
  return buildLookPlan(model, times, buildLimits(-1), buildLimits(1));
}

export function buildGroupSequential({ drift, looks, lowerZ, upperZ }) {
  const toSignal = (z, look) => z * Math.sqrt(looks[look]);
  const lower = (lowerZ ?? upperZ.map(() => -Infinity)).with(-1, upperZ.at(-1));
  return buildLookPlan(createWiener(0, drift), looks, lower.map(toSignal), upperZ.map(toSignal));
}

export function buildSimonDesign({ proportions, looks, lower }) {
  return buildLookPlan(createBinomial(proportions.h0, proportions.h1), looks, lower, [Infinity, lower[1] + 1]);
}

/**
 * Poisson MaxSPRT: signals once the LLR, maximized over rates above 1, reaches `criticalValue`. Time is in expected
 * events. The boundary does not depend on the model's H1.
 */
export function buildMaxSprt(criticalValue, deadline) {
  const upperTimes = [-Infinity];
  for (let count = 1; ; count++) {
    const getExcessLlr = (time) => time - count + count * Math.log(count / time) - criticalValue;
    const time = findRootBrent(getExcessLlr, 1e-9, count, 1e-14);
    if (time >= deadline) return buildCountPlan(createPoisson(1, 2), deadline, Array(count).fill(deadline), upperTimes);
    upperTimes.push(time);
  }
}

export function findMaxSprtCriticalValue(falseAlarm, deadline) {
  const getFalseAlarm = (criticalValue) =>
    buildMaxSprt(criticalValue, deadline).computeCharacteristics(1).probability.h1;
  return findRootBrent((criticalValue) => getFalseAlarm(criticalValue) - falseAlarm, 2, 6, 1e-12);
}

/**
 * Wald's boundaries with the handbook's overshoot correction, truncated at `failures` and `deadline`. H1's MTBF is 1.
 */
export function buildHandbookPlan({ ratio, risk, failures, deadline }) {
  const computeCrossingTime = (count, odds) => (count * Math.log(ratio) - Math.log(odds)) / (1 - 1 / ratio);
  const counts = listOneTo(failures).map((count) => count - 1);
  const rejectionOdds = (((1 - risk) / risk) * (ratio + 1)) / (2 * ratio);
  return buildCountPlan(
    createPoisson(1 / ratio, 1),
    deadline,
    counts.map((count) => Math.min(computeCrossingTime(count, risk / (1 - risk)), deadline)),
    counts.map((count) => computeCrossingTime(count, rejectionOdds)).map((time) => (time > 0 ? time : -Infinity)),
  );
}
