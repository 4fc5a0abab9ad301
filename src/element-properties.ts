import { LitElement, type PropertyDeclarations } from 'lit';
import type { Provider } from './agent/provider.js';
import type { ApprovalMode, ToolPolicy } from './agent/settings.js';
import type { RequestHeaders, SiteContext } from './options.js';
import type { Renderer } from './ui/contract.js';

const declare = (names: string, options: (name: string) => object) =>
  names.split(' ').map((name) => [name, options(name)]);

/** The element's settings. Setting one never resets the conversation, apart from `user`. */
export class ElementProperties extends LitElement {
  static override properties: PropertyDeclarations = Object.fromEntries([
    ...declare(
      'endpoint model instructions fromOrigins siteTools frameSrc approval history user maxSteps toolTimeout contextBudget imageOrigins heading greeting suggestions',
      (name) => ({ attribute: name.replace(/[A-Z]/, '-$&').toLowerCase() }),
    ),
    ...declare('headers context toolPolicy provider renderers strings', () => ({ attribute: false })),
    ...declare('messages lang', (name) => ({ noAccessor: true, attribute: name === 'lang' })),
    ...declare('open debug', () => ({ type: Boolean, reflect: true })),
    ['mode', { reflect: true, useDefault: true }],
  ]) as PropertyDeclarations;

  /** The base URL of a Chat Completions endpoint, relative or absolute. @attr */
  declare endpoint?: string;
  /** The model to ask for. The relay's own setting wins. @attr */
  declare model?: string;
  /** Added to the system message. The relay's own setting wins. @attr */
  declare instructions?: string;
  /**
   * Origins whose exposed tools are used, apart by spaces or commas.
   * @attr from-origins
   */
  declare fromOrigins?: string | readonly string[];
  /**
   * The URL of a JSON list of the site's tools and the page that has each.
   * @attr site-tools
   */
  declare siteTools?: string;
  /** `inline` has no launcher and fills the element's box. @attr @reflect */
  mode: 'floating' | 'inline' = 'floating';
  /** Whether the floating panel is open. @attr @reflect */
  open = false;
  /**
   * Shows the launcher here, and runs the chat in an iframe at this URL.
   * @attr frame-src
   */
  declare frameSrc?: string;
  /** Which calls ask the visitor first. @attr @default 'writes' */
  declare approval?: ApprovalMode;
  /** Where the conversation is kept. @attr @default 'tab' */
  declare history?: 'tab' | 'device' | 'none';
  /** Whose conversation this is. A change ends the turn and shows nothing of the last person's. @attr */
  declare user?: string;
  /**
   * Model requests before a turn pauses.
   * @attr max-steps
   * @default 20
   */
  declare maxSteps?: number | string;
  /**
   * Milliseconds that a call may take, not counting waits for the visitor.
   * @attr tool-timeout
   * @default 60000
   */
  declare toolTimeout?: number | string;
  /**
   * Characters of history in one request.
   * @attr context-budget
   * @default 240000
   */
  declare contextBudget?: number | string;
  /**
   * Where Markdown images may load from: origins, `self` (the default) or `none`.
   * @attr image-origins
   */
  declare imageOrigins?: string | readonly string[];
  /** The panel's title. @attr */
  declare heading?: string;
  /** Shown before the first message. @attr */
  declare greeting?: string;
  /** First messages to offer: a JSON array, or texts apart by `|` or line breaks. @attr */
  declare suggestions?: string | readonly string[];
  /** Offers `debugging` tools to the model, and adds the inspector. @attr @reflect */
  debug = false;

  /** Headers for the endpoint: an object, or a function that is called for each request. */
  declare headers?: RequestHeaders;
  /** What the site wants the model to know now. Called for each message of the visitor's. */
  declare context?: SiteContext;
  /** `allow`, `ask` or `hide`, by tool name or by a function of the tool. */
  declare toolPolicy?: ToolPolicy;
  /** A backend of your own, in place of `endpoint`. */
  declare provider?: Provider;
  /** The site's own cards for results, by tool name. */
  declare renderers?: Record<string, Renderer>;
  /** Overrides of the UI's texts, by key. */
  declare strings?: Record<string, string>;
}

/** An attribute's keyword as people type it. */
export const keyword = (value: string | null | undefined): string => (value ?? '').trim().toLowerCase();

/** The nearest `lang`, through shadow roots. */
export const languageOf = (element: Element | undefined): string =>
  element
    ? element.closest<HTMLElement>('[lang]')?.lang || languageOf((element.getRootNode() as ShadowRoot).host)
    : navigator.language;

/** As text, every object would be the same person. */
export const userOf = ({ user }: { user?: unknown }): string =>
  user instanceof Object ? JSON.stringify(user) : `${(user as string | undefined) ?? ''}`.trim();
