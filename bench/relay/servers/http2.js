// The relay's Node listener on HTTP/2, where all the clients share one socket.
import { createServer } from 'node:http2';
import { optionsFrom } from '../../../dist/lib/server/env.js';
import { createChatHandler, toNodeListener } from '../../../dist/lib/server/index.js';

const listener = toNodeListener(createChatHandler(optionsFrom(process.env)));
createServer({ maxSessionMemory: 1000 }, listener).listen();
