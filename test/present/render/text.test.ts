import { describe, expect, it } from 'vitest';
import {
  escapeCsvCell,
  convertChartToTable,
  renderTableCsv,
  renderTableTsv,
} from '../../../src/present/render/delimited';
import { escapeMarkdown } from '../../../src/present/render/markdown';
import { renderSummaryText, renderTableText } from '../../../src/present/render/text';
import { createChart, createSummary } from './fixtures';

describe('the terminal', () => {
  it('aligns a table', () => {
    const table = { id: 't', title: 'Plan', columns: ['n', 'Time'], rows: [['10', '1.5']] };
    expect(renderTableText(table)).toBe('Plan\n   n  Time\n  10   1.5');
  });

  it('outputs no escape sequence and no bidirectional formatting character', () => {
    const text = renderSummaryText(createSummary('a\u001b[2J\u009b\u202e\rb'));
    expect(text).toContain('a\ufffd[2J\ufffd\ufffd b');
    expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  it('truncates a long plan table and adds a note', () => {
    const summary = createSummary('x');
    summary.plan!.rows = Array.from({ length: 100 }, (_, row) => [`row${row + 1}`]);
    const text = renderSummaryText(summary);
    expect(text).toMatch(/row40\n.*first 40 of 100 rows/);
    expect(text).not.toContain('row41');
  });
});

describe('Markdown', () => {
  it.each([
    ['[a](command:x)', '\\[a\\](command:x)'],
    ['<b>&amp;', '\\<b\\>\\&amp;'],
    ['https://a.example www.a.example', 'https\\://a.example www\\.a.example'],
    ['$(sync~spin)', '\\$\u2060(sync\\~spin)'],
    ['a|b\n# c', 'a\\|b \\# c'],
    ['1. first', '1\\. first'],
    ['    - item', ' \\- item'],
    ['1.5 days (about 2.49·t + 0.56)', '1.5 days (about 2.49·t + 0.56)'],
  ])('escapes %j', (text, escaped) => expect(escapeMarkdown(text)).toBe(escaped));
});

describe('spreadsheets', () => {
  it.each([
    ['−1.5e-7', '-1.5e-7'],
    ['-3', '-3'],
    ['−5%', '-5%'],
    ['=1+1', "'=1+1"],
    ['-1+A1', "'-1+A1"],
    ['\t@SUM(A1)', "' @SUM(A1)"],
    ['a;=B1', `"a;'=B1"`],
    ['say "a", b', '"say ""a"", b"'],
  ])('writes %j as %j', (text, cell) => expect(escapeCsvCell(text)).toBe(cell));

  it("writes a chart's points at full precision, and omits nulls", () => {
    const table = convertChartToTable(
      createChart({ series: [{ label: '=a', tone: 'h0', shape: 'line', x: [0, 1, 2], y: [-1 / 3, null, 2] }] }),
    );
    expect(renderTableCsv(table)).toBe("\ufeffSeries,x,y\n'=a,0,-0.3333333333333333\n'=a,2,2\n");
    expect(renderTableTsv(table)).toContain('Series\tx\ty\n');
  });

  it('writes a heat map with a row for each cell', () => {
    const table = convertChartToTable(
      createChart({ heatMap: { label: 'risk', x: [1, 2], y: [5], cells: [[0.5, 'free']] } }),
    );
    expect(renderTableCsv(table)).toBe('\ufeffx,y,risk\n1,5,0.5\n2,5,free\n');
  });
});
