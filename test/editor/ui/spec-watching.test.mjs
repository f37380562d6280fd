import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { DECISIVE_ROW, POISSON, UNDECIDED_ROWS, WIENER, buildDataSpec } from '../specs.mjs';
import { waitUntil } from '../wait-until.mjs';
import { useEditor } from './suite.mjs';

const buildSpecWithRate = (rate) => POISSON.replace('h1: 5', `h1: ${rate}`);
const FILES = {
  'sub/inner.seqtest': WIENER,
  'closed.seqtest': POISSON,
  'original.seqtest': POISSON,
  'canary.seqtest': buildDataSpec('errors.csv'),
  'errors.csv': UNDECIDED_ROWS,
  'stale.seqtest': POISSON,
  'orphan.seqtest': POISSON,
};

describe('the panel never shows an old result as current', () => {
  let vscode, page, panel;
  const resolvePath = (name) => join(vscode.directory, name);
  const setRate = (rate, lineNumber = 2) => vscode.replaceLine(lineNumber, buildSpecWithRate(rate).split('\n')[1]);
  const waitForRate = (rate) =>
    panel.locator('body[data-state=full] main:not(.stale) .rule', { hasText: `rate ${rate}` }).waitFor();
  const waitForAlert = (hasText) => panel.getByRole('alert').filter({ hasText }).waitFor();

  useEditor({ files: FILES }, (workbench) => ({ page, panel } = vscode = workbench));

  it('is rebound when the directory of its spec is renamed, and keeps its pin and sliders', async () => {
    await vscode.solveSpec('inner.seqtest');
    await vscode.clickButton('Pin');
    await vscode.enterValue('Value of a', '0.75');
    await page.getByRole('treeitem', { name: 'sub', exact: true }).click();
    await page.keyboard.press('F2');
    await page.locator('.explorer-item input').fill('moved');
    await page.keyboard.press('Enter');
    await page.locator('.monaco-editor[data-uri$="moved/inner.seqtest"] .view-line').first().waitFor();

    await vscode.replaceLine(5, 'title: After the move');
    await panel.locator('main:not(.stale) h1', { hasText: 'After the move' }).waitFor();
    await panel.getByRole('button', { name: 'Unpin' }).waitFor();
    assert.equal(await panel.getByLabel('Value of a').inputValue(), '0.75');
  });

  it('watches the file on disk once its editor is closed', async () => {
    await vscode.solveSpec('closed.seqtest');
    await setRate(6);
    await waitForRate(6);
    await vscode.runCommand('View: Revert and Close Editor');
    await waitForRate(5);
    writeFileSync(resolvePath('closed.seqtest'), buildSpecWithRate(7));
    await waitForRate(7);
    renameSync(resolvePath('closed.seqtest'), resolvePath('away.seqtest'));
    await waitForAlert('There is no file closed.seqtest');
    writeFileSync(resolvePath('closed.seqtest'), buildSpecWithRate(8));
    await waitForRate(8);
    rmSync(resolvePath('closed.seqtest'));
    await waitForAlert('There is no file closed.seqtest');
  });

  it('switches to the new file after Save As', async () => {
    await vscode.solveSpec('original.seqtest');
    await setRate(6);
    await vscode.runCommand('File: Save As...');
    await vscode.acceptSaveDialog('copy.seqtest');
    await page.getByRole('tab', { name: 'Result: copy.seqtest' }).waitFor();
    await page.locator('.monaco-editor[data-uri$="copy.seqtest"] .view-line').first().waitFor();
    await setRate(7);
    await waitForRate(7);
  });

  it('is rebound when an untitled spec is saved', async () => {
    await vscode.runCommand('File: New Untitled Text File');
    // The list lacks the language until the window has loaded its extensions.
    await waitUntil(async () => {
      await vscode.runCommand('Change Language Mode');
      await vscode.quickInput.fill('Seqtest');
      await vscode.getQuickPickRow('(seqtest)').click({ timeout: 3000 });
      return true;
    });
    await vscode.replaceLine(1, POISSON);
    await vscode.runCommand('Seqtest: Solve');
    await waitForRate(5);
    await vscode.runCommand('File: Save As...');
    await vscode.acceptSaveDialog('named.seqtest');
    await page.getByRole('tab', { name: 'Result: named.seqtest' }).waitFor();
    await page.locator('.monaco-editor[data-uri$="named.seqtest"] .view-line').first().waitFor();
    await setRate(7);
    await waitForRate(7);
  });

  it('shows a verdict when a row is appended, and removes it when the data file is missing', async () => {
    const expectNoVerdict = async (reason) => {
      await waitForAlert(reason);
      assert.equal(await panel.locator('.verdict').isVisible(), false);
      assert.deepEqual(await panel.locator('main button:enabled, main [data-path^="run."]').allTextContents(), []);
      assert.equal(await panel.getByRole('button', { name: 'Export…', disabled: false }).count(), 0);
    };
    await vscode.solveSpec('canary.seqtest');
    await panel.locator('.verdict', { hasText: /continue/i }).waitFor();
    appendFileSync(resolvePath('errors.csv'), DECISIVE_ROW);
    await panel.locator('.verdict[data-tone=h1]').waitFor();
    await vscode.editor.locator('.codelens-decoration', { hasText: /decide.H1/i }).waitFor();

    await vscode.replaceLine(4, buildDataSpec('nowhere.csv').split('\n')[3]);
    await expectNoVerdict('There is no file nowhere.csv');
    await vscode.runCommand('File: Revert File');
    await panel.locator('.verdict[data-tone=h1]').waitFor();
    rmSync(resolvePath('errors.csv'));
    await expectNoVerdict('There is no file errors.csv');
    await vscode.reloadWindow();
    await expectNoVerdict('There is no file errors.csv');
  });

  it('marks the last result as stale, and is restored after a reload beside the panel of a new spec', async () => {
    await vscode.solveSpec('stale.seqtest');
    await setRate('oops');
    await waitForAlert(/Stale[^]*oops/);
    await panel.locator('main.stale .rule', { hasText: 'rate 5' }).waitFor();
    await vscode.runCommand('File: Revert File');

    await vscode.runCommand('Seqtest: New Spec');
    await vscode.getQuickPickRow('Event rate, from costs').click();
    assert.equal(await vscode.acceptSaveDialog(), resolvePath('event-rate.seqtest'));
    await page.getByRole('tab', { name: 'Result: event-rate.seqtest' }).waitFor();
    await waitForRate(5);
    await vscode.reloadWindow();
    await waitForRate(5);
    await setRate(9, 3);
    await waitForRate(9);

    writeFileSync(resolvePath('stale.seqtest'), buildSpecWithRate(4));
    await page.getByRole('tab', { name: 'Result: stale.seqtest' }).click();
    await waitForRate(4);
  });

  it('reports that the extension host has exited', async function () {
    if (!vscode.processGroup) this.skip();
    await vscode.solveSpec('orphan.seqtest');
    const hostPids = execFileSync('pgrep', ['-g', String(vscode.processGroup), '-f', 'type=extensionHost']);
    for (const pid of hostPids.toString().trim().split('\n')) process.kill(Number(pid), 'SIGKILL');
    await waitForAlert(/Stale[^]*not answering/);
  });
});
