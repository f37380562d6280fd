import { logistic } from '../../numerics/special';
import { computeMle, computeStagewiseEstimates, createMleEstimate } from '../inference/estimates';
import { testDispersion } from './dispersion';
import type { MonitoredRun, RunResult } from './run-result';
import type { SequentialMonitor } from './sequential-monitor';
import { toLooks } from './stage-merger';

type RowFields = 'row' | 'rowsUsed' | 'rowsIgnored' | 'rowsEmpty' | 'rowsBeforeStart' | 'rowsAfterEnd' | 'endAssumed';

/** The part of a run that does not depend on how the file was laid out. */
export interface RunConclusion extends Omit<
  MonitoredRun,
  'result' | 'reversedBy' | 'emptyLineRow' | 'lastRowUnfinished'
> {
  result: Omit<RunResult, RowFields>;
}

/** Summarizes all the data that `monitor` has received. No data may be added afterward. */
export function buildConclusion(monitor: SequentialMonitor, confidence: number): RunConclusion {
  const { verdict, time, x, logOdds, path, endsAtRow, endedEarly, offDesign } = monitor;
  const { plan, errorTargets, decisions } = monitor.test;
  const { limits, ...projection } = monitor.projectTest();
  const { batches } = projection;
  const errors = batches
    ? { falseAlarm: batches.h0.errorProbability, miss: batches.h1.errorProbability }
    : errorTargets;
  return {
    result: {
      verdict: verdict ?? 'continue',
      time,
      observed: x,
      posterior: logistic(logOdds),
      decision: verdict && decisions[verdict],
      ...projection,
      ...computeEstimates(monitor, confidence),
      dispersion: testDispersion(plan.model, monitor.cells, errors, plan.schedule.deadline !== null),
      nextIntensity: verdict === null ? monitor.nextIntensity : null,
    },
    path,
    plan,
    limits,
    errorTargets: { h0: errorTargets.falseAlarm, h1: errorTargets.miss },
    posterior: { h0: logistic(-logOdds), h1: logistic(logOdds) },
    endsAtRow,
    endedEarly,
    offDesign,
  };
}

function computeEstimates(monitor: SequentialMonitor, confidence: number): Pick<RunResult, 'estimate' | 'pValue'> {
  const { model, controlPolicy } = monitor.test.plan;
  const mle = computeMle(model, monitor.getUsedSteps());
  const stages = mle === null || monitor.verdict === null ? null : monitor.getStages();
  if (!stages) return { estimate: createMleEstimate(mle), pValue: null };
  const limits = stages.map((stage) => stage.limits);
  return computeStagewiseEstimates(model, toLooks(stages), limits, { plain: mle, confidence }, controlPolicy);
}
