/* global describe, it */
import assert from 'node:assert/strict';
import { commands, extensions, window, workspace, WorkspaceEdit } from 'vscode';
import { POISSON, UNDECIDED_ROWS, WIENER, buildDataSpec } from '../specs.mjs';
import { waitUntil } from '../wait-until.mjs';
import { waitForHover, toWorkspaceUri, openSpec, findPanelTabs, readText, writeText } from './helpers.mjs';

const exportReport = (spec, target) => commands.executeCommand('seqtest.exportReport', spec.uri, target);

describe('the commands', () => {
  it('Solve opens one panel beside the spec, whether the spec is implicit, a URI or a string', async () => {
    const spec = await openSpec(toWorkspaceUri('solve.seqtest'), POISSON);
    for (const target of [undefined, spec.uri, spec.uri.toString()])
      await commands.executeCommand('seqtest.solve', target);
    await commands.executeCommand('seqtest.solve', (await openSpec(toWorkspaceUri('next.seqtest'), WIENER)).uri);
    const nextTab = await waitUntil(() => findPanelTabs('next.seqtest')[0]);
    assert.equal(findPanelTabs('solve.seqtest').length, 1);
    assert.equal(nextTab.group.viewColumn, window.activeTextEditor.viewColumn + 1);
    assert.equal(findPanelTabs('solve.seqtest')[0].group, nextTab.group);
  });

  it('a panel is rebound when its spec is renamed', async () => {
    const { uri } = await openSpec(toWorkspaceUri('old.seqtest'), POISSON);
    await commands.executeCommand('seqtest.solve');
    const edit = new WorkspaceEdit();
    edit.renameFile(uri, toWorkspaceUri('new.seqtest'));
    await workspace.applyEdit(edit);
    await waitUntil(() => findPanelTabs('new.seqtest').length === 1 && findPanelTabs('old.seqtest').length === 0);
  });

  it('Open Example opens a copy, with its data and its panel', async () => {
    await commands.executeCommand('seqtest.openExample', 'canary.seqtest');
    await waitUntil(() => findPanelTabs('canary.seqtest')[0]);
    const { document } = window.activeTextEditor;
    assert.ok(!document.uri.fsPath.startsWith(extensions.getExtension('seqtest.seqtest').extensionPath));
    await waitForHover(document, /verdict/i);
  });

  it("Export Report writes the format of the target's file extension", async () => {
    const spec = await openSpec(toWorkspaceUri('report.seqtest'), `${WIENER}title: Leak\n`);
    await exportReport(spec, toWorkspaceUri('plan.html'));
    await exportReport(spec, toWorkspaceUri('plan.md'));
    assert.match(await readText(toWorkspaceUri('plan.html')), /^<!doctype html>[^]*Leak[^]*<svg/i);
    assert.match(await readText(toWorkspaceUri('plan.md')), /^# Leak/m);
  });

  it("Export Report writes Markdown's charts beside it, and overwrites only charts of an earlier report", async () => {
    const spec = await openSpec(toWorkspaceUri('charts.seqtest'), POISSON);
    for (let round = 0; round < 2; round++) await exportReport(spec, toWorkspaceUri('beside.md'));
    const chart = toWorkspaceUri(/beside\.[\w-]+\.svg/.exec(await readText(toWorkspaceUri('beside.md')))[0]);
    assert.match(await readText(chart), /<svg/);
    await writeText(chart, '<svg>Drawn by hand</svg>');
    await assert.rejects(exportReport(spec, toWorkspaceUri('beside.md')), /no chart of an earlier report/);
  });

  it('Export Report replaces neither the spec nor its data', async () => {
    const data = toWorkspaceUri('kept.csv');
    await writeText(data, UNDECIDED_ROWS);
    const spec = await openSpec(toWorkspaceUri('kept.seqtest'), buildDataSpec('kept.csv'));
    for (const target of [spec.uri, data]) await assert.rejects(exportReport(spec, target), /spec or its data/);
    assert.equal(await readText(data), UNDECIDED_ROWS);
    assert.equal(await readText(spec.uri), buildDataSpec('kept.csv'));
  });

  it('Export Report writes nothing for an invalid spec', async () => {
    const spec = await openSpec(toWorkspaceUri('broken.seqtest'), 'model: poisson\n');
    await assert.rejects(exportReport(spec, toWorkspaceUri('none.html')), /No report was written/);
    await assert.rejects(readText(toWorkspaceUri('none.html')), { code: 'FileNotFound' });
  });
});
