import { unlisted } from './returned-values.js';

/** Some browsers let a page register tools for their own agent, and nothing more. */
export const onlyRegisters = (context: WebMCP.ModelContext): boolean =>
  !Reflect.get(Object(context), 'getTools');

const isRegistered = (name: string) => unlisted.has(name) && !unlisted.get(name)!.signal?.aborted;

/** Lists and runs the tools that we saw the page register with such a runtime. It has no events. */
const standIn = Object.assign(new EventTarget(), {
  getTools: async () =>
    [...unlisted.values()]
      .filter(({ tool }) => isRegistered(tool.name))
      .map(({ tool: { name, title, description, inputSchema, annotations = {} } }) => ({
        name,
        title,
        description,
        inputSchema,
        annotations: { consequentialHint: false, ...annotations },
        origin,
      })),

  async executeTool({ name }: WebMCP.Tool, input: Record<string, unknown>, options: { signal: AbortSignal }) {
    if (!isRegistered(name)) throw new DOMException('Tool not found', 'NotFoundError');
    try {
      return await unlisted.get(name)!.tool.execute(input, options);
    } catch (error) {
      // The tool's own error must not pass for the runtime's word that it never ran.
      console.error(error);
      throw new DOMException('Tool failed', 'UnknownError');
    }
  },
}) as unknown as WebMCP.ModelContext;

/** What lists and runs this document's tools. */
export function runtime(): WebMCP.ModelContext | undefined {
  const context = document.modelContext;
  return context && onlyRegisters(context) ? standIn : context;
}
