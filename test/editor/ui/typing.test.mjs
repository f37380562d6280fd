import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, it } from 'mocha';
import { POISSON } from '../specs.mjs';
import { waitUntil } from '../wait-until.mjs';
import { useEditor } from './suite.mjs';

/** Long enough for the suggestion list to open, if there are suggestions. */
const SUGGEST_DELAY_MS = 400;
const FILES = {
  'empty.seqtest': '',
  'columns.seqtest': `${POISSON}data:\n  file: series.csv\n`,
  'series.csv': 'Series,errors\nstable,1\ncanary,2\n',
  'misspelled.seqtest': POISSON.replace('costs', 'cots'),
  'inputs.seqtest': `model: poisson
params: { alarm: 0.15, life: 2000, worn: life/2 }
mtbf: { h0: life, h1: worn }
targets: { false_alarm: alarm, miss: 10% }
`,
};

describe('typing', () => {
  let vscode, page, panel;
  const waitForText = (text) => waitUntil(async () => assert.equal(await vscode.getEditorText(), text) ?? true);
  const waitForInputValue = (name, text) =>
    waitUntil(async () => assert.equal(await panel.getByLabel(`Value of ${name}`).inputValue(), text) ?? true);
  const waitForSuggestion = (hasText) =>
    page.locator('.suggest-widget.visible .monaco-list-row.focused', { hasText }).waitFor();

  useEditor({ files: FILES }, (workbench) => ({ page, panel } = vscode = workbench));

  it('starts a new line with Enter after a complete word, and completes a partial one', async () => {
    await vscode.openFile('empty.seqtest');
    await vscode.editor.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    const lines = [
      'model: wiener',
      'prior: minimax',
      'params:',
      'upper: 2',
      'up: 1',
      'cap: 2*up',
      'top: 2*s',
      'big: 3*upper',
    ];
    const typeLine = async (line) => {
      await page.keyboard.type(line, { delay: 20 });
      await sleep(SUGGEST_DELAY_MS);
      // On a loaded machine the suggestion list for the previous character may still be open.
      await page.locator('.suggest-widget.visible').waitFor({ state: 'hidden' });
      await page.keyboard.press('Enter');
    };
    for (const line of lines) await typeLine(line);
    await page.keyboard.press('Backspace');
    for (const line of ['control:', 'cost: 1 + u']) await typeLine(line);
    await page.keyboard.type('ran');
    await waitForSuggestion('range');
    await page.keyboard.press('Enter');
    const expected = lines.map((line, index) => (index > 2 ? `  ${line}` : line)).join('\n');
    await waitUntil(async () =>
      (await vscode.getEditorText()).startsWith(`${expected}\ncontrol:\n  cost: 1 + u\n  range: `),
    );

    await vscode.replaceLine(2, 'prior: ');
    await page.keyboard.type('min', { delay: 20 });
    await sleep(SUGGEST_DELAY_MS);
    await waitForSuggestion('minimax');
    await page.keyboard.press('Enter');
    await waitUntil(async () => assert.equal((await vscode.getEditorText()).split('\n')[1], 'prior: minimax') ?? true);
  });

  it("offers a data file's columns, and a column's values", async () => {
    await vscode.openFile('columns.seqtest');
    await vscode.editor.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    await vscode.replaceLine(6, '  where: ');
    await page.keyboard.type('{ ');
    await waitForSuggestion('Series');
    await page.keyboard.press('Enter');
    await waitUntil(async () => (await vscode.getEditorText()).includes('where: { Series: '));
    await page.keyboard.type('c');
    await waitForSuggestion('canary');
    await page.keyboard.press('Enter');
    await waitUntil(async () => (await vscode.getEditorText()).includes('where: { Series: canary'));
  });

  it('applies a quick fix, from the editor and from the panel', async () => {
    await vscode.solveSpec('misspelled.seqtest');
    await vscode.editor.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    await vscode.getToken('cots').click();
    await page.keyboard.press('ControlOrMeta+.');
    await page.locator('.action-widget .monaco-list-row.focused', { hasText: 'costs' }).waitFor();
    await page.keyboard.press('Enter');
    await waitForText(POISSON);

    await vscode.runCommand('File: Revert File');
    await panel.getByRole('alert').getByRole('button', { name: 'Line 3' }).waitFor();
    await panel.getByRole('alert').getByRole('button', { name: 'costs' }).dblclick();
    await waitForText(POISSON);
  });

  it("accepts the spec's number syntax in an input", async () => {
    await vscode.solveSpec('inputs.seqtest');
    await panel.getByLabel('Value of alarm').press('ArrowUp');
    await waitForInputValue('alarm', '0.151');
    await vscode.enterValue('Value of alarm', '2%');
    await waitForInputValue('alarm', '0.02');
    await vscode.enterValue('Value of worn', '900 apples');
    await panel.locator('aside', { hasText: 'worn is unchanged' }).waitFor();
    await waitForInputValue('worn', '1000');

    await vscode.enterValue('True MTBF', '3000/2');
    await panel
      .locator('#simulation :is(td, th)', { hasText: /\b1,?500\b/ })
      .first()
      .waitFor();
  });

  it('keeps an override when another param is edited, and applies only values that solve', async () => {
    await vscode.solveSpec('inputs.seqtest');
    await vscode.enterValue('Value of worn', '900');
    await waitForInputValue('worn', '900');
    await vscode.replaceLine(2, 'params: { alarm: 0.15, life: 3000, worn: life/2 }');
    await waitForInputValue('life', '3000');
    await waitForInputValue('worn', '900');

    await vscode.enterValue('Value of alarm', '7');
    await panel.getByRole('alert').filter({ hasText: "sliders' values" }).waitFor();
    await panel.getByRole('button', { name: 'Apply', disabled: true }).waitFor();
    await vscode.enterValue('Value of alarm', '7%');
    await panel.getByRole('button', { name: 'Apply' }).dblclick();
    await waitForText(FILES['inputs.seqtest'].replace(/0\.15.*2 }/, '0.07, life: 3000, worn: 900 }'));
    await panel.getByRole('button', { name: 'Reset', exact: true, disabled: true }).waitFor();
    assert.equal(await page.locator('.notification-toast', { hasText: 'cannot be edited' }).count(), 0);
  });
});
