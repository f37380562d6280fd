// Reads the keys that only some models have, apart from the hypotheses.
import type { Control, DesignGoal, Loss, ModelName, NamedLoss, Problem } from '../core/index';
import { formatList } from '../numerics/format';
import { createFix } from './diagnostic';
import { readInequalities, reportPointList, type InequalityKey } from './inequality';
import { ANY_NUMBER, POSITIVE, PROBABILITY, UNIT_INTERVAL } from './domains';
import type { Evaluator, HypothesesEvaluator } from './evaluator';
import type { SpecReader } from './reader';
import { rewriteScalar } from './yaml/tree';

const RANGE_KEY: InequalityKey = { path: 'control.range', variable: 'u', domain: ANY_NUMBER, example: '0 < u <= 1' };

type WithoutGoal<P> = P extends Problem ? Omit<P, keyof DesignGoal> : never;

export const MODEL_KEY_READERS: Record<ModelName, (reader: SpecReader) => HypothesesEvaluator<WithoutGoal<Problem>>> = {
  poisson: () => (_, rates) => ({ model: 'poisson', rates }),
  wiener(reader) {
    const getNoise = reader.readNumber('noise', POSITIVE, 1);
    const [getLoss, getControl] = [readLoss(reader), readControl(reader)];
    return (context, drift) => {
      return { model: 'wiener', drift, noise: getNoise(context), loss: getLoss(context), control: getControl(context) };
    };
  },
  binomial: () => (_, proportions) => ({ model: 'binomial', proportions }),
  'two-rates'(reader) {
    const getShare = reader.readNumber('share', PROBABILITY, 0.5);
    return (context, ratio) => ({ model: 'two-rates', ratio, share: getShare(context) });
  },
};

function readLoss(reader: SpecReader): Evaluator<Loss> {
  const value = reader.getField('loss')?.value;
  if (!value || value.kind === 'invalid') return () => 'zero-one';
  const name = reader.getText('loss') as NamedLoss | null;
  const conflictingKeys = (['targets', 'deadline', 'look_every', 'looks'] as const).filter(
    (key) => reader.hasKey(key) && name !== 'zero-one' && !(key === 'targets' && name === 'absolute'),
  );
  if (conflictingKeys.length > 0) {
    const fix = createFix('Use zero-one', reader.structure.setValue('loss', 'zero-one'));
    reader.report('conflict', 'loss', `With ${formatList(conflictingKeys)} the loss must be zero-one.`, fix);
  }
  if (name) return () => name;
  const getH0Loss = reader.readFunction('loss.h0', 'd');
  const getH1Loss = reader.readFunction('loss.h1', 'd');
  const hasDecisions = reader.hasKey('loss.decisions');
  const getDecisions = hasDecisions ? reader.readNumbers('loss.decisions', UNIT_INTERVAL) : () => null;
  return (context) => ({ h0: getH0Loss(context), h1: getH1Loss(context), decisions: getDecisions(context) });
}

function readControl(reader: SpecReader): Evaluator<Control | null> {
  if (!reader.hasKey('control')) return () => null;
  const range = reader.getField('control.range');
  const hasLevels = reader.hasKey('control.levels');
  if (!range && !hasLevels) {
    const message = 'control needs the intensities that may be used, as a range, as levels or as both.';
    reader.structure.reportMissingKey('control', message, ['control.range', 'u > 0'], ['control.levels', '[1, 2, 4]']);
  }
  const fixes = range && !hasLevels ? [createFix('Allow only these levels', rewriteScalar(range.key, 'levels'))] : [];
  const isValidRange = range && !reportPointList(range.value, RANGE_KEY, reader, ...fixes);
  const getRanges = isValidRange ? readInequalities(range.value, RANGE_KEY, reader) : () => [];
  const getCost = reader.readFunction('control.cost', 'u');
  const getLevels = reader.readNumbers('control.levels');
  return (context) => ({ cost: getCost(context), ranges: getRanges(context), levels: getLevels(context) });
}
