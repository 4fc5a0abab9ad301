import { callable, FINDER } from './offer.js';
import type { Run } from './run.js';
import type { Toolbox, ToolSource } from './source.js';
import { classify } from './tool-policy.js';
import type { Tool } from './tool.js';

/** Merges the sources' tools. Of two with one key, the one that is here wins over one on another page. */
export async function listTools(run: Run, wantedKey?: string): Promise<Toolbox> {
  const loaded = run.sources.map(async (source) => (typeof source === 'function' ? source() : source));
  const all = (await Promise.all(loaded)).flat();
  const lists = await Promise.all(all.map((source) => source.listSettled(run.signal, wantedKey)));
  const siteNames = new Set(lists.flat().map((tool) => !tool.builtin && !tool.foreign && tool.name));
  const settings = run.settings();
  const here = new Map<string, Tool>();
  const elsewhere = new Map<string, Tool>();
  const sources = new Map<Tool, ToolSource>();
  for (const [index, source] of all.entries()) {
    for (const listed of lists[index]!) {
      if (listed.builtin && siteNames.has(listed.name)) continue;
      const tool = classify(listed, settings);
      (tool.page ? elsewhere : here).set(tool.key, tool);
      sources.set(tool, source);
    }
  }
  const toolbox: Toolbox = {
    sources: all,
    tools: callable(run, [...new Map([...elsewhere, ...here]).values()]),
    sourceOf: (tool) => sources.get(tool)!,
    advertised: (tool) => elsewhere.get(tool.key) ?? tool,
  };
  sources.set(FINDER, {
    listSettled: async () => [FINDER],
    execute: async (_, input) => (await import('./catalogue.js')).findTools(run, toolbox, input),
  });
  return toolbox;
}
