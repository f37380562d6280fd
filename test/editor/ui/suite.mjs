import { join } from 'node:path';
import { after, afterEach, before } from 'mocha';
import { ROOT } from '../../../scripts/lib/project.mjs';
import { startEditor } from '../harness.mjs';

/** Starts one editor per suite and passes it to `onStart`. After each test, screenshots a failure and closes tabs. */
export function useEditor(options, onStart) {
  let vscode;
  before(async () => {
    vscode = await startEditor({ settings: { 'editor.inlayHints.enabled': 'off' }, ...options });
    onStart(vscode);
  });
  afterEach(async function () {
    const { state, title } = this.currentTest;
    const path = join(ROOT, '.vscode-test/failures', `${title.replace(/\W+/g, '-')}.png`);
    if (state === 'failed') await vscode.page.screenshot({ path });
    await vscode.closeEditors();
  });
  after(() => vscode?.close());
}
