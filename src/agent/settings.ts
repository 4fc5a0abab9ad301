import { readKeyword } from '../shared/keyword.js';
import { messageOf } from '../shared/values.js';
import { DEFAULTS } from './defaults.js';
import { ProviderError, type Provider } from './provider.js';
import type { Tool } from './tool.js';

export type ApprovalMode = 'writes' | 'consequential' | 'always';
export type ToolRule = 'allow' | 'ask' | 'hide';
/** By the name that the page registered, or by a function of the tool. Only a function can allow a foreign tool. */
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

export function numberSetting(settings: Settings, name: keyof typeof DEFAULTS): number {
  const value = settings[name];
  return value && value > 0 ? value : DEFAULTS[name];
}

function writtenRule(tool: Tool, policy: ToolPolicy) {
  if (typeof policy !== 'function') return Object.hasOwn(policy, tool.name) ? policy[tool.name] : undefined;
  try {
    return policy(tool);
  } catch (error) {
    throw new ProviderError('setup', `toolPolicy threw for ${tool.name}: ${messageOf(error)}`);
  }
}

/** Throws a `setup` error if the site's function does. */
export function ruleFor(tool: Tool, { toolPolicy }: Settings): ToolRule | undefined {
  const written = toolPolicy && writtenRule(tool, toolPolicy);
  const rule = written ? readKeyword('toolPolicy', `${written}`, ['allow', 'hide', 'ask']) : undefined;
  // Another origin can give its tool any name.
  return rule === 'allow' && tool.foreign && typeof toolPolicy !== 'function' ? undefined : rule;
}

export const isOffered = (tool: Tool, settings: Settings): boolean =>
  (!tool.debugging || !!settings.debug) && ruleFor(tool, settings) !== 'hide';

/** For lists outside a turn. A faulty `toolPolicy` hides the tool here, and fails the next turn with its error. */
export function isVisible(tool: Tool, settings: Settings): boolean {
  try {
    return isOffered(tool, settings);
  } catch {
    return false;
  }
}
