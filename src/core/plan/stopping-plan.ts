import type { Model } from '../model/model';
import type { Boundary } from './boundary';
import type { PlanEvaluator } from './characteristics';
import type { ControlPolicy } from './control-policy';
import type { Schedule } from './schedule';

/** A schedule and a boundary, with their operating characteristics. It has no costs, prior or randomization. */
export interface StoppingPlan extends PlanEvaluator {
  model: Model;
  schedule: Schedule;
  boundary: Boundary;
  /** The side of the boundary on which X decides H1. */
  h1Side: 'above' | 'below';

  /** Set if the intensity varies. The model's X is then the log likelihood ratio of H1 to H0. */
  controlPolicy?: ControlPolicy;
}
