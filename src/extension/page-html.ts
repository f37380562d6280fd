import { randomBytes } from 'node:crypto';
import { Uri, type Webview } from 'vscode';

/** Sets the webview's static HTML. All content is sent later in messages. */
export function loadPage(webview: Webview, extensionUri: Uri): void {
  const nonce = randomBytes(16).toString('hex');
  const toWebviewUri = (path: string): string => webview.asWebviewUri(Uri.joinPath(extensionUri, path)).toString();
  webview.options = {
    enableScripts: true,
    localResourceRoots: ['dist', 'media'].map((directory) => Uri.joinPath(extensionUri, directory)),
  };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Seqtest</title>
    <link rel="stylesheet" nonce="${nonce}" href="${toWebviewUri('media/panel.css')}">
  </head>
  <body>
    <script nonce="${nonce}" src="${toWebviewUri('dist/webview.js')}"></script>
  </body>
</html>`;
}
