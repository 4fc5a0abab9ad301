import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { toNodeListener } from 'webmcp-chat/server';
import { FRAMEWORKS, frameworkPage } from './frameworks.js';
import { page } from './pages.js';
import { SITE_TOOLS } from './site-tools.js';

const HOSTNAMES = ['localhost', '127.0.0.1'];

const MODEL_STATUS = `<link rel="stylesheet" href="/shop/model-status/style.css" />
<script type="module" src="/shop/model-status/index.js"></script>`;

/** The three origins. Each has its pages by path, and says who may put them in a frame. */
const SITES = {
  shop: {
    relay: true,
    tools: SITE_TOOLS,
    pages: {
      '/': page('../../index.html'),
      '/product': page('product.html'),
      '/checkout': page('checkout.html'),
      '/order': page('order.html'),
      '/help': page('help.html'),
      '/delivery': page('delivery.html'),
      '/returns': page('returns.html'),
      '/server-tools': page('server-tools.html'),
      '/framed-cart': page('framed-cart.html'),
      '/framed-assistant': page('framed-assistant.html'),
      ...Object.fromEntries(FRAMEWORKS.map((name) => [`/${name}`, frameworkPage(name)])),
    },
  },
  cart: { framedBy: 'shop', pages: { '/': page('cart-frame.html') } },
  chat: { framedBy: 'shop', relay: true, pages: { '/': page('assistant-frame.html') } },
};

const folder = (path) => sirv(fileURLToPath(new URL(path, import.meta.url)), { dev: true, etag: true });
const FOLDERS = Object.entries({
  '/webmcp-chat/': folder('../../dist'),
  '/shop/': folder('../shop'),
  ...Object.fromEntries(
    FRAMEWORKS.map((name) => [`/${name}/assets/`, folder(`../frameworks/${name}/dist/assets`)]),
  ),
  '/': folder('../../public'),
});

/** Listens on loopback, on a free port if the wanted one is taken. */
async function listen(server, port) {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    if (error.code !== 'EADDRINUSE') throw error;
    await once(server.listen(0, '127.0.0.1'), 'listening');
  }
}

/**
 * Serves the shop, the cart frame and the framed assistant, each on a loopback origin of its own.
 *
 * @param {object} options
 * @param {(request: Request) => Promise<Response>} options.handler Answers under `/api/chat/`.
 * @param {number} [options.port] The shop's port; the others take the next two. 0 picks free ones.
 * @param {() => object} [options.modelStatus] The local model's status, which the chat then shows.
 */
export async function startDemo({ handler, port = 0, modelStatus }) {
  const relay = toNodeListener(handler);
  const servers = [];
  const ports = {};
  const originsOn = (hostname) =>
    Object.fromEntries(Object.entries(ports).map(([name, port]) => [name, `http://${hostname}:${port}`]));

  async function serve(site, request, response) {
    // Another name that resolves to loopback must not reach the relay and its key.
    const hostname = request.headers.host?.replace(/:\d+$/, '');
    if (!HOSTNAMES.includes(hostname)) return response.writeHead(403).end('Open the demo on localhost.');

    const [path] = request.url.split('?');
    if (site.relay && path.startsWith('/api/chat/')) return relay(request, response);
    if (modelStatus && path === '/model-status') {
      const headers = { 'content-type': 'application/json', 'cache-control': 'no-store' };
      return response.writeHead(200, headers).end(JSON.stringify(modelStatus()));
    }
    if (site.tools && path === '/site-tools.json')
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(site.tools));

    const render = site.pages[path.replace(/(?<=.)\/$/, '')];
    if (render) {
      const origins = originsOn(hostname);
      const html = await render(origins);
      const headers = {
        'content-type': 'text/html; charset=utf-8',
        'content-security-policy': `frame-ancestors ${origins[site.framedBy] ?? "'none'"}`,
      };
      return response
        .writeHead(200, headers)
        .end(modelStatus ? html.replace('</head>', `${MODEL_STATUS}$&`) : html);
    }

    const [prefix, serveFile] = FOLDERS.find(([prefix]) => path.startsWith(prefix));
    request.url = request.url.slice(prefix.length - 1);
    serveFile(request, response, () => response.writeHead(404).end('Not found.'));
  }

  for (const [name, site] of Object.entries(SITES)) {
    const server = createServer((request, response) =>
      serve(site, request, response).catch((error) => {
        console.error(error);
        response.destroy();
      }),
    );
    await listen(server, port && port + servers.length);
    servers.push(server);
    ports[name] = server.address().port;
  }

  return {
    origins: originsOn('127.0.0.1'),
    async close() {
      const closed = servers.map((server) => once(server.close(), 'close'));
      for (const server of servers) server.closeAllConnections();
      await Promise.all(closed);
    },
  };
}
