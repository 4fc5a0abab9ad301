import { readKeyword } from '../shared/keyword.js';
import type { Provider } from './provider.js';
import type { Tool } from './tool.js';

export type ApprovalMode = 'writes' | 'consequential' | 'always';
export type ToolRule = 'allow' | 'ask' | 'hide';
/** By the name that the page registered, or by a function of the tool. */
export type ToolPolicy = Record<string, ToolRule> | ((tool: Tool) => ToolRule | undefined);

/** Read afresh each time that one is needed, so a change applies from the next step. */
export interface Settings {
  provider?: Provider;
  instructions?: string;
  approval?: ApprovalMode;
  toolPolicy?: ToolPolicy;
  maxSteps?: number;
  /** Milliseconds. */
  toolTimeout?: number;
  /** Characters of history in a request. */
  contextBudget?: number;
  debug?: boolean;
  /** Lines about the date and the page, which travel with the visitor's message. */
  describePage?: () => string | Promise<string>;
}

const DEFAULTS = { maxSteps: 20, toolTimeout: 60_000, contextBudget: 240_000 };

export function numberSetting(settings: Settings, name: keyof typeof DEFAULTS): number {
  const value = settings[name];
  return value && value > 0 ? value : DEFAULTS[name];
}

export function ruleFor(tool: Tool, { toolPolicy }: Settings): ToolRule | undefined {
  const rule =
    typeof toolPolicy === 'function'
      ? toolPolicy(tool)
      : toolPolicy && Object.hasOwn(toolPolicy, tool.name) && toolPolicy[tool.name];
  return rule ? readKeyword('toolPolicy', `${rule}`, ['allow', 'hide', 'ask']) : undefined;
}

export const isVisible = (tool: Tool, settings: Settings): boolean =>
  (!tool.debugging || !!settings.debug) && ruleFor(tool, settings) !== 'hide';
