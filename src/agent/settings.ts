import { DEFAULTS } from './defaults.js';
import type { Provider } from './provider.js';
import type { Tool } from './tool.js';

export type ApprovalMode = 'writes' | 'consequential' | 'always';
export type ToolRule = 'allow' | 'ask' | 'hide' | 'read-only' | 'consequential';
/** By a tool's name, by its origin and name separated by a space, or by a function of the tool. */
export type ToolPolicy = Record<string, ToolRule> | ((tool: Tool) => ToolRule | undefined);

/** Read afresh each time that one is needed, so a change applies from the next step. */
export interface Settings {
  provider?: Provider;
  instructions?: string;
  approval?: ApprovalMode;
  /** A string holds it as JSON. */
  toolPolicy?: ToolPolicy | string;
  maxSteps?: number;
  /** Milliseconds. */
  toolTimeout?: number;
  /** Characters of history in a request. */
  contextBudget?: number;
  debug?: boolean;
  /** A person has taken over, so no model is asked. */
  handedOff?: boolean;
  /** A reply with text ends only after this, so that it is on screen by the time that events tell of it. */
  whenDrawable?: () => unknown;
  /** Lines about the date and the page, which travel with the visitor's message. */
  describePage?: () => string | Promise<string>;
}

export function numberSetting(settings: Settings, name: keyof typeof DEFAULTS): number {
  const value = settings[name];
  return value && value > 0 ? value : DEFAULTS[name];
}
