/* global describe, it */
import assert from 'node:assert/strict';
import { commands, DiagnosticSeverity, languages, Position, Range, workspace, WorkspaceEdit } from 'vscode';
import { IMMEDIATE_DECISION, POISSON, UNBOUNDED, WIENER } from '../specs.mjs';
import { waitUntil } from '../wait-until.mjs';
import { waitForDiagnostic, waitForHover, toWorkspaceUri, openSpec, openUntitled } from './helpers.mjs';

describe('the language', () => {
  it('warns where a Poisson plan decides without observing, until the rate is changed', async () => {
    const spec = await openSpec(toWorkspaceUri('never.seqtest'), IMMEDIATE_DECISION);
    assert.equal(spec.languageId, 'seqtest');
    const warning = await waitForDiagnostic(spec, ({ code }) => code === 'testing-never-pays');
    assert.equal(warning.severity, DiagnosticSeverity.Warning);
    assert.equal(warning.range.start.line, 1);

    const edit = new WorkspaceEdit();
    edit.replace(spec.uri, new Range(0, 0, spec.lineCount, 0), POISSON);
    await workspace.applyEdit(edit);
    await waitUntil(() => !languages.getDiagnostics(spec.uri).some(({ code }) => code === 'testing-never-pays'));
  });

  it('warns where a Wiener control has a negative cost, in an untitled document', async () => {
    const warning = await waitForDiagnostic(await openUntitled(UNBOUNDED), ({ code }) => code === 'unbounded-cost');
    assert.equal(warning.range.start.line, 2);
  });

  for (const [model, text] of Object.entries({ poisson: POISSON, wiener: WIENER })) {
    it(`previews a ${model} test in a hover that may run Solve and nothing else`, async () => {
      const hover = await waitForHover(await openSpec(toWorkspaceUri(`hover-${model}.seqtest`), text), /risk/i);
      assert.match(hover.value, /command:seqtest\.solve/);
      assert.deepEqual(hover.isTrusted, { enabledCommands: ['seqtest.solve'] });
    });
  }

  it('completes a partially typed key', async () => {
    const { uri } = await openUntitled(`${POISSON}dead`);
    await waitUntil(async () => {
      const { items } = await commands.executeCommand('vscode.executeCompletionItemProvider', uri, new Position(3, 4));
      return items.some(({ label }) => (label.label ?? label) === 'deadline');
    });
  });

  it('fixes a misspelled key', async () => {
    const spec = await openUntitled(POISSON.replace('costs', 'cots'));
    const { range } = await waitForDiagnostic(
      spec,
      ({ severity, code }) => severity === DiagnosticSeverity.Error && code === 'unknown-key',
    );
    const fix = await waitUntil(async () => {
      const actions = await commands.executeCommand('vscode.executeCodeActionProvider', spec.uri, range);
      return actions.find(({ title }) => title.includes('costs'));
    });
    await workspace.applyEdit(fix.edit);
    assert.equal(spec.getText(), POISSON);
  });
});
