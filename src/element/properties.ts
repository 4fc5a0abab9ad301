import { ReactiveElement, type PropertyDeclaration, type PropertyDeclarations } from '@lit/reactive-element';
import { flag } from './parsers.js';
import { attributeOf, readSetting, ROWS, type Given, type NamesWith, type Setting } from './settings.js';

/** An empty attribute is on, as in HTML. */
export const isOn = (attribute: string | null): boolean => attribute === '' || flag(attribute as never);

const declarationOf = (name: string, row: Setting): PropertyDeclaration => ({
  attribute: row.attribute ?? attributeOf(name),
  reflect: row.reflect,
  // `lang` is the browser's own property.
  noAccessor: name === 'lang',
  ...(row.parse === flag
    ? { type: Boolean, converter: { fromAttribute: isOn } }
    : { useDefault: row.reflect }),
});

type Reflected = NamesWith<{ reflect: true }>;

/* oxlint-disable typescript/no-unsafe-declaration-merging -- Lit defines these properties from the table. */
export interface SettingsElement extends Omit<Given, 'lang' | Reflected>, Required<Pick<Given, Reflected>> {}

/** An element with a reactive property for each setting. */
export class SettingsElement extends ReactiveElement {
  static override properties: PropertyDeclarations = {
    ...Object.fromEntries(ROWS.map(([name, row]) => [name, declarationOf(name, row)])),
    // Declared so that a value set before the element was defined is kept.
    messages: { noAccessor: true, attribute: false },
  };

  constructor() {
    super();
    for (const [name, row] of ROWS) if (row.reflect) Reflect.set(this, name, row.default);
  }

  override attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    // Lit would set the `lang` property, which sets the attribute again, without end.
    if (name === 'lang') this.requestUpdate();
    else super.attributeChangedCallback(name, old, value);
  }

  /** Some frameworks set a flag's property to the attribute's text, such as `'false'`. */
  protected normaliseFlags(): void {
    for (const [name, row] of ROWS)
      if (row.parse === flag && !!this[name] !== readSetting(this, name)) Reflect.set(this, name, false);
  }
}

/** The nearest `lang`, through shadow roots. */
export const languageOf = (element: Element | undefined): string =>
  element
    ? element.closest<HTMLElement>('[lang]')?.lang || languageOf((element.getRootNode() as ShadowRoot).host)
    : navigator.language;
