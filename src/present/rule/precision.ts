// Rounding tolerances for printed limits. Moving a limit by ε in log odds changes an error probability by a relative
// amount of about ε, so these keep the stated error probabilities valid for the printed rule.
import type { StoppingPlan } from '../../core/index';
import { roundWithin } from '../rounding';

/** In log odds, for a linear boundary, whose rounding error affects every stop. */
const LINE_TOLERANCE = 1e-4;
/** In log odds, for a table entry, which affects only some of the stops. */
const ENTRY_TOLERANCE = 5e-4;
/** Significant digits for look times and deadlines: enough to reproduce typed values. */
export const SCHEDULE_DIGITS = 9;

/** In units of X, as is `getEntryTolerance`. */
export function getLineTolerance({ model }: StoppingPlan): number {
  return LINE_TOLERANCE / Math.abs(model.llr.perUnit);
}

export function getEntryTolerance({ model }: StoppingPlan): number {
  return ENTRY_TOLERANCE / Math.abs(model.llr.perUnit);
}

/** Rounds a `time` in a table by event count. The deadline keeps `SCHEDULE_DIGITS` digits. */
export function roundEventTime(plan: StoppingPlan, time: number): number {
  const tolerance = getEntryTolerance(plan) / plan.model.llr.slope;
  return roundWithin(time, time === plan.schedule.deadline ? time / 10 ** SCHEDULE_DIGITS : tolerance);
}
