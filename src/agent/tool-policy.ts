/** Applies the site's `toolPolicy`. A policy that cannot be read throws a `setup` error, so nothing runs without it. */
import { readKeyword } from '../shared/keyword.js';
import { isObject, messageOf, parseJson } from '../shared/values.js';
import { ProviderError } from './provider.js';
import type { Settings, ToolPolicy, ToolRule } from './settings.js';
import type { Tool } from './tool.js';

const RULES: ToolRule[] = ['allow', 'hide', 'read-only', 'consequential', 'ask'];

let lastParsed: { text: string; policy: ToolPolicy } | undefined;

function parsePolicy(text: string): ToolPolicy {
  if (text === lastParsed?.text) return lastParsed.policy;
  // Templates print single quotes, and editors curl them. No name or rule holds a quote or a comma.
  const policy = parseJson(
    text
      .replace(/['‘’“”]/g, '"')
      .replace(/,\s*\}/, '}')
      .trim() || '{}',
  );
  if (!isObject(policy))
    throw new ProviderError('setup', `tool-policy must be JSON such as {"search":"read-only"}, not ${text}`);
  lastParsed = { text, policy: policy as ToolPolicy };
  return lastParsed.policy;
}

const readRule = (written: unknown) =>
  written ? readKeyword('toolPolicy', `${written as string}`, RULES) : undefined;

export function ruleFor(tool: Tool, { toolPolicy }: Settings): ToolRule | undefined {
  const policy = typeof toolPolicy === 'string' ? parsePolicy(toolPolicy) : toolPolicy;
  if (!policy) return undefined;
  if (typeof policy === 'function') {
    try {
      return readRule(policy(tool));
    } catch (error) {
      throw new ProviderError('setup', `toolPolicy threw for ${tool.name}: ${messageOf(error)}`);
    }
  }
  const ruleAt = (key: string) => readRule(Object.hasOwn(policy, key) && policy[key]);
  const byName = ruleAt(tool.name);
  // Another origin can give its tool any name, so a name alone never frees one.
  const isIgnored = tool.foreign && (byName === 'allow' || byName === 'read-only');
  return ruleAt(`${tool.origin} ${tool.name}`) ?? (isIgnored ? undefined : byName);
}

/** The tool with the hints that the site's policy gives it. A consequential tool stays so. */
export function classify(tool: Tool, settings: Settings): Tool {
  const rule = tool.consequential ? undefined : ruleFor(tool, settings);
  if (rule === 'consequential') return { ...tool, consequential: true, readOnly: false };
  // Where the runtime drops `consequentialHint`, the tool may have it.
  return rule === 'read-only' && !tool.hintsDropped ? { ...tool, readOnly: true } : tool;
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
