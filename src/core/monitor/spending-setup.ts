import { logistic } from '../../numerics/special';
import { orientStopEarly } from '../evaluate/swap-hypotheses';
import type { Bounds } from '../model/bounds';
import type { Model } from '../model/model';
import { orientErrors } from '../optimize/problem';
import type { Looks } from '../plan/schedule';
import type { BoundaryStrategy } from './boundary-strategy';
import type { ErrorConstraints } from './error-spending-state';
import { LinearStrategy } from './linear-strategy';
import { LookForecast } from './look-forecast';
import type { PlannedTest } from './planned-test';
import { ReoptimizingStrategy } from './reoptimizing-strategy';

/** The error constraints of an off-schedule test, and the strategy that sets its limits. */
export interface SpendingSetup {
  constraints: ErrorConstraints;
  strategy: BoundaryStrategy;
}

/** `model` is oriented with H1 above. `planned` is null if every row is a look. */
export function createSpendingSetup(test: PlannedTest, model: Model, planned: Looks | null): SpendingSetup {
  const { plan, priorLogOdds, costs, stopEarly } = test;
  const isSwapped = plan.h1Side === 'below';
  const toBounds = (errors: { falseAlarm: number; miss: number }): Bounds => {
    const { falseAlarm, miss } = orientErrors(errors, isSwapped);
    return { lower: miss, upper: falseAlarm };
  };
  const weights = plan.boundary.kind === 'lines' ? [] : test.getTimeWeights();
  const thetas = [...new Set([model.hypotheses.h0, model.hypotheses.h1, ...weights.map(({ theta }) => theta)])];
  const falseAlarmSide = isSwapped ? 'lower' : 'upper';
  const constraints: ErrorConstraints = { model, thetas, errorTargets: toBounds(test.errorTargets), falseAlarmSide };
  const strategy =
    plan.boundary.kind === 'lines'
      ? new LinearStrategy(model, plan.boundary)
      : new ReoptimizingStrategy(model, plan, new LookForecast(model, plan.boundary.deadline, planned, test.meanTime), {
          timeWeights: thetas.map((theta) =>
            weights.reduce((sum, entry) => sum + (entry.theta === theta ? entry.weight : 0), 0),
          ),
          stopEarly: orientStopEarly(stopEarly, isSwapped),
          costs: toBounds({
            falseAlarm: (costs.falseAlarm * logistic(-priorLogOdds)) / costs.time,
            miss: (costs.miss * logistic(priorLogOdds)) / costs.time,
          }),
        });
  return { constraints, strategy };
}
