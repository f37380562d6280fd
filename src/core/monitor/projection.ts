import type { Hypothesis } from '../model/model';
import type { LimitRow } from '../plan/limit-table';
import { type BoundarySide, OPPOSITE_SIDE } from './error-spending-state';
import type { LookHistory } from './look-history';
import { evaluatePerformance, type PlannedTest } from './planned-test';
import type { BatchPerformance, BatchResult, RunResult } from './run-result';

/** The operating characteristics of the test as run, and its remaining looks and time. */
export interface TestProjection extends Pick<RunResult, 'batches' | 'looks' | 'timeToGo'> {
  limits: LimitRow[] | null;
}

type Performances = Pick<BatchResult, Hypothesis | 'approximate'>;

/** `history` must have been extended to the end of the test. */
export function computeRunPerformance(history: LookHistory): Performances {
  const state = history.getFinalState();
  const getPerformance = (side: BoundarySide): BatchPerformance => ({
    errorProbability: state.spent[side],
    meanTime: state.getThetaState(side).meanTime,
  });
  const { falseAlarmSide } = state.constraints;
  const [h0, h1] = [falseAlarmSide, OPPOSITE_SIDE[falseAlarmSide]].map(getPerformance);
  return { h0, h1, approximate: !state.isExact };
}

/** For a plan on its own schedule. Returns null if that equals what the design reports. */
export function computePlannedPerformance({ plan, isRandomized }: PlannedTest): Performances | null {
  return isRandomized ? { ...evaluatePerformance(plan, plan.model), approximate: false } : null;
}
