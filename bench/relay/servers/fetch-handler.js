// The relay as a Fetch handler, on Hono's server for Node.
import { optionsFrom } from '../../../dist/lib/server/env.js';
import { createChatHandler } from '../../../dist/lib/server/index.js';
import { serve } from '../peers/hono.js';

const relay = createChatHandler(optionsFrom(process.env));
serve({ fetch: (request, { incoming }) => relay(request, { address: incoming.socket.remoteAddress }) });
