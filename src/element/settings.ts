import { DEFAULTS } from '../agent/defaults.js';
import type { ApprovalMode, ToolPolicy } from '../agent/settings.js';
import type { Provider } from '../agent/provider.js';
import type { Protocol, RequestHeaders, SiteContext } from '../chat/agent-config.js';
import { BUILTIN_NAMES } from '../sources/builtin/names.js';
import type { Renderer, RendererPair } from '../ui/contract.js';
import { asIs, flag, oneOf, someOf, trimmed, userId, wholeNumber } from './parsers.js';

export interface Setting {
  /** Called for any value but `null` and `undefined`. The type of its parameter is the property's type. */
  parse(value: never, attribute: string): unknown;
  default?: unknown;
  /**
   * Where it is set under `frame-src`. `agent` and `panel`: in the framed page, and `agent` ones are also options
   * of `createAgent`. `host`: in the embedding page. `either`: the framed page wins. `both`: the two are combined.
   */
  owner: 'agent' | 'panel' | 'host' | 'either' | 'both';
  /** The attribute is the name in kebab case, unless this is `false`. */
  attribute?: false;
  reflect?: true;
}

/** Every setting of the element. Lit, `createAgent`, `frame-src` and docs/api.md all follow this table. */
export const SETTINGS = {
  /** The base URL of a Chat Completions endpoint, or a backend's whole URL. It may be relative. */
  endpoint: { parse: trimmed, owner: 'agent' },
  /** What `endpoint` speaks: `chat-completions`, `ai-sdk` or `ag-ui`. */
  protocol: {
    parse: oneOf<Protocol>('ai-sdk', 'ag-ui', 'chat-completions'),
    default: 'chat-completions',
    owner: 'agent',
  },
  /** The model to ask for. The relay's own setting wins. */
  model: { parse: trimmed, owner: 'agent' },
  /** Added to the system message. The relay's own setting wins. */
  instructions: { parse: trimmed, owner: 'agent' },
  /** Origins whose exposed tools are used, separated by spaces or commas. */
  fromOrigins: { parse: asIs<string | readonly string[]>, owner: 'agent' },
  /** The URL of a JSON list of the site's tools and the page that has each. */
  siteTools: { parse: trimmed, owner: 'agent' },
  /** Also use the tools of the relay at `endpoint`. */
  serverTools: { parse: flag, default: false, owner: 'agent' },
  /** Any of `read`, `navigate`, `forms` and `ask`; all when empty. Without it, no page content is sent. */
  builtinTools: { parse: someOf(BUILTIN_NAMES), owner: 'both' },
  /** The URL of the site's search index: a folder from `webmcp-chat index`, or from Pagefind. */
  siteIndex: { parse: trimmed, owner: 'agent' },
  /** `inline` has no launcher and fills the element's box. `docked` makes the page leave room for the open panel. */
  mode: { parse: oneOf('inline', 'docked', 'floating'), default: 'floating', owner: 'host', reflect: true },
  /** Whether the floating panel is open. */
  open: { parse: flag, default: false, owner: 'host', reflect: true },
  /** Shows the launcher here, and runs the chat in an iframe at this URL. */
  frameSrc: { parse: trimmed, owner: 'host' },
  /** Which calls ask the visitor first. */
  approval: {
    parse: oneOf<ApprovalMode>('writes', 'consequential', 'always'),
    default: 'writes',
    owner: 'agent',
  },
  /** `allow`, `ask`, `hide`, `read-only` or `consequential`, by tool name (JSON in the attribute) or by a function of the tool. */
  toolPolicy: { parse: asIs<ToolPolicy | string>, owner: 'agent' },
  /** Where the conversation is kept. */
  history: { parse: oneOf('tab', 'device', 'none'), default: 'tab', owner: 'both' },
  /** Whose conversation this is. A change ends the turn and shows nothing of the last person's. */
  user: { parse: userId, default: '', owner: 'both' },
  /** Model requests before a turn pauses. */
  maxSteps: { parse: wholeNumber, default: DEFAULTS.maxSteps, owner: 'agent' },
  /** Milliseconds that a call may take, not counting waits for the visitor. */
  toolTimeout: { parse: wholeNumber, default: DEFAULTS.toolTimeout, owner: 'agent' },
  /** Characters of history in one request. */
  contextBudget: { parse: wholeNumber, default: DEFAULTS.contextBudget, owner: 'agent' },
  /** Where Markdown images may load from: origins, `self` or `none`. */
  imageOrigins: { parse: asIs<string | readonly string[]>, default: 'self', owner: 'panel' },
  /** The language of the UI. Without it, the nearest `lang` around the element counts. */
  lang: { parse: trimmed, owner: 'either' },
  /** The panel's title. */
  heading: { parse: trimmed, owner: 'either' },
  /** Shown before the first message. */
  greeting: { parse: trimmed, owner: 'either' },
  /** First messages to offer: a JSON array, or texts separated by `|` or line breaks. */
  suggestions: { parse: asIs<string | readonly string[]>, owner: 'either' },
  /** Tells the relay the conversation's id, and which calls failed and replies were rated. */
  analytics: { parse: flag, default: false, owner: 'agent' },
  /** A person has taken over: the visitor's messages are kept and reported, and no model is asked. */
  handedOff: { parse: flag, default: false, owner: 'either', reflect: true },
  /** Offers `debugging` tools to the model, and adds the inspector. */
  debug: { parse: flag, default: false, owner: 'agent', reflect: true },
  /** Headers for the endpoint: an object, or a function that is called for each request. */
  headers: { parse: asIs<RequestHeaders>, owner: 'agent', attribute: false },
  /** What the site wants the model to know now. Called for each message of the visitor's. */
  context: { parse: asIs<SiteContext>, owner: 'both', attribute: false },
  /** A backend of your own, in place of `endpoint`. */
  provider: { parse: asIs<Provider>, owner: 'agent', attribute: false },
  /** The site's own views of results and approvals, by tool name. */
  renderers: { parse: asIs<Record<string, Renderer | RendererPair>>, owner: 'panel', attribute: false },
  /** Overrides of the UI's texts, by key. */
  strings: { parse: asIs<Record<string, string>>, owner: 'either', attribute: false },
} as const satisfies Record<string, Setting>;

type Table = typeof SETTINGS;
export type SettingName = keyof Table;
export type NamesWith<Fields> = {
  [Name in SettingName]: Table[Name] extends Fields ? Name : never;
}[SettingName];

/** The settings as a site gives them. */
export type Given = { -readonly [Name in keyof Table]?: Parameters<Table[Name]['parse']>[0] };
export type Parsed = {
  [Name in SettingName]:
    | NonNullable<ReturnType<Table[Name]['parse']>>
    | (Table[Name] extends { default: unknown } ? never : undefined);
};

export const ROWS = Object.entries(SETTINGS) as [SettingName, Setting][];

export const attributeOf = (name: string): string => name.replace(/[A-Z]/g, '-$&').toLowerCase();

export function readSetting<Name extends SettingName>(given: Given, name: Name): Parsed[Name] {
  const row: Setting = SETTINGS[name];
  const value = given[name] == null ? undefined : row.parse(given[name] as never, attributeOf(name));
  return (value ?? row.default) as Parsed[Name];
}

export const readSettings = (given: Given): Parsed =>
  Object.fromEntries(ROWS.map(([name]) => [name, readSetting(given, name)])) as Parsed;
