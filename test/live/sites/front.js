import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import sirv from 'sirv';

const DIST = fileURLToPath(new URL('../../../dist/', import.meta.url));

export const ANY_SITE = 'builtin-tools site-index="/site-index/"';

/** All that is added to a site. */
export const tagWith = (attributes) =>
  `<script src="/webmcp-chat/embed.js"></script>` +
  `<webmcp-chat endpoint="/api/chat" ${attributes}></webmcp-chat>`;

export const withTag = (page, tag) => page.replace(/<\/body>/i, () => `${tag}</body>`);

/** Runs the built `webmcp-chat index`. */
export const runIndexer = (...args) =>
  promisify(execFile)(process.execPath, [`${DIST}lib/server/cli.js`, 'index', ...args]);

/**
 * A loopback server that puts the widget's files, an index and a relay beside a site's own pages. The relay is
 * `site.relay`, a handler such as `createChatHandler`'s, which can be replaced at any time.
 */
export async function startFront(indexFolder, servePage) {
  const { toNodeListener } = await import(`${DIST}lib/server/index.js`);
  const mounts = {
    '/webmcp-chat/': sirv(DIST, { dev: true }),
    '/site-index/': sirv(indexFolder, { dev: true }),
  };
  const relay = toNodeListener((request, context) => site.relay(request, context));
  const server = createServer((request, response) => {
    if (request.url.startsWith('/api/chat/')) return relay(request, response);
    const prefix = Object.keys(mounts).find((path) => request.url.startsWith(path));
    if (!prefix) return servePage(request, response).catch(() => response.destroy());
    request.url = request.url.slice(prefix.length - 1);
    if (prefix === '/site-index/') site.indexRequests.push(request.url.split('?')[0]);
    return mounts[prefix](request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const site = {
    origin: `http://127.0.0.1:${server.address().port}`,
    /** The path of each file of the index that has been asked for. */
    indexRequests: [],
    relay: async () => new Response(null, { status: 404 }),
    close: async () => {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
  return site;
}
