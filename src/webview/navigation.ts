import { createButton, createElement } from './dom';

/** Offset from the viewport's top that selects the current section. Less than the minimum section height. */
const SCROLL_OFFSET_PX = 80;

/** Links to the page's sections, with the current one highlighted. A narrow panel shows a dropdown instead. */
export class Navigation {
  private readonly links = createElement('div');
  private readonly dropdown = createElement('select', { 'aria-label': 'Go to a section' });
  readonly root = createElement('nav', { 'aria-label': 'Sections' }, this.links, this.dropdown);
  private sections: HTMLElement[] = [];

  constructor(private readonly scrollContainer: HTMLElement) {
    scrollContainer.addEventListener('scroll', () => this.highlightCurrent(), { passive: true });
    this.dropdown.addEventListener('change', () => this.scrollToSection(this.sections[this.dropdown.selectedIndex]));
  }

  update(): void {
    const sections = [...this.scrollContainer.querySelectorAll<HTMLElement>('section:not([hidden])')];
    const titles = sections.map((section) => section.dataset.nav ?? section.querySelector('h2')?.textContent ?? '');
    const isUnchanged = (section: HTMLElement, index: number): boolean =>
      this.sections[index] === section && this.dropdown.options[index].text === titles[index];
    if (sections.length === this.sections.length && sections.every(isUnchanged)) return;
    this.sections = sections;
    this.links.replaceChildren(
      ...sections.map((section, index) => createButton(titles[index], 'quiet', '', () => this.focusSection(section))),
    );
    this.dropdown.replaceChildren(...titles.map((title) => createElement('option', {}, title)));
    this.highlightCurrent();
  }

  private focusSection(section: HTMLElement): void {
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    this.scrollToSection(section);
  }

  /** `scrollIntoView` would also scroll the enclosing frames. The extra pixel hides the section's top border. */
  private scrollToSection(section: HTMLElement): void {
    const offset = section.getBoundingClientRect().top - this.scrollContainer.getBoundingClientRect().top;
    this.scrollContainer.scrollBy(0, offset + 1);
  }

  private highlightCurrent(): void {
    const threshold = this.scrollContainer.getBoundingClientRect().top + SCROLL_OFFSET_PX;
    const currentIndex = this.sections.findLastIndex((section) => section.getBoundingClientRect().top <= threshold);
    this.dropdown.selectedIndex = currentIndex;
    [...this.links.children].forEach((link, index) => (link.ariaCurrent = String(index === currentIndex)));
  }
}
