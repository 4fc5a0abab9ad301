// The least that Node can do: it reads neither the request nor the reply.
import { createServer, request } from 'node:http';

createServer((incoming, outgoing) => {
  const url = process.env.OPENAI_BASE_URL + incoming.url;
  const upstream = request(url, { method: 'POST' }, (reply) =>
    reply.pipe(outgoing.writeHead(reply.statusCode, { 'content-type': 'text/event-stream' })),
  );
  incoming.pipe(upstream.on('error', () => outgoing.destroy()));
}).listen();
