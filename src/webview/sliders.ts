import { roundToSignificantDigits } from '../numerics/round-numbers';
import type { Summary } from '../present/summary';
import type { ParamOverrides } from '../service/job';
import { createButton, createElement, ViewList, type View } from './dom';
import { getSavedState, saveStateDebounced, sendMessage } from './host';
import { computeSliderRange, addStep } from './slider-range';

const ARROW_DIRECTIONS: Record<string, number | undefined> = { ArrowUp: 1, ArrowDown: -1 };

interface SliderState {
  /** The param's name. */
  id: string;
  value: number;
  isOverridden: boolean;
}

class Slider implements View<SliderState> {
  private readonly rangeInput: HTMLInputElement;
  private readonly textInput: HTMLInputElement;
  readonly root: HTMLElement;

  constructor({ id: name, value }: SliderState, onChange: (value: number) => void) {
    this.rangeInput = createElement('input', { type: 'range', 'aria-label': name });
    this.textInput = createElement('input', { type: 'text', spellcheck: 'false', 'aria-label': `Value of ${name}` });
    const label = createElement('code', { title: name }, name);
    this.root = createElement('div', { class: 'slider' }, label, this.rangeInput, this.textInput);
    this.centerRangeOn(value);
    this.rangeInput.addEventListener('input', () => onChange(this.rangeInput.valueAsNumber));
    this.textInput.addEventListener('change', () => {
      sendMessage({ type: 'enter', name, input: this.textInput.value });
      // The extension replies with the parsed value or an input error.
      this.textInput.value = this.textInput.defaultValue;
    });
    this.textInput.addEventListener('keydown', (event) => {
      const direction = ARROW_DIRECTIONS[event.key];
      if (!direction) return;
      event.preventDefault();
      onChange(addStep(Number(this.textInput.defaultValue), direction * Number(this.rangeInput.step)));
    });
  }

  update({ value, isOverridden }: SliderState): void {
    if (!isOverridden || value < Number(this.rangeInput.min) || value > Number(this.rangeInput.max))
      this.centerRangeOn(value);
    this.rangeInput.valueAsNumber = value;
    this.root.classList.toggle('changed', isOverridden);
    // A result that arrives during typing must not overwrite the partial input.
    const text = String(isOverridden ? value : roundToSignificantDigits(value, 7));
    if (this.textInput.defaultValue !== text) this.textInput.value = this.textInput.defaultValue = text;
  }

  private centerRangeOn(value: number): void {
    Object.assign(this.rangeInput, computeSliderRange(value));
  }
}

/** One slider per param. Their values override the file's until they are applied or reset. */
export class SliderPanel {
  private params: Summary['params'] = [];
  private canApply = true;
  private overrides: ParamOverrides = getSavedState().overrides ?? {};
  private readonly list = new ViewList<SliderState>(
    (state) => new Slider(state, (value) => this.sendOverrides({ ...this.overrides, [state.id]: value })),
    createElement('div', { class: 'sliders' }),
  );
  private readonly status = createElement('span');
  private readonly inputError = createElement('p', { class: 'notice warning', role: 'status' });
  private readonly resetButton = createButton('Reset', 'secondary', "Go back to the file's values", () =>
    this.sendOverrides({}),
  );
  private readonly applyButton = createButton('Apply', 'primary', 'Write these values into the spec', () =>
    sendMessage({ type: 'apply' }),
  );
  readonly root = createElement('aside', { 'aria-label': 'Params', hidden: '' }, [
    createElement('header', {}, createElement('h3', {}, 'Params'), this.status, this.resetButton, this.applyButton),
    this.list.root,
    this.inputError,
  ]);

  get hasOverrides(): boolean {
    return Object.keys(this.overrides).length > 0;
  }

  setParams(params: Summary['params']): void {
    this.params = params;
    const maxNameLength = params.reduce((max, { name }) => Math.max(max, name.length), 0);
    this.root.style.setProperty('--name-width', `${Math.min(maxNameLength, 14)}ch`);
    this.render();
  }

  setOverrides(overrides: ParamOverrides): void {
    this.overrides = overrides;
    this.inputError.textContent = '';
    saveStateDebounced({ overrides });
    this.render();
  }

  setCanApply(canApply: boolean): void {
    this.canApply = canApply;
    this.render();
  }

  showInputError(name: string, reason: string): void {
    this.inputError.textContent = `${name} is unchanged. ${reason}`;
  }

  private sendOverrides(overrides: ParamOverrides): void {
    sendMessage({ type: 'override', overrides });
    this.setOverrides(overrides);
  }

  private render(): void {
    // After a reload, unsolvable overrides produce no params, but the Reset button must stay reachable.
    this.root.hidden = this.params.length === 0 && !this.hasOverrides;
    this.resetButton.disabled = !this.hasOverrides;
    this.applyButton.disabled = !this.hasOverrides || !this.canApply;
    this.status.textContent = this.hasOverrides ? 'Not in the file yet' : 'Drag to explore';
    const states = this.params.map(({ name, value }) => {
      const isOverridden = Object.hasOwn(this.overrides, name);
      return { id: name, isOverridden, value: isOverridden ? this.overrides[name] : value };
    });
    this.list.update(states);
  }
}
