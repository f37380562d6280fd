import type { PageMessage, SavedState } from './messages';

/** Debounce interval. Saving copies the entire state to another process, which is too slow for every drag event. */
const SAVE_DELAY_MS = 300;

const api = acquireVsCodeApi<SavedState>();
let state: SavedState = api.getState() ?? {};
let saveTimer: ReturnType<typeof setTimeout> | undefined;

export function sendMessage(message: PageMessage): void {
  api.postMessage(message);
}

export function getSavedState(): SavedState {
  return state;
}

export function saveState(update: SavedState): void {
  state = { ...state, ...update };
  api.setState(state);
}

export function saveStateDebounced(update: SavedState): void {
  state = { ...state, ...update };
  clearTimeout(saveTimer);
  saveTimer = setTimeout(() => saveState({}), SAVE_DELAY_MS);
}
