import type { Section } from '../present/summary';
import { createButton, createElement } from './dom';
import { sendMessage } from './host';
import type { TaskState } from './messages';
import { SectionBody } from './section-view';

export function setProgress(progressBar: HTMLProgressElement, progress: number | null): void {
  if (progress === null) progressBar.removeAttribute('value');
  else progressBar.value = progress;
}

/** The section of a background task: the form that starts it, a progress bar with Cancel, and the output. */
export class TaskView {
  private readonly progressBar = createElement('progress', { 'aria-label': 'Progress' });
  private readonly progressRow: HTMLElement;
  private readonly note = createElement('p', { role: 'status' });
  private readonly heading = createElement('h2');
  private readonly body = new SectionBody('tables');
  readonly root: HTMLElement;

  constructor(task: 'simulation' | 'sweep', title: string, onSubmit: () => void, fields: HTMLElement[]) {
    this.heading.textContent = title;
    const cancelButton = createButton('Cancel', 'secondary', '', () => sendMessage({ type: 'cancel', task }));
    this.progressRow = createElement('span', { class: 'progress', hidden: '' }, this.progressBar, cancelButton);
    const form = createElement('form', {}, fields, this.progressRow);
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      onSubmit();
    });
    const attributes = { id: task, hidden: '', 'data-nav': title };
    this.root = createElement('section', attributes, this.heading, form, this.note, this.body.root);
  }

  update(state: TaskState<Section>): void {
    const isRunning = state.status === 'running';
    this.progressRow.hidden = !isRunning;
    this.body.root.classList.toggle('outdated', isRunning);
    this.note.className = state.status === 'failed' ? 'notice warning' : '';
    this.note.textContent = state.status === 'failed' ? state.reason : state.status === 'cancelled' ? 'Cancelled.' : '';
    if (state.status === 'done') this.heading.textContent = state.output.title;
    if (isRunning) setProgress(this.progressBar, state.progress);
    else this.body.update(state.status === 'done' ? state.output : undefined);
  }
}
