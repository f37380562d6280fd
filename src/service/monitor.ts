// The service's adapter for the core's sequential monitors.
import {
  BatchMonitor,
  buildConclusion,
  createDesignedTest,
  EventMonitor,
  type Bounds,
  type Design,
  type Estimate,
  type RunConclusion,
  type SequentialMonitor,
  type StoppingPlan,
} from '../core/index';
import type { ObserverFactories } from '../data/read';
import type { DataRequest, DataExpectation } from '../data/request';
import type { Spec } from '../spec/spec';

export function createMonitorFactories(spec: Spec, design: Design): ObserverFactories<EventMonitor, BatchMonitor> {
  const test = createDesignedTest(spec.problem, design);
  return {
    createEventObserver: () => new EventMonitor(test),
    createBatchObserver: () => new BatchMonitor(test, spec.data?.looks === 'rows'),
  };
}

/** `isFinal` means that no more data will arrive. Estimates are MTBFs if the spec gives MTBFs. */
export function concludeRun(monitor: SequentialMonitor, spec: Spec, isFinal: boolean): RunConclusion {
  if (isFinal) monitor.finish();
  const conclusion = buildConclusion(monitor, spec.confidence);
  if (!spec.usesMtbf) return conclusion;
  return { ...conclusion, result: { ...conclusion.result, estimate: toMtbfEstimate(conclusion.result.estimate) } };
}

function toMtbfEstimate({ plain: mle, value, interval, bound }: Estimate): Estimate {
  const toMtbf = (rate: number | null): number | null => (rate === null ? null : 1 / rate);
  const invert = (rates: Bounds | null): Bounds | null => rates && { lower: 1 / rates.upper, upper: 1 / rates.lower };
  return { plain: toMtbf(mle), value: toMtbf(value), interval: invert(interval), bound: invert(bound) };
}

export function buildDataExpectation(plan: StoppingPlan, { measure }: DataRequest): DataExpectation {
  const model = plan.controlPolicy?.signalModel ?? plan.model;
  const { h0, h1 } = model.hypotheses;
  const noise = model.isDiscrete ? NaN : Math.sqrt(model.getVarianceRate(h0));
  // Hypotheses about a rate ratio do not bound the event rate.
  const [minMean, maxMean] = measure === 'arms' ? [0, Infinity] : [Math.min(h0, h1), Math.max(h0, h1)];
  return { minMean, maxMean, noise, intensity: model.intensity };
}
