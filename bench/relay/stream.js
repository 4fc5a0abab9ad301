// Holds both ends of a reply: the provider's, which writes, and the client's, which checks what arrives.
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { startProvider } from './provider.js';

const tools = Array.from({ length: 10 }, (_, index) => ({
  type: 'function',
  function: {
    name: `tool_${index}`,
    description: 'Finds the products of the shop that match a query. '.repeat(3),
    parameters: { type: 'object', properties: { query: { type: 'string' }, limit: { type: 'number' } } },
  },
}));

/** Each request comes from another visitor, as a proxy on loopback would report it. */
export function nextVisitor(route) {
  const visitor = ++route.visitors;
  return { 'x-forwarded-for': [8, visitor >> 16, (visitor >> 8) & 255, visitor & 255].join('.') };
}

/** Starts a server in front of a provider of its own. */
export async function startRoute(start, options) {
  const provider = await startProvider();
  try {
    const server = await start({ baseURL: provider.url, ...options });
    const agent = new Agent({ keepAlive: true, timeout: 3000 });
    async function post(headers, body) {
      const sent = request(`${server.url}/chat/completions`, { method: 'POST', headers, agent });
      return (await once(sent.end(body), 'response'))[0];
    }
    async function close() {
      agent.destroy();
      await server.close();
      provider.close();
    }
    return { ...server, provider, post, close, visitors: 0 };
  } catch (error) {
    provider.close();
    throw error;
  }
}

/** Resolves once the first word has arrived. Each step rejects if the reply ends without what was written. */
export async function openStream(route, history = []) {
  const { provider, post, headers, model = 'm' } = route;
  const visitor = nextVisitor(route);
  const name = `stream-${route.visitors}`;
  const messages = [...history, { role: 'user', content: name }];
  const body = JSON.stringify({ model, stream: true, tools, messages });
  let unread = '';
  let awaited;
  let ended = false;
  let words = 0;

  function check() {
    const at = awaited ? unread.indexOf(awaited.text) : -1;
    if (at >= 0) {
      unread = unread.slice(at + awaited.text.length);
      awaited.resolve();
      awaited = undefined;
    } else if (ended) awaited?.reject(new Error(`${name} ended without ${awaited.text}: ${unread}`));
  }
  const arrival = (text) =>
    new Promise((resolve, reject) => {
      awaited = { text, resolve, reject };
      check();
    });
  const nextWord = () => ` w${words++}`;
  const asJson = (word) => `"content":"${word}"`;

  const first = nextWord();
  const writing = provider.expect(name).then((writer) => (writer.say(first), writer));
  const response = await post({ 'content-type': 'application/json', ...visitor, ...headers }, body);
  response.setEncoding('utf8').on('data', (text) => ((unread += text), check()));
  response.on('error', () => {}).on('close', () => ((ended = true), check()));
  await arrival(asJson(first));
  const writer = await writing;

  return {
    /** Writes words, and resolves when the last has arrived. */
    say(count = 1) {
      let word;
      while (count--) writer.say((word = nextWord()));
      return arrival(asJson(word));
    },
    end: () => (writer.end(), arrival('data: [DONE]')),
  };
}
