// Takes the README's screenshot in a real editor.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildProject, ROOT } from './lib/project.mjs';
import { packageExtension } from './lib/vsix.mjs';

const FILES = ['mtbf-demonstration.seqtest', 'mtbf-demonstration.csv'];

buildProject();
packageExtension();
// Imported dynamically, because its dependencies may have been installed only by the build above.
const { startEditor } = await import('../test/editor/harness.mjs');
const vscode = await startEditor({
  files: Object.fromEntries(FILES.map((name) => [name, readFileSync(join(ROOT, 'examples', name))])),
  viewport: { width: 1500, height: 1220 },
  settings: {
    'workbench.colorTheme': 'Default Dark Modern',
    'workbench.activityBar.location': 'hidden',
    'window.commandCenter': false,
    'window.title': 'Seqtest',
    'breadcrumbs.enabled': false,
    'editor.minimap.enabled': false,
    'editor.wordWrap': 'on',
  },
});
try {
  await vscode.openFile(FILES[0]);
  await vscode.runCommand('View: Toggle Primary Side Bar Visibility');
  await vscode.solveSpec(FILES[0]);
  await vscode.waitForChart();
  await vscode.editor.locator('.codelens-decoration', { hasText: 'Data' }).waitFor();
  await vscode.runCommand('View: New Editor Group Below');
  await vscode.openFile(FILES[1]);
  await vscode.page.mouse.move(0, 0);
  await vscode.page.screenshot({ path: join(ROOT, 'docs/images/panel.png') });
} finally {
  await vscode.close();
}
