import { DataError, quoteCell } from '../error';
import type { DataColumn } from '../table/column';
import type { DataTable } from '../table/table';
import { createTimeline } from '../time/timeline';

const UNIT_NAME =
  /(?:^|[^a-z])(?:unit|rig|engine|serial|s\/?n|machine|device|system|asset|equipment|pump|motor|vehicle|truck|aircraft|drive|specimen|station|dut|uut|gerät|maschine)s?(?:id|no|nr|number|name)?(?:$|[^a-z])/i;
/** Such a column may as well number the events, so its values must repeat. */
const NAME = /(?:^|[^a-z])(?:id|name|item|sample|tag)$/i;

/** For event times that are out of order: refuses them if they are in order for each unit that a column names. */
export function checkSharedClock(table: DataTable): void {
  if (table.request.units !== null) return;
  const candidates = table.otherColumns.filter(({ name }) => UNIT_NAME.test(name) || NAME.test(name));
  const column = candidates.find((candidate) => hasClockPerUnit(table, candidate));
  if (!column) return;
  const message = `The times start again for each ${quoteCell(column.name)}, so several units seem to be on test, and their time adds up. Say so with data.units.`;
  const count = table.listDistinctValues(column, Infinity).length;
  const quickFixes = [
    { title: `Watch each ${quoteCell(column.name)} up to its last row`, set: { 'data.units': column.name } },
    { title: `All ${count} ran together throughout`, set: { 'data.units': String(count) } },
    { title: 'The times are on one clock, and the hypotheses are for all together', set: { 'data.units': '1' } },
  ];
  throw new DataError('data-units', message, { key: table.mainColumn.key, quickFixes });
}

function hasClockPerUnit(table: DataTable, units: DataColumn): boolean {
  const timeline = createTimeline(table, table.mainColumn);
  const latest = new Map<string, number>();
  const seen = { rise: false, fall: false, repeat: false, fallWithinUnit: false };
  let previous = NaN;
  for (const cells of table.sample) {
    const [unit, time] = [units.readText(cells), timeline.readTime(cells)];
    seen.rise ||= time > previous;
    seen.fall ||= time < previous;
    seen.repeat ||= latest.has(unit);
    seen.fallWithinUnit ||= time < (latest.get(unit) ?? -Infinity);
    latest.set(unit, (previous = time));
  }
  const isNamed = UNIT_NAME.test(units.name) && timeline.formatDate(0) === null;
  return seen.fall && !seen.fallWithinUnit && (seen.repeat || (isNamed && seen.rise));
}
