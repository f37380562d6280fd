import { groupThousands } from '../numerics/format';
import { createFix } from './diagnostic';
import type { SpecField } from './layout';
import { SPEC_LIMITS } from './limits';
import { ANY_NUMBER, createIntegerDomain } from './domains';
import type { SpecReader } from './reader';
import type { SweepAxis } from './spec';
import { findClosestMatch } from './suggest';
import { truncateText, quoteText } from './format';
import { createChangeFix } from './yaml/tree';

const POINT_COUNT = createIntegerDomain(2, 'a whole number, at least 2');

/** `isUnused` returns true for a param that is known not to affect the problem. */
export function readSweep(reader: SpecReader, isUnused: (name: string) => boolean): SweepAxis[] {
  const sweep = reader.getField('sweep');
  if (!sweep) return [];
  const [first, second, third] = sweep.children;
  if (!first)
    reader.structure.reportMissingKey('sweep', 'sweep needs one or two names from params, each with its values.');
  if (third) {
    const fix = reader.structure.createRemovalFix(third);
    reader.report('over-limit', third.key, 'A sweep varies one or two params, not more.', fix);
  }
  const axes = [first, second].filter(Boolean).map((field) => {
    checkSweptParam(field, reader, isUnused);
    const readAxis = field.value.kind === 'mapping' ? readRangeAxis : readListAxis;
    return readAxis(field.name, reader);
  });
  const pointCount = axes.reduce((product, axis) => product * axis.pointCount, 1);
  if (pointCount > SPEC_LIMITS.maxSweepPoints) {
    const message = `A sweep may have at most ${groupThousands(SPEC_LIMITS.maxSweepPoints)} points, and this has ${groupThousands(pointCount)}.`;
    reader.report('over-limit', sweep.key, message);
  }
  return axes;
}

function checkSweptParam({ key, name }: SpecField, reader: SpecReader, isUnused: (name: string) => boolean): void {
  if (reader.formulas.isParam(name)) {
    const message = `Sweeping ${truncateText(name)} has no effect: the test does not depend on it.`;
    if (isUnused(name)) reader.report('no-effect', key, message);
  } else if (reader.structure.areKeysKnown('params')) {
    const suggestion = findClosestMatch(name, reader.formulas.paramNames);
    const hint = suggestion
      ? `Did you mean ${suggestion}?`
      : 'To sweep a value, name it in params and use that name in its place.';
    const fixes = suggestion ? [createChangeFix(key, suggestion)] : [];
    reader.report('unknown-name', key, `${quoteText(name)} is not a name in params. ${hint}`, ...fixes);
  }
}

function readListAxis(name: string, reader: SpecReader): SweepAxis {
  const values = reader.readNumbers(`sweep.${name}`)(reader.context);
  return { name, pointCount: values.length, scale: 'list', getValue: (index) => values[index] };
}

function readRangeAxis(name: string, reader: SpecReader): SweepAxis {
  const from = reader.readNumber(`sweep.${name}.from`, ANY_NUMBER)(reader.context);
  const to = reader.readNumber(`sweep.${name}.to`, ANY_NUMBER)(reader.context);
  const pointCount = reader.readNumber(`sweep.${name}.points`, POINT_COUNT)(reader.context);
  const scale = reader.getText(`sweep.${name}.scale`) === 'log' ? 'log' : 'linear';
  if (from === to) {
    reader.report('out-of-range', `sweep.${name}.to`, 'from and to must differ.');
  } else if (scale === 'log' && Math.sign(from) * Math.sign(to) <= 0) {
    const fix = createFix('Use a linear scale', reader.structure.setValue(`sweep.${name}.scale`, 'linear'));
    reader.report('out-of-range', `sweep.${name}.scale`, 'A log scale cannot reach or cross 0.', fix);
  }
  const lastIndex = pointCount - 1;
  const interpolate = scale === 'log' ? createLogScale(from, to, lastIndex) : createLinearScale(from, to, lastIndex);
  const getValue = (index: number): number => (index === 0 ? from : index === lastIndex ? to : interpolate(index));
  return { name, pointCount, scale, getValue };
}

/** Divides last, so that steps from 0 to 1 are the doubles nearest to 0.1, 0.2, 0.3 and so on. */
function createLinearScale(from: number, to: number, lastIndex: number): (index: number) => number {
  if (Number.isFinite((Math.abs(from) + Math.abs(to)) * lastIndex))
    return (index) => (from * (lastIndex - index) + to * index) / lastIndex;
  return (index) => from * (1 - index / lastIndex) + to * (index / lastIndex);
}

/** Interpolates in base 10, so that powers of 10 are exact. */
function createLogScale(from: number, to: number, lastIndex: number): (index: number) => number {
  const getExponent = createLinearScale(Math.log10(Math.abs(from)), Math.log10(Math.abs(to)), lastIndex);
  return (index) => Math.sign(from) * 10 ** getExponent(index);
}
