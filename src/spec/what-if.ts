import type { PerHypothesis, WhatIfRequest } from '../core/index';
import { formatNumber } from '../numerics/format';
import { createFix } from './diagnostic';
import { getExampleForPath } from './keys';
import { INVERTIBLE, NON_NEGATIVE } from './domains';
import type { SpecReader } from './reader';
import { formatLiteral } from './format';
import { rewriteScalar } from './yaml/tree';

/** Heuristic: a rate this factor away from both hypotheses is decided at once, so it is unlikely to be intended. */
const MIN_INVERSION_RATIO = 10;

export function readWhatIf(reader: SpecReader, hypotheses: PerHypothesis): WhatIfRequest | null {
  if (!reader.hasKey('what_if')) return null;
  return {
    thetas: readThetas(reader, hypotheses),
    times: reader.readNumbers('what_if.times', NON_NEGATIVE)(reader.context),
    discountRates: reader.readNumbers('what_if.discount_rates', NON_NEGATIVE)(reader.context),
  };
}

function readThetas(reader: SpecReader, hypotheses: PerHypothesis): number[] {
  const usesMtbf = reader.hasKey('mtbf');
  if (reader.hasKey('what_if.truth')) {
    reader.forbidKey('what_if.mtbf', 'conflict', 'truth and mtbf both state the true values. Give one of them.');
    const thetas = reader.readNumbers('what_if.truth', reader.structure.specModel.theta.domain)(reader.context);
    if (usesMtbf) checkNotMtbfs(thetas, hypotheses, reader);
    return thetas;
  }
  if (!reader.hasKey('what_if.mtbf')) {
    const name = usesMtbf ? 'mtbf' : 'truth';
    const key = `what_if.${name}` as const;
    const example = getExampleForPath(key, reader.structure.model);
    reader.structure.reportMissingKey('what_if', `what_if needs the true values to try, as ${name}.`, [key, example]);
  }
  const mtbfs = reader.readNumbers('what_if.mtbf', INVERTIBLE)(reader.context);
  return mtbfs.map((mtbf) => 1 / mtbf);
}

/** Detects a confusion of rate and MTBF: `rate` is over `minRatio` from both hypotheses, and its inverse is closer. */
export function isLikelyInverted(rate: number, { h0, h1 }: PerHypothesis, minRatio = MIN_INVERSION_RATIO): boolean {
  const getLogDistance = (x: number): number => Math.min(Math.abs(Math.log(x / h0)), Math.abs(Math.log(x / h1)));
  return getLogDistance(rate) > Math.log(minRatio) && getLogDistance(1 / rate) < getLogDistance(rate);
}

function checkNotMtbfs(thetas: readonly number[], rates: PerHypothesis, reader: SpecReader): void {
  const suspect = thetas.find((theta) => isLikelyInverted(theta, rates));
  const field = reader.getField('what_if.truth');
  if (suspect === undefined || !field) return;
  const renameEdit = rewriteScalar(field.key, 'mtbf');
  const inverses = `[${thetas.map((theta) => `1/${formatLiteral(theta)}`).join(', ')}]`;
  const invertEdit = reader.structure.setValue('what_if.truth', inverses);
  const renameFix = createFix('These are MTBFs: change to mtbf', renameEdit);
  const invertFix = createFix('These are rates: write them as MTBFs', renameEdit, invertEdit);
  reader.report('truth-is-a-rate', 'what_if.truth', formatRateAsMtbfMessage(suspect), renameFix, invertFix);
}

export function formatRateAsMtbfMessage(theta: number): string {
  return `what_if.truth takes rates, so ${formatNumber(theta)} would be an MTBF of ${formatNumber(1 / theta)}. Give mean times between events as what_if.mtbf.`;
}
