import type { Chart } from '../../../src/present/chart';
import type { Summary } from '../../../src/present/summary';

export function createChart(overrides: Partial<Chart> = {}): Chart {
  return {
    id: 'f',
    title: 'Chart',
    caption: 'Caption',
    x: { label: 'x' },
    y: { label: 'y' },
    series: [],
    ...overrides,
  };
}

/** Returns a summary with `text` in every field that can contain user input. */
export function createSummary(text: string): Summary {
  const quantity = { path: 'risk', label: text, value: 1, text: '1', unit: text, explanation: text, drivenBy: [] };
  const chart = createChart({
    title: text,
    caption: text,
    x: { label: text },
    y: { label: text },
    series: [{ label: text, tone: 'main', shape: 'line', x: [0, 1], y: [0, 1] }],
    marks: [{ axis: 'x', value: 0.5, label: text }],
  });
  const table = { id: 'plan', title: text, columns: [text], rows: [[text]] };
  return {
    title: text,
    headline: text,
    rule: [text],
    plan: { ...table, note: text },
    verdict: text,
    verdictTone: 'h1',
    thetaLabel: text,
    notices: [{ severity: 'warning', text }],
    keyQuantities: [quantity],
    quantities: [quantity],
    sections: [
      { id: 'plan', title: text, paragraphs: [text], tables: [table], charts: [chart, { ...chart, id: 'g' }] },
    ],
    params: [],
    canSimulate: false,
    canSweep: false,
  };
}
