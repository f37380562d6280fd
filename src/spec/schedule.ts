import type { Schedule } from '../core/index';
import { createFix, replaceSpan } from './diagnostic';
import { createIntegerDomain, POSITIVE, type NumberDomain } from './domains';
import type { Evaluator, ParamContext } from './evaluator';
import { createNumberEdit } from './params';
import type { SpecReader } from './reader';
import { formatLiteral } from './format';
import { toFlowYaml, type ListNode, type ScalarNode } from './yaml/tree';

/** Relative tolerance for a deadline to be a multiple of `look_every`: in floating point, 0.3 ≠ 3 × 0.1. */
const DEADLINE_TOLERANCE = 1e-9;

export function hasDeadline(reader: SpecReader): boolean {
  return reader.hasKey('deadline') || reader.hasKey('looks');
}

export function readSchedule(reader: SpecReader): Evaluator<Schedule> {
  const { stepUnit } = reader.structure.specModel;
  const domain = stepUnit ? createIntegerDomain(1, `a whole number of ${stepUnit}s, at least 1`) : POSITIVE;
  if (reader.hasKey('looks')) return readLooks(reader, domain);
  const getDeadline = reader.readOptionalNumber('deadline', domain);
  const getLookInterval = reader.readOptionalNumber('look_every', domain);
  return (context) => {
    const [deadline, every] = [getDeadline(context), getLookInterval(context) ?? (stepUnit ? 1 : null)];
    if (every === null) return { kind: 'continuous', deadline };
    if (deadline !== null) checkDeadline(deadline, every, context, reader);
    return { kind: 'periodic', every, deadline };
  };
}

function readLooks(reader: SpecReader, domain: NumberDomain): Evaluator<Schedule> {
  const value = reader.getField('looks')?.value;
  if (value?.kind === 'scalar' && !reader.reportMissingBrackets(value)) reportScalarLooks(value, reader);
  if (value?.kind === 'list') {
    forbidDeadline(value, reader);
    reader.forbidKey('look_every', 'conflict', 'looks and look_every both say when to look. Give one of them.');
  }
  const getTimes = reader.readNumbers('looks', domain);
  return (context) => {
    const times = getTimes(context);
    const badIndex = times.findIndex((time, index) => time <= times[index - 1]);
    if (badIndex > 0 && value?.kind === 'list') {
      const message = `Each look is counted from the start, so the list must rise, but ${formatLiteral(times[badIndex])} follows ${formatLiteral(times[badIndex - 1])}.`;
      const order = [...times.keys()].sort((a, b) => times[a] - times[b]);
      const sorted = `[${order.map((index) => toFlowYaml(value.items[index])).join(', ')}]`;
      let total = 0;
      const cumulative = `[${times.map((time) => formatLiteral((total += time))).join(', ')}]`;
      const sortFix = createFix('Put them in order', reader.structure.setValue('looks', sorted));
      const sumFix = createFix('Add them up, as gaps between looks', reader.structure.setValue('looks', cumulative));
      context.report('out-of-range', value.items[badIndex], message, sortFix, sumFix);
    }
    return { kind: 'listed', times, deadline: times.at(-1) ?? NaN };
  };
}

function forbidDeadline(looks: ListNode, { structure }: SpecReader): void {
  const deadline = structure.fields.get('deadline');
  if (!deadline) return;
  const removal = structure.createRemovalFix(deadline);
  const appendEdit = structure.setValue('looks', toFlowYaml({ ...looks, items: [...looks.items, deadline.value] }));
  const fixes = deadline.isMerged ? [] : [createFix('Make it the last look', appendEdit, ...removal.edits), removal];
  const message = 'The last of looks is the deadline. Give looks or deadline, not both.';
  structure.diagnostics.report('conflict', deadline.key, message, ...fixes);
}

/** `looks: 5` is ambiguous: five looks, a look every 5, or one look at 5. */
function reportScalarLooks(value: ScalarNode, reader: SpecReader): void {
  const { structure } = reader;
  const key = reader.getField('looks')?.key ?? value;
  const deadline = reader.getText('deadline');
  const renameEdit = replaceSpan(key, 'look_every');
  const fixes = [
    createFix(`Look every ${value.text}`, renameEdit),
    createFix(`Look once, at ${value.text}`, replaceSpan(value, `[${toFlowYaml(value)}]`)),
  ];
  if (deadline !== null && /^\d+$/.test(value.text)) {
    const every = `${/^[\w.]+$/.test(deadline) ? deadline : `(${deadline})`}/${value.text}`;
    fixes.unshift(createFix(`Take ${value.text} evenly spaced looks`, renameEdit, structure.setValue('looks', every)));
  }
  const message =
    'looks takes a list of when the looks come, such as [15, 35, 50]. For evenly spaced ones, use look_every.';
  reader.report('wrong-kind', value, message, ...fixes);
}

function checkDeadline(deadline: number, every: number, context: ParamContext, reader: SpecReader): void {
  const lookCount = deadline / every;
  if (!(Math.abs(lookCount - Math.round(lookCount)) > DEADLINE_TOLERANCE * lookCount)) return;
  const nearestCounts = [Math.floor(lookCount), Math.ceil(lookCount)].filter((count) => count > 0);
  const fixes = nearestCounts.flatMap((count) => {
    const value = formatLiteral(count * every);
    const edit = createNumberEdit(reader, 'deadline', value);
    return edit ? [createFix(`Set the deadline to ${value}`, edit)] : [];
  });
  const message = `The deadline must fall on a look, but ${formatLiteral(deadline)} is not a multiple of look_every, ${formatLiteral(every)}.`;
  context.report('conflict', reader.structure.getSpan('deadline'), message, ...fixes);
}
