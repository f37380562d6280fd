import { TIMEOUT_MS, waitUntil } from './wait-until.mjs';

/** Page object for the VS Code workbench. Each action waits for its effect. */
export class Workbench {
  constructor(page, directory, close, processGroup) {
    Object.assign(this, { page, directory, close, processGroup });
    page.setDefaultTimeout(TIMEOUT_MS);
    this.quickInput = page.locator('.quick-input-widget .quick-input-box input');
    this.editor = page.locator('.editor-instance .monaco-editor[data-uri]').first();
    /** The frame of the visible webview. */
    this.panel = page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame');
  }

  /** Reopens the palette on each attempt: a loading webview may close it, and an open one misses new commands. */
  async selectInPalette(text, label) {
    await this.page.locator('.statusbar').waitFor();
    await waitUntil(async () => {
      if (await this.quickInput.isVisible()) await this.quickInput.press('Escape', { timeout: 2000 });
      await this.page.keyboard.press('F1');
      await this.quickInput.fill(text, { timeout: 2000 });
      await this.getQuickPickRow(label).click({ timeout: 3000 });
      return true;
    });
  }

  getQuickPickRow(label) {
    return this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first();
  }

  runCommand(title) {
    return this.selectInPalette(`>${title}`, title);
  }

  async openFile(name) {
    await this.selectInPalette(name, name);
    await this.page.locator(`.monaco-editor[data-uri$="${name}"] .view-line`).first().waitFor();
  }

  /** Opens a spec and its panel. */
  async solveSpec(name) {
    await this.openFile(name);
    await this.runCommand('Seqtest: Solve');
    await this.panel.locator('body:is([data-state=full], [data-state=broken])').waitFor();
  }

  clickButton(name, container = this.panel) {
    return container.getByRole('button', { name, exact: true }).first().click();
  }

  /** Replaces the value of the panel's input `label` with `text`, and presses Enter. */
  async enterValue(label, text) {
    const input = this.panel.getByLabel(label).and(this.panel.locator('input'));
    await input.selectText();
    await input.pressSequentially(`${text}\n`);
  }

  /** Returns the first token in the editor that contains `text`. */
  getToken(text) {
    return this.editor.locator('.view-line > span > span', { hasText: text }).first();
  }

  /** Hovers over `word` until the hover contains `hasText`. Each attempt reopens it, since it does not update. */
  async waitForHover(word, hasText) {
    await waitUntil(async () => {
      await this.page.mouse.move(0, 0);
      await this.getToken(word).hover();
      await this.page.locator('.monaco-hover:visible', { hasText }).waitFor({ timeout: 3000 });
      return true;
    });
  }

  /** Returns the visible lines in order, including inlay hints unless they are disabled. */
  getEditorText() {
    return this.editor.locator('.view-lines .view-line').evaluateAll((lines) =>
      lines
        .sort((left, right) => left.offsetTop - right.offsetTop)
        .map((line) => line.textContent.replaceAll('\u00a0', ' '))
        .join('\n'),
    );
  }

  /** `lineNumber` is 1-based. The spec must fit in the viewport. */
  async replaceLine(lineNumber, text) {
    await this.editor.getByRole('textbox').focus();
    const keys = ['Escape', 'PageUp', 'Home', ...Array(lineNumber - 1).fill('ArrowDown'), 'Shift+End'];
    for (const key of keys) await this.page.keyboard.press(key);
    await this.page.keyboard.insertText(text);
  }

  /**
   * Accepts the save dialog's default path, or `name` in the same directory, and returns the path.
   * The dialog ignores Enter until it has listed the directory.
   */
  async acceptSaveDialog(name) {
    await this.quickInput.waitFor();
    const defaultPath = await waitUntil(async () => /^.*[\\/].*\.\w+$/.exec(await this.quickInput.inputValue())?.[0]);
    const path = name ? defaultPath.replace(/[^\\/]*$/, name) : defaultPath;
    if (name) await this.quickInput.fill(path);
    await waitUntil(async () => {
      if (await this.quickInput.isHidden()) return true;
      await this.quickInput.press('Enter', { timeout: 1000 });
      await this.quickInput.waitFor({ state: 'hidden', timeout: 2000 });
      return true;
    });
    return path;
  }

  async reloadWindow() {
    await Promise.all([this.page.waitForEvent('load'), this.runCommand('Developer: Reload Window')]);
  }

  /** Also discards unsaved edits. */
  async closeEditors() {
    await this.page.keyboard.press('Escape');
    await this.runCommand('View: Close All Editors');
    const discardButton = this.page.getByRole('button', { name: "Don't Save" });
    await waitUntil(async () => {
      if (await discardButton.isVisible()) await discardButton.click();
      return (await this.page.locator('.tabs-container .tab').count()) === 0;
    });
  }

  /** Waits until `canvas` has colored pixels, which only data produce: the axes and grid are gray. */
  async waitForChart(canvas = this.panel.locator('canvas').first()) {
    await canvas.scrollIntoViewIfNeeded();
    await waitUntil(async () => (await canvas.evaluate(countColoredPixels)) > 300);
    return canvas;
  }
}

function countColoredPixels(canvas) {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  let count = 0;
  for (let offset = 0; offset < data.length; offset += 4) {
    const channels = data.subarray(offset, offset + 3);
    if (data[offset + 3] > 64 && Math.max(...channels) - Math.min(...channels) > 50) count++;
  }
  return count;
}
