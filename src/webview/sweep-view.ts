import type { SweepResult as Sweep } from '../service/job';
import { createElement } from './dom';
import { sendMessage } from './host';
import type { TaskState } from './messages';
import { TaskView } from './task-view';

/** The sweep, with a picker for the plotted field. */
export class SweepView {
  private readonly fieldSelect = createElement('select');
  private readonly picker = createElement('label', { hidden: '' }, 'Show', this.fieldSelect);
  private readonly restartButton = createElement('button', { class: 'primary', hidden: '' }, 'Run sweep');
  private readonly task = new TaskView('sweep', 'Sweep', () => this.startSweep(), [this.picker, this.restartButton]);
  readonly root = this.task.root;

  constructor() {
    this.fieldSelect.addEventListener('change', () => this.startSweep());
  }

  update(state: TaskState<Sweep>): void {
    this.restartButton.hidden = state.status !== 'cancelled';
    if (state.status !== 'done') return this.task.update(state);
    const { section, fields, field } = state.output;
    this.fieldSelect.replaceChildren(...fields.map(({ path, label }) => new Option(label, path)));
    this.fieldSelect.value = field;
    this.picker.hidden = fields.length === 0;
    this.task.update({ status: 'done', output: section });
  }

  private startSweep(): void {
    sendMessage({ type: 'sweep', field: this.fieldSelect.value || undefined });
  }
}
