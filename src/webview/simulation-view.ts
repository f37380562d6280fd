import type { Section } from '../present/summary';
import { createElement } from './dom';
import { sendMessage } from './host';
import type { TaskState } from './messages';
import { TaskView } from './task-view';

/** The simulation and its form. The inputs are text, because a number input discards what the browser cannot parse. */
export class SimulationView {
  private readonly runsInput = createElement('input', { value: '10000', required: '' });
  private readonly seedInput = createElement('input', { value: '1', required: '' });
  private readonly thetaInput = createElement('input', { placeholder: 'H0 and H1' });
  private readonly thetaLabel = createElement('span');
  private readonly task = new TaskView('simulation', 'Simulation', () => this.startSimulation(), [
    createElement('label', {}, 'Runs', this.runsInput),
    createElement('label', { title: 'The same seed gives the same runs' }, 'Seed', this.seedInput),
    createElement('label', { title: 'Left empty, both hypotheses are simulated' }, this.thetaLabel, this.thetaInput),
    createElement('button', { class: 'primary' }, 'Simulate'),
  ]);
  readonly root = this.task.root;

  setThetaLabel(label: string): void {
    this.thetaLabel.textContent = label;
  }

  update(state: TaskState<Section>): void {
    this.task.update(state);
  }

  private startSimulation(): void {
    const request = { runs: this.runsInput.value, seed: this.seedInput.value, theta: this.thetaInput.value };
    sendMessage({ type: 'simulate', request });
  }
}
