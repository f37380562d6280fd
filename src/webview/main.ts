import { getSavedState, sendMessage } from './host';
import type { HostMessage } from './messages';
import { ResultPage } from './page';

const PING_INTERVAL_MS = 1000;
/** Counts pings rather than elapsed time, because the clock also advances while the machine sleeps. */
const MAX_UNANSWERED_PINGS = 4;

const page = new ResultPage(document.body);
let unansweredPings = 0;

function sendReady(): void {
  sendMessage({ type: 'ready', overrides: getSavedState().overrides ?? {} });
}

window.addEventListener('message', (event: MessageEvent<HostMessage>) => {
  // The extension host was only blocked, but the page has marked its result as stale, so restart the session.
  if (unansweredPings > MAX_UNANSWERED_PINGS) sendReady();
  unansweredPings = 0;
  page.handleMessage(event.data);
});
// A webview receives no event when the extension host exits.
setInterval(() => {
  if (unansweredPings++ === MAX_UNANSWERED_PINGS) page.showDisconnected();
  sendMessage({ type: 'ping' });
}, PING_INTERVAL_MS);
sendReady();
