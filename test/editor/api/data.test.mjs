/* global before, describe, it */
import assert from 'node:assert/strict';
import { commands, DiagnosticSeverity, languages, Uri, workspace } from 'vscode';
import { DECISIVE_ROW, POISSON, UNDECIDED_ROWS, buildDataSpec } from '../specs.mjs';
import { waitUntil } from '../wait-until.mjs';
import { waitForDiagnostic, toWorkspaceUri, openSpec, openUntitled, readText, writeText } from './helpers.mjs';
import { MemoryFileSystem } from './memory-file-system.mjs';

const toMemoryUri = (name) => Uri.parse(`memory:/${name}`);

function waitForCodeLens({ uri }, pattern) {
  return waitUntil(async () => {
    const lenses = await commands.executeCommand('vscode.executeCodeLensProvider', uri, 10);
    const titles = lenses.map(({ command }) => command?.title).join('\n');
    assert.match(titles, pattern);
    return true;
  });
}

describe('data files', () => {
  const memoryFileSystem = new MemoryFileSystem();
  before(() => workspace.registerFileSystemProvider('memory', memoryFileSystem, { isCaseSensitive: true }));

  for (const [location, toUri] of Object.entries({
    'on disk': toWorkspaceUri,
    'in a virtual file system': toMemoryUri,
  })) {
    it(`are watched ${location}, from a missing file to a verdict`, async () => {
      const spec = await openSpec(toUri('follow.seqtest'), buildDataSpec('log [1].csv'));
      await waitForDiagnostic(spec, ({ message }) => message.includes('There is no file log [1].csv'));
      await writeText(toUri('log [1].csv'), UNDECIDED_ROWS);
      await waitForCodeLens(spec, /continue/i);
      assert.ok(languages.getDiagnostics(spec.uri).every(({ severity }) => severity !== DiagnosticSeverity.Error));
      await writeText(toUri('log [1].csv'), UNDECIDED_ROWS + DECISIVE_ROW);
      await waitForCodeLens(spec, /decide H1/i);
    });
  }

  it('are reported in a virtual file system, which leaves no temporary file and does not overwrite the data', async () => {
    await writeText(toMemoryUri('rows.csv'), UNDECIDED_ROWS);
    const { uri } = await openSpec(toMemoryUri('plan.seqtest'), buildDataSpec('rows.csv'));
    await commands.executeCommand('seqtest.exportReport', uri, toMemoryUri('plan.md'));
    assert.match(await readText(toMemoryUri('plan.md')), /continue/i);
    assert.deepEqual(
      [...memoryFileSystem.files.keys()].filter((path) => path.endsWith('.tmp')),
      [],
    );
    await assert.rejects(commands.executeCommand('seqtest.exportReport', uri, toMemoryUri('rows.csv')), /its data/);
  });

  it('keep the temporary file of a report whose rename fails', async () => {
    await writeText(toMemoryUri('locked.html'), 'An earlier report');
    const { uri } = await openSpec(toMemoryUri('kept.seqtest'), POISSON);
    const failure = await commands
      .executeCommand('seqtest.exportReport', uri, toMemoryUri('locked.html'))
      .catch(String);
    assert.match(await readText(toMemoryUri(/saved as (\S+\.tmp)/.exec(failure)[1])), /^<!doctype html>/i);
  });

  it('cannot be resolved from an untitled spec, whose diagnostic says to save it', async () => {
    await waitForDiagnostic(await openUntitled(buildDataSpec('log.csv')), ({ message }) =>
      message.includes('Save this spec first'),
    );
  });
});
