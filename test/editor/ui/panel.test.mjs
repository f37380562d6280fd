import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, it } from 'mocha';
import { IMMEDIATE_DECISION, POISSON, UNBOUNDED, WIENER } from '../specs.mjs';
import { waitUntil } from '../wait-until.mjs';
import { useEditor } from './suite.mjs';

const MARKUP = '<img src=x onerror="alert(1)"> & <b>bold</b>';
const FILES = {
  'poisson.seqtest': IMMEDIATE_DECISION,
  'wiener.seqtest': UNBOUNDED,
  'markup.seqtest': `${POISSON}title: '${MARKUP}'\n`,
  'sliders.seqtest': WIENER,
  'charts.seqtest': POISSON,
  'sweep.seqtest': `${WIENER}sweep:\n  b: { from: 1, to: 2, points: 50 }\n`,
};

async function readCornerAlpha(bytes) {
  const context = new globalThis.OffscreenCanvas(1, 1).getContext('2d');
  context.drawImage(await globalThis.createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
  return context.getImageData(0, 0, 1, 1).data[3];
}

describe('the packaged extension', () => {
  let vscode, page, panel;
  const violations = [];
  const getRisk = () => panel.locator('[data-path=risk] .value').textContent();
  const readWorkspaceFile = (name) => readFileSync(join(vscode.directory, name));
  const getCanvasImage = (canvas) => canvas.evaluate((node) => node.toDataURL());

  useEditor({ files: FILES }, (workbench) => {
    ({ page, panel } = vscode = workbench);
    page.on(
      'console',
      (message) =>
        /Content Security Policy.*'nonce-[\da-f]{32}'/.test(message.text()) && violations.push(message.text()),
    );
    page.on('pageerror', ({ stack }) => stack?.includes('dist/webview.js') && violations.push(stack));
  });
  afterEach(() => assert.deepEqual(violations, []));

  for (const [model, validSpec, warningPattern] of [
    ['poisson', POISSON, /never pays/i],
    ['wiener', WIENER, /lower bound|earns/i],
  ]) {
    it(`takes a ${model} spec from a warning, through a hover, to a painted chart`, async () => {
      await vscode.solveSpec(`${model}.seqtest`);
      await vscode.editor.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
      await panel.locator('#answer .notice.warning', { hasText: warningPattern }).waitFor();
      await vscode.waitForChart();

      await vscode.replaceLine(2, validSpec.split('\n')[1]);
      await panel.locator('#answer .notice.warning').waitFor({ state: 'detached' });
      await panel.locator('.rule', { hasText: 'Decide H1' }).waitFor();
      await vscode.waitForChart();
      await vscode.waitForHover('model', await getRisk());
    });
  }

  it("shows a user's markup as text, under a policy that runs no other script", async () => {
    await vscode.solveSpec('markup.seqtest');
    assert.equal(await panel.locator('h1').textContent(), MARKUP);
    const hasRun = await panel.locator('body').evaluate((body) => {
      body.append(Object.assign(body.ownerDocument.createElement('script'), { text: 'document.body.id = "ran"' }));
      return body.id === 'ran';
    });
    assert.equal(hasRun, false);
    await waitUntil(() => violations.pop());
  });

  it('solves as a slider is dragged, compares with a pinned result, applies and undoes', async () => {
    await vscode.solveSpec('sliders.seqtest');
    const before = await getRisk();
    await vscode.clickButton('Pin');
    const { x, y, width, height } = await panel.getByRole('slider', { name: 'b', exact: true }).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 4, y + height / 2, { steps: 10 });
    await waitUntil(async () => (await getRisk()) !== before);
    await page.mouse.up();
    const draggedValue = await panel.getByLabel('Value of b').inputValue();
    await vscode.enterValue('Value of a', '0.75');
    assert.equal(await panel.locator('[data-path=risk] .pinned').textContent(), `pinned: ${before}`);
    assert.equal(await vscode.getEditorText(), WIENER);

    await vscode.clickButton('Apply');
    await waitUntil(
      async () => (await vscode.getEditorText()) === WIENER.replace('a: 0.5, b: 1', `a: 0.75, b: ${draggedValue}`),
    );
    await panel.getByRole('button', { name: 'Apply', disabled: true }).waitFor();
    await page.keyboard.press('ControlOrMeta+Z');
    await waitUntil(async () => (await vscode.getEditorText()) === WIENER && (await getRisk()) === before);
    assert.equal(await panel.getByLabel('Value of b').inputValue(), '1');
  });

  it('reads and zooms a chart by keyboard, and keeps the zoom through an edit', async () => {
    await vscode.solveSpec('charts.seqtest');
    const figure = panel.locator('figure').first();
    const canvas = await vscode.waitForChart();
    await canvas.press('ArrowRight');
    await figure.locator('.tooltip', { hasText: /\d/ }).waitFor();
    await canvas.press('+');
    await canvas.press('ArrowRight');
    const getCursorX = () => figure.locator('.tooltip b').first().textContent();
    const [zoomedImage, before] = [await getCanvasImage(canvas), await getCursorX()];
    await vscode.replaceLine(2, 'rates: { h0: 1, h1: 50 }');
    await waitUntil(async () => (await getCanvasImage(canvas)) !== zoomedImage);
    await canvas.press('ArrowRight');
    assert.ok(Math.abs((await getCursorX()) / before - 1) < 0.1, 'the middle of the chart has not moved');
    await vscode.clickButton('Reset zoom', figure);
    await waitUntil(async () => {
      await canvas.focus();
      await canvas.press('Escape');
      await canvas.press('ArrowRight');
      return Math.abs((await getCursorX()) / before - 1) > 0.1;
    });
  });

  it('exports a table, an image, the data of a chart and a report', async () => {
    await vscode.solveSpec('charts.seqtest');
    const figure = panel.locator('figure').first();
    await vscode.clickButton('Data', figure);
    const header = await figure.locator('th').allTextContents();
    await vscode.clickButton('Copy', figure);
    await waitUntil(async () =>
      (await page.evaluate(() => navigator.clipboard.readText())).startsWith(header.join('\t')),
    );

    await vscode.clickButton('CSV', figure);
    const csv = await vscode.acceptSaveDialog();
    await waitUntil(() => readFileSync(csv, 'utf8').startsWith(`\ufeff${header.join(',')}`));
    await vscode.clickButton('PNG', figure);
    const png = await vscode.acceptSaveDialog();
    assert.equal(await page.evaluate(readCornerAlpha, [...(await waitUntil(() => readFileSync(png)))]), 255);

    await vscode.clickButton('Export…');
    await vscode.getQuickPickRow('HTML').click();
    await vscode.acceptSaveDialog();
    const shownRisk = await getRisk();
    await waitUntil(() => readWorkspaceFile('charts.html').includes(shownRisk));
  });

  it('simulates, cancels a long simulation, and discards one that an edit invalidates', async () => {
    await vscode.solveSpec('charts.seqtest');
    const simulation = panel.locator('#simulation');
    await simulation.getByLabel('Runs').fill('500000000');
    await vscode.clickButton('Simulate', simulation);
    await simulation.locator('progress[value]').waitFor();
    await vscode.clickButton('Cancel', simulation);
    await simulation.getByText('Cancelled.').waitFor();

    await simulation.getByLabel('Runs').fill('2000');
    await vscode.clickButton('Simulate', simulation);
    await vscode.waitForChart(simulation.locator('canvas').first());
    await vscode.replaceLine(2, 'rates: { h0: 1, h1: 6 }');
    await simulation.locator('canvas').first().waitFor({ state: 'detached' });
  });

  it('sweeps automatically, plots the selected field, and switches to a heat map after an edit', async () => {
    await vscode.solveSpec('sweep.seqtest');
    const sweep = panel.locator('#sweep');
    const canvas = await vscode.waitForChart(sweep.locator('canvas').first());
    const before = await canvas.getAttribute('aria-label');
    await sweep.getByLabel('Show').selectOption('h0.meanTime');
    await waitUntil(async () => (await canvas.getAttribute('aria-label')) !== before);

    await vscode.replaceLine(7, '  a: [0.25, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]');
    await vscode.clickButton('Data', sweep);
    await sweep.getByText('(700 rows)').waitFor();
    await vscode.waitForChart(canvas);
    assert.equal(await sweep.getByLabel('Show').inputValue(), 'h0.meanTime');
  });

  it('opens the manual, with its images', async () => {
    await vscode.runCommand('Seqtest: Open Manual');
    await vscode.getQuickPickRow('editor.md').click();
    await waitUntil(() => panel.locator('img').evaluate((image) => image.naturalWidth > 0));
    await panel.getByRole('heading', { name: 'The editor' }).waitFor();
  });
});
