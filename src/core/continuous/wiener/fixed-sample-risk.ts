import { integrateAdaptively } from '../../../numerics/adaptive-quadrature';
import { memoizeByKey } from '../../../numerics/memoize';
import { normalDensity } from '../../../numerics/normal';
import { logistic } from '../../../numerics/special';
import type { PerHypothesis } from '../../model/model';
import type { WienerModel } from '../../model/wiener';
import type { Design } from '../../optimize/design';
import type { RiskCurve } from '../../optimize/fixed-sample-risk';
import { computeExpectedLoss } from '../../optimize/fixed-sample-test';
import { isBinaryLoss, type Loss } from '../../optimize/problem';

/** Resolution of the sample size, as steps per mean time of the sequential test. */
const STEPS_PER_MEAN_TIME = 1e8;
/** The integral extends this many standard deviations beyond the mean under each hypothesis. */
const TRUNCATION_SDS = 9;

/** `M` is the cost of a unit of information k²t. `weights` are the prior costs of the errors. */
export function createWienerRiskCurve(design: Design, weights: PerHypothesis, loss: Loss, M: number): RiskCurve {
  const { h0, h1 } = design.performance;
  const model = design.plan?.model as WienerModel;
  const informationRate = model.signalToNoise ** 2;
  const integrateLoss = isBinaryLoss(loss) ? null : createLossIntegrator(design);
  const step = Math.max(Math.min(h0.meanTime, h1.meanTime) / STEPS_PER_MEAN_TIME, Number.MIN_VALUE);
  return {
    runningCost: M * informationRate,
    getExpectedLoss: (length) =>
      integrateLoss?.(length * informationRate) ?? computeExpectedLoss(model, weights, length),
    getLength: (index) => index * step,
    startIndex: STEPS_PER_MEAN_TIME,
  };
}

/** Returns E[g] as a function of the information k²t, for any loss, by quadrature to about 1e-9 of `design.risk`. */
function createLossIntegrator(design: Design): (information: number) => number {
  const prior = design.priorLogOdds;
  const [h0Prior, h1Prior] = [logistic(-prior), logistic(prior)];
  // A custom g costs a minimization. Panels end at multiples of a power of 2, so that many lengths share nodes.
  const getStoppingCost = memoizeByKey(design.getStoppingCost);
  return (information) => {
    const sd = Math.sqrt(information);
    // For small `information`, integrate the change in g, so that rounding error in the density does not dominate it.
    const baseline = information < 1 ? getStoppingCost(prior) : 0;
    const integrand = (logOdds: number): number => {
      const zScore = (logOdds - prior) / sd;
      const density = h0Prior * normalDensity(zScore + sd / 2) + h1Prior * normalDensity(zScore - sd / 2);
      return ((getStoppingCost(logOdds) - baseline) * density) / sd;
    };
    const width = 2 ** Math.ceil(Math.log2(2 * sd));
    const halfWidth = information / 2 + TRUNCATION_SDS * sd;
    const firstPanel = Math.floor((prior - halfWidth) / width);
    const panelCount = Math.ceil((prior + halfWidth) / width) - firstPanel;
    return baseline + integrateAdaptively(integrand, firstPanel * width, width, panelCount, 1e-9 * design.risk);
  };
}
