// A model on loopback that writes each word when it is told to, in any of the relay's three APIs.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
/** With the fields that OpenAI sends. */
const chunk = (delta, finish_reason = null) => ({
  id: 'chatcmpl-B9MBs8CjcvOU2jLn4n570S5qMJKcT',
  object: 'chat.completion.chunk',
  created: 1_790_000_000,
  model: 'm',
  service_tier: 'default',
  system_fingerprint: 'fp_44709d6fcb',
  choices: [{ index: 0, delta, logprobs: null, finish_reason }],
});

const APIS = {
  completions: {
    word: (content) => sse(chunk({ content })),
    end: `${sse(chunk({}, 'stop'))}data: [DONE]\n\n`,
  },
  responses: {
    word: (delta) =>
      sse({ type: 'response.output_text.delta', item_id: 'msg_1', output_index: 0, content_index: 0, delta }),
    end: sse({ type: 'response.completed', response: {} }),
  },
  messages: {
    word: (text) => sse({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } }),
    end: sse({ type: 'message_stop' }),
  },
};

/** A request that names no expected stream is answered at once, with no words. */
export async function startProvider() {
  const expected = new Map();
  const server = createServer(async (request, response) => {
    const api = APIS[request.url.split('/').at(-1)];
    const [name] = /stream-\d+/.exec(await text(request)) ?? [];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (!expected.has(name)) return response.end(api.end);
    expected.get(name)({ say: (word) => response.write(api.word(word)), end: () => response.end(api.end) });
    expected.delete(name);
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Resolves to the reply's writer when a request that names the stream arrives. */
    expect: (name) => new Promise((resolve) => expected.set(name, resolve)),
    close: () => server.close().closeAllConnections(),
  };
}
