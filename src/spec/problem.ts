import type { PerHypothesis, Problem } from '../core/index';
import { formatNumber, formatList } from '../numerics/format';
import { readGoal } from './goal';
import { getExampleForPath } from './keys';
import { MODEL_KEY_READERS } from './model-keys';
import type { Evaluator } from './evaluator';
import type { SpecReader } from './reader';

export function readProblem(reader: SpecReader, getHypotheses: Evaluator<PerHypothesis>): Evaluator<Problem> {
  const getModelFields = MODEL_KEY_READERS[reader.structure.model](reader);
  const getGoal = readGoal(reader);
  return (context) => {
    const hypotheses = getHypotheses(context);
    return Object.assign(getModelFields(context, hypotheses), getGoal(context, hypotheses));
  };
}

/** Reads the hypotheses as values of the model's parameter; MTBFs are converted to rates. */
export function readHypotheses(reader: SpecReader): Evaluator<PerHypothesis> {
  const { structure } = reader;
  const choices = structure.specModel.hypothesesKeys;
  const [present, conflicting] = choices.filter(({ key }) => reader.hasKey(key));
  const { key, domain, defaults, toTheta = (value: number) => value } = present ?? choices[0];
  if (conflicting) {
    const message = `${key} and ${conflicting.key} both state the hypotheses. Give one of them.`;
    reader.forbidKey(conflicting.key, 'conflict', message);
  }
  if (!present && !defaults) {
    const keys = choices.map((choice) => choice.key);
    const message = `A ${structure.model} spec needs its two hypotheses, as ${formatList(keys, 'or')}.`;
    const examples = keys.map((path) => [path, getExampleForPath(path, structure.model)] as const);
    structure.reportMissingKey('', message, ...examples);
  }
  const fallback = (structure.areKeysKnown(key) && defaults) || { h0: NaN, h1: NaN };
  const getH0 = reader.readNumber(`${key}.h0`, domain, fallback.h0);
  const getH1 = reader.readNumber(`${key}.h1`, domain, fallback.h1);
  return (context) => {
    const h0Input = getH0(context);
    const pair = { h0: toTheta(h0Input), h1: toTheta(getH1(context)) };
    if (pair.h0 === pair.h1) {
      const message = `${key}.h0 and ${key}.h1 are both ${formatNumber(h0Input, 6)}, so no data can tell them apart. They must differ.`;
      context.report('equal-hypotheses', structure.getSpan(`${key}.h1`, key), message);
    }
    return pair;
  };
}
