import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import type { ChartSeries } from '../../../src/present/chart';
import { renderHtmlReport } from '../../../src/present/render/report-html';
import { renderMarkdownReport } from '../../../src/present/render/report-markdown';
import { renderChartSvg } from '../../../src/present/render/svg';
import { createPlotFrame, AxisScale } from '../../../src/present/render/svg-scale';
import { drawSeries } from '../../../src/present/render/svg-series';
import { createChart, createSummary } from './fixtures';

const createReport = (text: string) => ({
  summary: createSummary(text),
  metadata: [[text, text]],
  specText: text,
  method: [text],
  sources: [text],
  version: '1.2.3',
});
const listTags = (markup: string) => markup.match(/<\/?\w+/g);
const MARKUP = '</title></code><script>alert(1)</script><img src="x"> & ![a](b) | **c** 温度';

describe('the HTML report', () => {
  it('has the same elements whatever the text', () => {
    const html = renderHtmlReport(createReport(MARKUP));
    expect(listTags(html)).toEqual(listTags(renderHtmlReport(createReport('plain'))));
    expect(html).toContain('<h1>&lt;/title&gt;&lt;/code&gt;&lt;script&gt;');
  });

  it('embeds its charts, the spec and the version, and has no external references', () => {
    const html = renderHtmlReport({ ...createReport('plain'), specText: 'a: 1\r\nb:\t2\r\n' });
    expect(html).toContain('<figure><svg');
    expect(html).toContain('<code>a: 1\nb:\t2</code>');
    expect(html).toContain('Seqtest 1.2.3');
    expect(html).not.toMatch(/<script|src=|href=|url\(/);
  });
});

describe('the Markdown report', () => {
  it('moves a long table to the appendix without truncating it', () => {
    const report = createReport('plain');
    report.summary.sections[0].tables[0].rows = Array.from({ length: 100 }, (_, row) => [String(row)]);
    expect(renderMarkdownReport(report, 'r').content).toMatch(
      /is at the end[^]*## Method[^]*\| --: \|\n\| 0 \|[^]*\| 99 \|/,
    );
  });

  it('fences a spec that contains code fences', () => {
    const markdown = renderMarkdownReport({ ...createReport('plain'), specText: '# ````\n```\n# Title' }, 'r').content;
    expect(markdown).toContain('`````yaml\n# ````\n```\n# Title\n`````\n');
  });

  const renderToHtml = (text, name = 'r') =>
    MarkdownIt({ html: true, linkify: true }).render(renderMarkdownReport(createReport(text), name).content);

  it('has the same elements whatever the text', () => {
    expect(listTags(renderToHtml(MARKUP))).toEqual(listTags(renderToHtml('plain')));
  });

  it('links each chart to a sibling file, for any report name', () => {
    const name = 'plan (v2) #1 é';
    const { files } = renderMarkdownReport(createReport(MARKUP), name);
    const imageSources = Array.from(renderToHtml(MARKUP, name).matchAll(/<img src="([^"]+)"/g), ([, source]) =>
      decodeURIComponent(source),
    );
    expect(imageSources).toEqual([`${name}.f.svg`, `${name}.g.svg`]);
    expect(files.map((file) => file.name)).toEqual(imageSources);
    expect(files[0].content).toContain('**c** 温度</title>');
  });
});

describe('charts', () => {
  const scale = new AxisScale({ label: '', min: 0, max: 10 }, [], 0);

  it.each([
    ['line', 'M10 80L20 60M40 50'],
    ['steps', 'M10 80H20V60H30M40 50'],
    ['points', 'M10 80h0M20 60h0M40 50h0'],
    ['stems', 'M10 100V80M20 100V60M40 100V50'],
    ['bars', 'M5 100V80H15V100zM15 100V60H25V100zM35 100V50H45V100z'],
  ] as const)('draws %s', (shape, pathData) => {
    const series: ChartSeries = { label: '', tone: 'main', shape, x: [1, 2, 3, 4], y: [2, 4, null, 5] };
    expect(drawSeries(series, createPlotFrame(scale, scale, 100, 100))).toContain(`d="${pathData}"`);
  });

  it.each([
    [[0, 0.6], false, '0 0.1 0.2 0.3 0.4 0.5 0.6'],
    [[1000.001, 1000.004], false, '1000.001 1000.0015 1000.002 1000.0025 1000.003 1000.0035 1000.004'],
    [[0.1, 0, 10], true, '0.1 0.2 0.5 1 2 5 10'],
    [[1e-9, 1e9], true, '1e-5 1 100000'],
  ])('labels an axis over %j', (values, logarithmic, labels) => {
    const ticks = new AxisScale({ label: '', logarithmic }, values, 0).getTicks();
    expect(ticks.map(({ label }) => label).join(' ')).toBe(labels);
  });

  it('has no tick between two counts', () => {
    const ticks = new AxisScale({ label: '', isInteger: true }, [0, 3], 0).getTicks();
    expect(ticks.map(({ value }) => value)).toEqual([0, 1, 2, 3]);
  });

  it("labels a heat map's missing values, and stays small for a fine grid", () => {
    const grid = Array.from({ length: 150 }, (_, index) => index + 1);
    const cells = grid.map((y) => grid.map((x) => (x < y / 2 ? 'never pays' : x + y)));
    const svg = renderChartSvg(createChart({ heatMap: { label: 'Risk', x: grid, y: grid, cells } }));
    expect(svg).toContain('>never pays</text>');
    expect(svg).toContain('>300</text>');
    expect(svg.length).toBeLessThan(400_000);
  });

  it('gives finite coordinates for any finite data', async () => {
    const value = fc.oneof(fc.constantFrom(0, 1), fc.double({ min: -1e300, max: 1e300, noNaN: true }));
    const shapes = fc.constantFrom('line', 'steps', 'points', 'bars', 'stems');
    const property = fc.property(
      fc.array(fc.tuple(value, value)),
      shapes,
      fc.boolean(),
      (points, shape, logarithmic) => {
        const series = [{ label: 'a', tone: 0.3, shape, x: points.map(([x]) => x), y: points.map(([, y]) => y) }];
        const axis = { label: 'axis', logarithmic };
        expect(renderChartSvg(createChart({ x: axis, y: axis, series }))).not.toMatch(/NaN|Infinity|undefined/);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
