import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { jsonSchema, validateUIMessages } from 'ai';
import { agUi } from '../../src/providers/ag-ui/index.js';
import { aiSdk } from '../../src/providers/ai-sdk/index.js';
import { agUiAgent } from './ag-ui-agent.js';
import { importRecipe } from './recipes.js';

export const chatRoute = await importRecipe('chatRoute');
export const agentRoute = await importRecipe('agentRoute');

/** `refund` runs at once, and `transfer` needs approval. */
export function serverTools(onRun: (name: string, input) => unknown) {
  const tool = (name: string, needsApproval: boolean) => ({
    description: name,
    inputSchema: jsonSchema({ type: 'object', properties: {} }),
    needsApproval,
    async execute(input) {
      await onRun(name, input);
      return { receipt: `${name}-1` };
    },
  });
  return { refund: tool('refund', false), transfer: tool('transfer', true) };
}

/** The scripted model refuses what only some providers refuse. A backend sends these two, and most take them. */
const lenient = (model) => ({
  async fetch(request: Request) {
    const { tool_choice: _, messages, ...rest } = await request.json();
    const spaced = messages.flatMap((message, index) =>
      message.role === 'user' && messages[index - 1]?.role === 'tool'
        ? [{ role: 'assistant', content: '…' }, message]
        : message,
    );
    return model.fetch(
      new Request(request.url, { method: 'POST', body: JSON.stringify({ ...rest, messages: spaced }) }),
    );
  },
});

/** The manual's route for each protocol, in front of a scripted model. */
export const BACKENDS = [
  {
    protocol: 'ai-sdk',
    provider: aiSdk,
    route(model, tools) {
      const fetch = (url, init) => lenient(model).fetch(new Request(url, init));
      const route = chatRoute(
        createOpenAICompatible({ name: 'scripted', baseURL: 'https://model.test', fetch })('scripted'),
        tools,
      );
      return async (request: Request) => {
        await validateUIMessages({ messages: (await request.clone().json()).messages });
        return route(request);
      };
    },
  },
  {
    protocol: 'ag-ui',
    provider: agUi,
    route: (model, tools) => agentRoute(agUiAgent(lenient(model), tools)),
  },
];
