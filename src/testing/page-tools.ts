import { parseJson } from '../shared/values.js';

/** A Playwright or Puppeteer page or frame. */
interface Evaluator {
  evaluate(code: string): Promise<unknown>;
}

interface Where {
  /** Leave it out when the test itself runs in the page. */
  page?: Evaluator;
  /** Other origins whose exposed tools count too. */
  fromOrigins?: string[];
}

export interface ListedTool {
  name: string;
  title: string;
  description: string;
  origin: string;
  inputSchema?: object;
  annotations?: WebMCP.ToolAnnotations;
}

interface Order {
  fromOrigins: string[];
  call?: { name: string; input: object };
}

/** The page's tools, as plain data. */
export async function listTools({ page, fromOrigins = [] }: Where = {}): Promise<ListedTool[]> {
  return (await run(page, { fromOrigins })) as ListedTool[];
}

/** Runs a tool with no model, validation or approval. A result that is JSON comes parsed. */
export async function callTool(name: string, input: object = {}, where: Where = {}): Promise<unknown> {
  const { page, fromOrigins = [] } = where;
  const result = (await run(page, { fromOrigins, call: { name, input } })) as string;
  const parsed = parseJson(result);
  return parsed === undefined ? result : parsed;
}

const run = (page: Evaluator | undefined, order: Order) =>
  page ? page.evaluate(`(${String(inPage)})(${JSON.stringify(order)})`) : inPage(order);

/** It is sent to the page as text, so it may use nothing else of this module. */
async function inPage({ fromOrigins, call }: Order): Promise<unknown> {
  const context = globalThis.document?.modelContext;
  if (!context)
    throw new Error('There is no document.modelContext. Load webmcp-chat or its polyfill, or pass { page }.');
  const tools = await context.getTools({ fromOrigins });
  if (!call)
    return tools.map(({ name, title, description, origin, inputSchema, annotations }) => ({
      name,
      title,
      description,
      origin,
      inputSchema: typeof inputSchema === 'string' ? JSON.parse(inputSchema) : (inputSchema ?? undefined),
      annotations: annotations ?? undefined,
    }));

  const [tool, twin] = tools.filter(({ name }) => name === call.name);
  if (!tool)
    throw new Error(`No tool is named "${call.name}". There are: ${tools.map((t) => t.name).join(', ')}`);
  if (twin) throw new Error(`Several frames have a tool named "${call.name}".`);
  return context.executeTool(tool, call.input).catch((error: Error) => {
    // Before Chrome 155 the input must be a string. This refusal comes before the tool runs.
    if (!error.message.startsWith('Failed to parse input')) throw error;
    return context.executeTool(tool, JSON.stringify(call.input) as unknown as object);
  });
}
