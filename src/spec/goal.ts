import type { Costs, DesignGoal, PriorRange, Targets } from '../core/index';
import { formatNumber } from '../numerics/format';
import { POSITIVE, PROBABILITY, UNIT_INTERVAL } from './domains';
import { looksLikeInterval, readInequality, reportPointList, type InequalityKey } from './inequality';
import type { Evaluator, HypothesesEvaluator } from './evaluator';
import { readFastestAt, readStopEarly } from './objective';
import type { SpecReader } from './reader';
import { readSchedule } from './schedule';
import { findClosestMatch } from './suggest';
import { quoteText } from './format';
import { createChangeFix, createWriteFix, type ScalarNode } from './yaml/tree';

const MINIMAX: PriorRange = { lower: 0, upper: 1 };
const PRIOR_KEY: InequalityKey = { path: 'prior', variable: 'p', domain: UNIT_INTERVAL, example: '0.2 <= p <= 0.6' };

/** Reads the model-independent keys: costs, error targets, prior, schedule and optimality criterion. */
export function readGoal(reader: SpecReader): HypothesesEvaluator<DesignGoal> {
  const getCosts = readCosts(reader);
  const getTargets = reader.hasKey('targets') ? readTargets(reader) : () => null;
  const getPrior = readPrior(reader);
  const getSchedule = readSchedule(reader);
  const stopEarly = readStopEarly(reader);
  const getFastestAt = readFastestAt(reader, stopEarly);
  return (context, hypotheses) => ({
    costs: getCosts(context),
    targets: getTargets(context),
    prior: getPrior(context),
    schedule: getSchedule(context),
    fastestAt: getFastestAt(context, hypotheses),
    stopEarly,
  });
}

function readCosts(reader: SpecReader): Evaluator<Costs> {
  const [getMiss, getFalseAlarm] = (['costs.miss', 'costs.false_alarm'] as const).map((key) => {
    if (!reader.hasKey('targets')) return reader.readNumber(key, POSITIVE, 1);
    const message = `${key} has no effect beside targets, which set the costs of both errors. Give one or the other.`;
    reader.forbidKey(key, 'conflict', message);
    return () => 1;
  });
  const getTimeCost = reader.readNumber('costs.time', POSITIVE, 1);
  return (context) => ({ time: getTimeCost(context), miss: getMiss(context), falseAlarm: getFalseAlarm(context) });
}

function readTargets(reader: SpecReader): Evaluator<Targets> {
  const getFalseAlarm = reader.readNumber('targets.false_alarm', PROBABILITY);
  const getMiss = reader.readNumber('targets.miss', PROBABILITY);
  return (context) => {
    const targets = { falseAlarm: getFalseAlarm(context), miss: getMiss(context) };
    const sum = targets.falseAlarm + targets.miss;
    if (sum >= 1) {
      const message = `The targets add up to ${formatNumber(sum)}, which a coin toss achieves with no data. They must add up to less than 1.`;
      context.report('out-of-range', reader.structure.getSpan('targets'), message);
    }
    return targets;
  };
}

function readPrior(reader: SpecReader): Evaluator<PriorRange> {
  const value = reader.getField('prior')?.value;
  const hasTargets = reader.hasKey('targets');
  if (value?.kind === 'list' && !reportPointList(value, PRIOR_KEY, reader)) {
    reader.report('wrong-kind', value, 'prior takes minimax, a probability or one inequality, not a list.');
  }
  if (value?.kind !== 'scalar') return () => (hasTargets ? { lower: 0.5, upper: 0.5 } : MINIMAX);
  const text = value.text.trim();
  const isExact = text.toLowerCase() === 'minimax';
  const isMinimax = isExact || (!reader.formulas.isParam(text) && findClosestMatch(text, ['minimax', 'maximin']));
  if (!isMinimax && !looksLikeInterval(text)) {
    const getPrior = reader.readNumber('prior', PROBABILITY);
    return (context) => {
      const probability = getPrior(context);
      return { lower: probability, upper: probability };
    };
  }
  if (hasTargets) {
    const message =
      'With targets the prior is one number: the chance of H1 at which the test is to be fastest on average.';
    reader.report('conflict', value, message, createWriteFix(value, '0.5'));
  } else if (!isMinimax) {
    return readPriorRange(value, reader);
  } else if (!isExact) {
    const fix = createChangeFix(value, 'minimax');
    reader.report('unknown-keyword', value, `${quoteText(text)} is no prior. Did you mean minimax?`, fix);
  }
  return () => MINIMAX;
}

/** The worst case over an open range equals that over its closure, so `<` and `<=` are equivalent. */
function readPriorRange(scalar: ScalarNode, reader: SpecReader): Evaluator<PriorRange> {
  const getIntervals = readInequality(scalar, PRIOR_KEY, reader);
  return (context) => {
    const [interval = MINIMAX, second] = getIntervals(context);
    const range = { lower: Math.max(interval.lower, 0), upper: Math.min(interval.upper, 1) };
    if (second)
      context.report('inequality', scalar, `A range of priors is one interval, such as ${PRIOR_KEY.example}.`);
    else if (range.lower === 1 || range.upper === 0)
      context.report('out-of-range', scalar, 'This range holds no prior above 0 and below 1.');
    return range;
  };
}
