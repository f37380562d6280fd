import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { DECISIVE_ROW, UNDECIDED_ROWS, buildDataSpec } from '../specs.mjs';
import { useEditor } from './suite.mjs';

describe('in Restricted Mode', () => {
  let vscode;
  const waitForVerdict = (pattern) => vscode.panel.locator('main:not(.stale) .verdict', { hasText: pattern }).waitFor();
  const setDataFile = (file) => vscode.replaceLine(4, buildDataSpec(file).split('\n')[3]);

  const files = { 'spec.seqtest': buildDataSpec('inside.csv'), 'inside.csv': UNDECIDED_ROWS };
  useEditor({ files, restricted: true }, (workbench) => {
    vscode = workbench;
    writeFileSync(join(vscode.directory, '../outside.csv'), UNDECIDED_ROWS + DECISIVE_ROW);
    symlinkSync(join(vscode.directory, '..'), join(vscode.directory, 'link'), 'junction');
  });

  it('an example reads its own data', async () => {
    await vscode.runCommand('Seqtest: Open Example');
    await vscode.quickInput.fill('data/coal');
    await vscode.getQuickPickRow('coal.seqtest').click();
    await waitForVerdict(/\w/);
  });

  it('data are read only from inside the workspace, until it is trusted', async () => {
    await vscode.solveSpec('spec.seqtest');
    await waitForVerdict(/continue/i);

    for (const file of ['../outside.csv', join(vscode.directory, '../outside.csv'), 'link/outside.csv']) {
      await setDataFile(file);
      await vscode.panel
        .getByRole('alert')
        .filter({ hasText: `${file} lies outside the workspace` })
        .waitFor();
      assert.equal(await vscode.panel.locator('.verdict').isVisible(), false);
    }
    const serverError = vscode.page.locator('[id="status.problems"][aria-label*="Errors: 1"]');
    await serverError.waitFor();

    await vscode.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).click();
    await vscode.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await waitForVerdict(/decide H1/i);
    await serverError.waitFor({ state: 'detached' });
  });
});
