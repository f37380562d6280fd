import { getHypotheses } from '../../core/index';
import { createFix } from '../../spec/diagnostic';
import { isLikelyInverted, formatRateAsMtbfMessage } from '../../spec/what-if';
import { createWarning } from './constructors';
import type { SolutionCheck } from './helpers';

/** Warns if a `what_if.truth` rate may be an MTBF. Near 1 the two are similar, and parsing rejects only clear cases. */
export const checkRateMtbfConfusion: SolutionCheck = ({ document, spec }) => {
  const edit = spec.usesMtbf && document.renameKey('what_if.truth', 'mtbf');
  const rate = spec.whatIf?.thetas.find((theta) => isLikelyInverted(theta, getHypotheses(spec.problem), 1));
  if (!edit || rate === undefined) return null;
  const fixes = spec.whatIf?.thetas.includes(0) ? [] : [createFix('These are MTBFs: change to mtbf', edit)];
  return createWarning('truth-is-a-rate', document.getSpan('what_if.truth'), formatRateAsMtbfMessage(rate), fixes);
};
