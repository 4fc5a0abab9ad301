import type { Json, JsonObject } from '../agent/conversation.js';
import type { Tool } from '../agent/tool.js';
import { walkSchema } from './schema-walk.js';

const STRUCTURE = ['properties', 'items', 'description'];

/** How the definition that the model gets differs from the tool that the page registered. */
export function changesBetween(
  tool: Tool,
  sent: { name: string; description?: string; parameters?: unknown },
  renamed: ReadonlyMap<string, string>,
): string[] {
  const changes = Array.from(renamed, ([key, alias]) => `The argument "${key}" is called "${alias}".`);
  if (sent.name !== tool.name) changes.unshift(`The name is "${sent.name}".`);
  if (sent.description !== tool.description)
    changes.push('The description is cut, or has notes on the schema or the frame added.');
  if (!tool.inputSchema) return [...changes, 'There is no schema, so an empty object schema is sent.'];

  const mapped = new Map(walkSchema(sent.parameters as Json));
  for (const [path, schema] of walkSchema(tool.inputSchema)) {
    const plain: JsonObject | undefined = mapped.get(path);
    if (!plain) continue;
    const differs = (key: string) =>
      STRUCTURE.includes(key)
        ? !(key in schema) && key !== 'description'
        : JSON.stringify(schema[key]) !== JSON.stringify(plain[key]);
    const keys = Object.keys({ ...schema, ...plain }).filter(differs);
    const verb = (key: string) => (!(key in plain) ? 'taken out' : key in schema ? 'rewritten' : 'added');
    if (keys.length)
      changes.push(`${path || 'Root'}: ${keys.map((key) => `${key} ${verb(key)}`).join(', ')}.`);
  }
  return changes;
}
