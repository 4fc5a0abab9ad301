import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { RequestError } from './history.js';

/** A CPU can take a minute over a long prompt. Empty deltas keep clients' idle timeouts from ending the wait. */
const HEARTBEAT_MS = 5000;

/**
 * Serves an engine as `POST /v1/chat/completions` on loopback. Requests take turns.
 * `loading` may be a promise of the engine, which requests then wait for.
 */
export async function serveEngine(loading) {
  let engine;
  const settled = Promise.resolve(loading).then(
    (loaded) => (engine = loaded),
    () => {},
  );
  let queue = Promise.resolve();
  const inTurn = (job) => {
    const result = queue.then(job);
    queue = result.catch(() => {});
    return result;
  };

  const server = createServer(async (request, response) => {
    const refuse = (status, message, code) =>
      response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ error: { message, code } }));

    // Any site open in a browser can post to loopback. The relay sends no Origin.
    if (request.headers.origin) return refuse(403, 'Web pages reach this model through the relay.');
    if (request.method !== 'POST' || request.url !== '/v1/chat/completions') {
      return refuse(404, 'The only route is POST /v1/chat/completions.');
    }
    const hangUp = new AbortController();
    response.on('close', () => hangUp.abort());
    let generate;
    try {
      const body = await json(request);
      if (!body?.stream || !Array.isArray(body.messages)) {
        return refuse(400, 'Send `messages` and `stream: true`.');
      }
      generate = engine ? engine.prepare(body) : whenLoaded(loading, body);
    } catch (error) {
      return refuse(400, error.message, error.code);
    }
    await streamReply(response, engine?.name ?? 'local', (onText) =>
      inTurn(() => generate(hangUp.signal, onText)),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    baseURL: `http://127.0.0.1:${server.address().port}/v1`,
    async close() {
      server.close();
      server.closeAllConnections();
      await Promise.all([queue, settled]);
      await engine?.close();
    },
  };
}

/** Answers once the model is there. Meanwhile the stream is open, and its heartbeat keeps the request alive. */
const whenLoaded = (loading, request) => async (signal, onText) => {
  const engine = await loading.catch(() => {
    throw new RequestError('No model is running, so this message cannot be answered.', 'no_model');
  });
  return engine.prepare(request)(signal, onText);
};

async function streamReply(response, model, generate) {
  const created = Math.floor(Date.now() / 1000);
  const head = { id: `chatcmpl-${randomUUID()}`, object: 'chat.completion.chunk', created, model };
  const send = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`);
  const sendDelta = (delta, finish_reason = null, usage) =>
    send({ ...head, choices: [{ index: 0, delta, finish_reason }], usage });

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  sendDelta({ role: 'assistant' });
  const heartbeat = setInterval(() => sendDelta({}), HEARTBEAT_MS);
  try {
    const { calls, cutOff, promptTokens, cachedTokens, replyTokens } = await generate(
      (content) => content && sendDelta({ content }),
    );
    for (const [index, call] of calls.entries()) {
      sendDelta({ tool_calls: [{ index, id: randomUUID(), type: 'function', function: call }] });
    }
    sendDelta({}, cutOff ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop', {
      prompt_tokens: promptTokens,
      completion_tokens: replyTokens,
      total_tokens: promptTokens + replyTokens,
      prompt_tokens_details: { cached_tokens: cachedTokens },
    });
    response.write('data: [DONE]\n\n');
  } catch (error) {
    // With this type, the relay passes the message on, and the widget does not retry.
    const type = error instanceof RequestError ? 'invalid_request_error' : undefined;
    send({ error: { message: error.message, code: error.code, type } });
  } finally {
    clearInterval(heartbeat);
    response.end();
  }
}
