import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { formatDuration, computeMedian, printHeader, printRow } from './measure';
import {
  addScaleParam,
  filterCases,
  DESIGNS,
  mapSizes,
  REPORT_SPECS,
  buildDataCases,
  SIMULATION_SPECS,
  buildSweepSpec,
} from './workloads';

const ROUNDS = 7;
/** Imports a module at run time. These modules locate files relative to their own path, so they cannot be bundled. */
const importModule = (path: string) => import(pathToFileURL(resolve(path)).href);

/** Runs in the page: moves the first slider one step, and returns the milliseconds until the text and charts update. */
function timeSliderStep(body: HTMLElement) {
  return new Promise<number[]>((resolvePromise, reject) => {
    const start = performance.now();
    let textMs: number | undefined;
    const observer = new MutationObserver(() => {
      if (body.dataset.state === 'broken') reject(new Error(body.innerText));
      if (body.dataset.state !== 'solving') textMs ??= performance.now() - start;
      if (body.dataset.state !== 'full') return;
      observer.disconnect();
      resolvePromise([textMs!, performance.now() - start]);
    });
    observer.observe(body, { attributeFilter: ['data-state'] });
    const slider = body.querySelector<HTMLInputElement>('input[type=range]')!;
    slider.stepUp();
    slider.dispatchEvent(new Event('input'));
  });
}

/** Runs in the page: submits the form of `section`, and returns the milliseconds until its progress bar is hidden. */
function timeSubmit(section: HTMLElement) {
  return new Promise<number>((resolvePromise) => {
    const start = performance.now();
    const progress = section.querySelector<HTMLElement>('.progress')!;
    const observer = new MutationObserver(() => {
      if (!progress.hidden) return;
      observer.disconnect();
      resolvePromise(performance.now() - start);
    });
    observer.observe(progress, { attributeFilter: ['hidden'] });
    section.querySelector('form')!.requestSubmit();
  });
}

async function collectSamples<T>(measure: () => Promise<T>) {
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await measure());
  return samples;
}

export async function benchmarkPanel() {
  const cases = filterCases([...DESIGNS, ...buildDataCases()]).map(([name, ...specs]) => [
    name,
    ...specs.map(addScaleParam),
  ]);
  const sweeps = mapSizes((size) => buildSweepSpec(200 * size));
  const specs = [
    ...cases.flatMap(([, ...caseSpecs]) => caseSpecs),
    ...Object.values(SIMULATION_SPECS),
    ...sweeps,
    ...REPORT_SPECS,
  ];
  const getFileName = (spec: string) => `spec-${specs.indexOf(spec)}-.seqtest`;

  (await importModule('scripts/lib/vsix.mjs')).packageExtension();
  const { waitUntil } = await importModule('test/editor/wait-until.mjs');
  const { startEditor } = await importModule('test/editor/harness.mjs');
  const vscode = await startEditor({ files: Object.fromEntries(specs.map((spec) => [getFileName(spec), spec])) });
  const withPanel = async (spec: string, measure: () => Promise<number[]>) => {
    await vscode.solveSpec(getFileName(spec));
    const times = await measure();
    await vscode.closeEditors();
    return times.map(formatDuration);
  };
  const measureRow = async (name: string, caseSpecs: string[], measure: () => Promise<number[]>) => {
    if (filterCases([[name]]).length === 0) return;
    const cells = [];
    for (const spec of caseSpecs) cells.push(...(await withPanel(spec, measure)));
    printRow(name, ...cells);
  };
  const timeTask = async (id: string) =>
    computeMedian(await collectSamples<number>(() => vscode.panel.locator(id).evaluate(timeSubmit)));

  try {
    const columns = ['text', 'charts', 'text, 10× the size', 'charts, 10× the size'];
    printHeader('The panel, from a move of a slider', 'work', ...columns);
    for (const [name, ...caseSpecs] of cases) {
      await measureRow(name, caseSpecs, async () => {
        const samples = await collectSamples<number[]>(() => vscode.panel.locator('body').evaluate(timeSliderStep));
        return [0, 1].map((column) => computeMedian(samples.map((sample) => sample[column])));
      });
    }
    printHeader('The panel, from a button', 'work', 'usual', '10× the size');
    for (const [model, spec] of Object.entries(SIMULATION_SPECS)) {
      await measureRow(`Simulate, ${model} (1e5 and 1e6 runs, twice)`, [spec], async () => {
        const times = [];
        for (const count of ['100000', '1000000']) {
          await vscode.panel.getByRole('textbox', { name: 'Runs' }).fill(count);
          times.push(await timeTask('#simulation'));
        }
        return times;
      });
    }
    await measureRow('Sweep (200 and 2,000 points)', sweeps, async () => [await timeTask('#sweep')]);
    await measureRow('Report, with its save dialog (15 and 150 looks)', REPORT_SPECS, async () => {
      await vscode.panel.getByRole('button', { name: 'Export…' }).click();
      await vscode.getQuickPickRow('HTML').click();
      const start = Date.now();
      const path = await vscode.acceptSaveDialog();
      return [(await waitUntil(() => statSync(path))).mtimeMs - start];
    });
  } finally {
    await vscode.close();
  }
}
