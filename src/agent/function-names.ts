import { callsOf, type Message } from './conversation.js';
import type { Tool } from './tool.js';
import { digest } from '../shared/values.js';

const MAX_LENGTH = 64;
const legalise = (name: string) => name.replaceAll('.', '_').replace(/^(?=[\d-])/, '_');

/**
 * Gives each tool a name that every provider accepts. A name is never handed to a second tool, and the
 * names in the transcript are taken over from it, so they hold across page loads.
 */
export class FunctionNames {
  readonly #byKey = new Map<string, string>();
  readonly #taken = new Set<string>();

  constructor(messages: readonly Message[]) {
    for (const { name, tool } of messages.flatMap(callsOf)) if (tool) this.#assign(tool.key, name);
  }

  /** The tools by function name, in a stable order. */
  of(tools: readonly Tool[]): Map<string, Tool> {
    // The page's own tools choose first, and of those the ones whose name needs no change.
    const rank = (tool: Tool) => Number(tool.framed) * 2 + Number(legalise(tool.name) !== tool.name);
    const unnamed = tools.filter((tool) => !this.#byKey.has(tool.key));
    for (const { key, name } of unnamed.sort((a, b) => rank(a) - rank(b) || (a.key < b.key ? -1 : 1))) {
      const plain = legalise(name);
      let free = plain;
      for (let salt = 0; free.length > MAX_LENGTH || this.#taken.has(free); salt++) {
        free = `${plain.slice(0, MAX_LENGTH - 8)}_${digest(key + salt)}`;
      }
      this.#assign(key, free);
    }
    const entries = tools.map((tool) => [this.#byKey.get(tool.key)!, tool] as const);
    return new Map(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  #assign(key: string, name: string) {
    this.#byKey.set(key, name);
    this.#taken.add(name);
  }
}
