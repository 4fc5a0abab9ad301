import { shorten } from '../shared/values.js';
import { warnOnce } from '../shared/warn.js';
import { LIMITS } from './limits.js';
import type { FunctionNames } from './function-names.js';
import type { FunctionDefinition } from './provider.js';
import type { Settings } from './settings.js';
import { isOffered } from './tool-policy.js';
import type { Tool } from './tool.js';

/** Our own tool, through which the model reaches the rest of a large catalogue. */
export const FINDER: Tool = {
  key: 'finder',
  version: '1',
  name: 'find_tools',
  title: 'Look for tools',
  description:
    'This site has more tools than are listed. Search for the ones you need, and then call them. An empty query pages through all of them.',
  inputSchema: {
    type: 'object',
    properties: {
      query: { type: 'string', description: 'Keywords or a tool name', default: '' },
      page: { type: 'integer', minimum: 1, default: 1 },
    },
  },
  origin: '',
  foreign: false,
  framed: true,
  readOnly: true,
  consequential: false,
  untrusted: false,
  debugging: false,
  hintsDropped: false,
  internal: true,
};

/** The tools that the model may call, by function name. */
export function callable(
  run: { names: FunctionNames; settings: () => Settings },
  listed: readonly Tool[],
): Map<string, Tool> {
  const settings = run.settings();
  const tools = listed.filter((tool) => isOffered(tool, settings));
  return run.names.of(tools.length > LIMITS.offeredTools ? [FINDER, ...tools] : tools);
}

export const isLarge = (tools: Map<string, Tool>): boolean => tools.size > LIMITS.offeredTools;

export function definitionsOf(tools: readonly (readonly [string, Tool])[]): FunctionDefinition[] {
  const uses = new Map<string, number>();
  for (const [, { name }] of tools) uses.set(name, (uses.get(name) ?? 0) + 1);
  return tools.map(([name, tool]) => {
    const place = tool.framed && uses.get(tool.name)! > 1 ? ` (In a frame from ${tool.origin}.)` : '';
    if (tool.description.length > LIMITS.description)
      warnOnce(`The description of "${tool.name}" is cut to ${LIMITS.description} characters for the model.`);
    const description = shorten(tool.description, LIMITS.description) + place;
    return { name, description, parameters: tool.inputSchema };
  });
}
