// Reads `fastest_at` (the optimality criterion) and `stop_early` (the verdicts allowed before the deadline).
import type { DesignGoal } from '../core/index';
import { formatNumber } from '../numerics/format';
import { createFix } from './diagnostic';
import { INVERTIBLE } from './domains';
import type { HypothesesEvaluator } from './evaluator';
import type { SpecReader } from './reader';
import { hasDeadline } from './schedule';
import { findClosestMatch } from './suggest';
import { isLikelyInverted } from './what-if';
import { formatLiteral, quoteText } from './format';
import { createChangeFix, rewriteScalar, type YamlNode } from './yaml/tree';

const KEYWORDS = ['worst', 'h0', 'h1'] as const;

type StopEarly = DesignGoal['stopEarly'];

export function readStopEarly(reader: SpecReader): StopEarly {
  const verdict = (reader.getText('stop_early') ?? 'both') as StopEarly;
  if (verdict !== 'both' && !hasDeadline(reader)) {
    const message = 'stop_early needs a deadline or looks: the other verdict comes only at the end.';
    reportMissingPrerequisite(reader, 'stop_early', message);
  }
  return verdict;
}

export function readFastestAt(reader: SpecReader, stopEarly: StopEarly): HypothesesEvaluator<DesignGoal['fastestAt']> {
  const items = reader.readItems('fastest_at');
  if (items.length === 0) return () => null;
  const worst = items.find((item) => readKeyword(item, reader) === 'worst');
  if (worst && items.length > 1) {
    reader.report('conflict', worst, 'worst covers every true value, so it cannot be one of a list.');
  } else if (worst && stopEarly !== 'both') {
    const message = `With stop_early: ${stopEarly}, every test runs to the deadline in its worst case. Make it fastest at ${stopEarly}, or at a true value.`;
    const fix = createFix(`Change to ${stopEarly}`, reader.structure.setValue('fastest_at', stopEarly));
    reader.report('conflict', worst, message, fix);
  } else if (!reader.hasKey('targets')) {
    const message = 'fastest_at needs targets: it picks the fastest of the tests that meet them.';
    reportMissingPrerequisite(reader, 'fastest_at', message);
  } else if (!hasDeadline(reader)) {
    const message = 'fastest_at needs a deadline or looks. A generous deadline costs almost nothing.';
    reportMissingPrerequisite(reader, 'fastest_at', message);
  }
  if (worst) return () => 'worst';
  const evaluators = items.map((item) => readTheta(item, reader));
  return (context, hypotheses) => evaluators.map((evaluate) => evaluate(context, hypotheses));
}

function reportMissingPrerequisite(reader: SpecReader, key: 'stop_early' | 'fastest_at', message: string): void {
  if (reader.structure.areKeysKnown('')) reader.report('conflict', key, message);
}

/** A param name takes precedence over a keyword. A misspelled keyword is reported, then read as corrected. */
function readKeyword(item: YamlNode, reader: SpecReader): (typeof KEYWORDS)[number] | undefined {
  if (item.kind !== 'scalar' || reader.formulas.isParam(item.text)) return undefined;
  const suggestion = /^(worst|minimax)/i.test(item.text) ? 'worst' : findClosestMatch(item.text, KEYWORDS);
  if (suggestion && suggestion !== item.text.toLowerCase()) {
    const message = `${quoteText(item.text)} is no true value. Did you mean ${suggestion}?`;
    reader.report('unknown-keyword', item, message, createChangeFix(item, suggestion));
  }
  return suggestion;
}

function readTheta(item: YamlNode, reader: SpecReader): HypothesesEvaluator<number> {
  const keyword = readKeyword(item, reader);
  if (keyword === 'h0' || keyword === 'h1') return (_, hypotheses) => hypotheses[keyword];
  if (!reader.hasKey('mtbf')) return reader.readNumberNode(item, 'fastest_at', reader.structure.specModel.theta.domain);
  const getMtbf = reader.readNumberNode(item, 'fastest_at', INVERTIBLE);
  return (context, rates) => {
    const mtbf = getMtbf(context);
    if (item.kind === 'scalar' && isLikelyInverted(1 / mtbf, rates)) {
      const message = `With mtbf, fastest_at takes MTBFs too, and ${formatNumber(mtbf)} looks like a rate.`;
      const fix = createFix(`Write the MTBF ${formatLiteral(1 / mtbf)}`, rewriteScalar(item, formatLiteral(1 / mtbf)));
      context.report('out-of-range', item, message, fix);
    }
    return 1 / mtbf;
  };
}
