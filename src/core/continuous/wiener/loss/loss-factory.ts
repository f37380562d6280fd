import { type Costs, isBinaryLoss, type Loss } from '../../../optimize/problem';
import { ContinuumLoss } from './continuum-loss';
import { DiscreteLoss } from './discrete-loss';
import { evaluateLoss, filterFiniteSamples } from './samples';
import { SCORING_RULES, ScoringRuleLoss } from './scoring-rule-loss';
import type { TerminalLoss } from './terminal-loss';

export function createTerminalLoss(loss: Loss, costs: Costs): TerminalLoss {
  if (isBinaryLoss(loss)) {
    const decideH0 = { decision: 0, h0: 0, h1: costs.miss };
    return new DiscreteLoss([decideH0, { decision: 1, h0: costs.falseAlarm, h1: 0 }]);
  }
  if (typeof loss === 'string') return new ScoringRuleLoss(SCORING_RULES[loss], costs);
  if (!loss.decisions) return new ContinuumLoss(loss, costs);
  return new DiscreteLoss(filterFiniteSamples(loss.decisions.map((decision) => evaluateLoss(loss, costs, decision))));
}
