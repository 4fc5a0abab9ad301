// Each loop plays one case and gives the first `wanted` calls that reach the page, with a log of the model's replies.
import OpenAI from 'openai';
import { chatCompletions, createAgent } from 'webmcp-chat/agent';
import { describePage } from '../../dist/lib/page-facts.js';
import { search } from '../../dist/lib/agent/search.js';
import { validate } from '../../dist/lib/agent/validation/validate.js';

/** Nothing listens here: `relay` answers in this process. */
const ENDPOINT = 'http://localhost/api/chat';
/** The cases give no results, so every tool answers this. */
const RESULT = '{"ok":true}';
/** Model requests beyond one for each expected call. */
const SPARE_STEPS = 2;

/** A case's messages, with each call holding its result. */
function toTranscript(messages) {
  const transcript = [];
  for (const [index, { role, type, content, name, ...rest }] of messages.entries()) {
    if (type === 'functionresponse') {
      const open = transcript
        .flatMap(({ calls = [] }) => calls)
        .find((call) => call.name === name && !call.result);
      open.result = JSON.stringify(rest.response);
    } else if (type === 'functioncall') {
      const id = `call_${index}`;
      const call = { id, wireId: id, name, arguments: JSON.stringify(rest.arguments), state: 'done' };
      transcript.push({ role: 'assistant', content: '', calls: [call] });
    } else transcript.push({ role: role === 'model' ? 'assistant' : 'user', content });
  }
  return transcript;
}

/** The product's loop, provider and validation, on tools that only record their input. */
export async function ourLoop({ relay, tools, messages, wanted }) {
  const reached = [];
  const listed = tools.map(({ name, description, inputSchema, annotations }) => ({
    key: name,
    version: '1',
    origin: 'http://localhost',
    name,
    description,
    inputSchema: inputSchema ?? undefined,
    readOnly: !!annotations?.readOnlyHint,
  }));
  const agent = createAgent({
    provider: chatCompletions({ endpoint: ENDPOINT, fetch: relay }),
    maxSteps: wanted + SPARE_STEPS,
    source: {
      listSettled: async () => listed,
      validate: async (tool, input) => validate(tool.inputSchema, input),
      async execute({ name }, input) {
        if (reached.push({ name, input }) >= wanted) queueMicrotask(() => agent.stop());
        return { type: 'result', text: RESULT, failed: false };
      },
      search: async (among, query) => search(among, query),
      waitsForVisitor: () => undefined,
      homeOrigins: () => ['http://localhost'],
    },
  });

  const transcript = toTranscript(messages);
  agent.reset(
    transcript.map((message) =>
      message.role === 'user' ? { ...message, context: describePage({}) } : message,
    ),
  );
  // A case may end in a tool's result, so the turn starts without a new message.
  agent.regenerate();
  await new Promise((resolve) =>
    agent.subscribe((events) => {
      for (const { type, call } of events) if (type === 'approval') agent.approve(call.id);
      if (['idle', 'paused', 'error'].includes(agent.status)) resolve();
    }),
  );

  const log = agent.messages
    .slice(transcript.length)
    .flatMap(({ content, calls = [] }) => [
      content,
      ...calls.flatMap((call) => [`${call.name} ${call.arguments}`, call.state === 'failed' && call.result]),
    ]);
  return {
    calls: reached.slice(0, wanted),
    log: log.filter(Boolean),
    failure: agent.conversation.turn?.failure?.message,
  };
}

const toolMessage = (id, content) => ({ role: 'tool', tool_call_id: id, content });

function toWire({ role, content, calls }) {
  if (!calls) return { role, content };
  const [{ id, name, arguments: text, result }] = calls;
  const call = { id, type: 'function', function: { name, arguments: text } };
  return [{ role, content, tool_calls: [call] }, toolMessage(id, result)];
}

/** The usual first attempt: raw schemas, no date, and arguments passed on unchecked. */
export async function plainLoop({ relay, tools, messages, wanted }) {
  const client = new OpenAI({
    apiKey: 'none',
    baseURL: ENDPOINT,
    fetch: (url, init) => relay(new Request(url, init)),
  });
  const request = {
    model: 'set-by-the-relay',
    messages: [
      {
        role: 'system',
        content: "You are the assistant of a website. Use the site's tools to help the visitor.",
      },
      ...toTranscript(messages).flatMap(toWire),
    ],
    tools: tools.map(({ name, description, inputSchema }) => ({
      type: 'function',
      function: { name, description, parameters: inputSchema ?? undefined },
    })),
  };
  const calls = [];
  const log = [];
  let failure;
  try {
    while (calls.length < wanted) {
      const reply = await client.chat.completions.stream(request).finalMessage();
      const made = reply.tool_calls ?? [];
      log.push(reply.content, ...made.map((call) => `${call.function.name} ${call.function.arguments}`));
      const runnable = made.filter((call) => tools.some(({ name }) => name === call.function.name));
      for (const { function: called } of runnable)
        calls.push({ name: called.name, input: JSON.parse(called.arguments) });
      if (made.length === 0 || runnable.length < made.length) break;
      request.messages.push(reply, ...made.map(({ id }) => toolMessage(id, RESULT)));
    }
  } catch (error) {
    failure = error.message;
  }
  return { calls: calls.slice(0, wanted), log: log.filter(Boolean), failure };
}
