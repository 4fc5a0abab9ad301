import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import sirv from 'sirv';

const DOCS = process.env.PYTHON_DOCS ?? '/usr/share/doc/python3/html';

/** page-agent takes minutes on these, so it reads them only with `--slow`. */
export const LARGE_PAGES = ['/shop?nodes=25000', '/shop?nodes=50000', '/shop?nodes=100000'];

export const PAGES = [
  '/index.html',
  '/tutorial/datastructures.html',
  '/library/index.html',
  '/library/json.html',
  '/library/stdtypes.html',
  '/faq/programming.html',
  '/shop?nodes=12500',
  ...LARGE_PAGES,
];

/** 20 nodes, counting text. */
const product = (n) =>
  `<article><h2 id="p${n}"><a href="/product/${n}">Tent ${n}</a></h2><p>Sleeps ${n % 5} and weighs <b>${900 + n} g</b></p>` +
  `<p><s>€${n + 50}</s><span>€${n + 20}</span></p><div hidden>Stock code</div>` +
  `<div><input type="number" value="1" aria-label="Quantity"><button>Add to cart</button></div></article>`;

const shop = (nodes) =>
  `<!doctype html><meta charset="utf-8"><title>Shop</title><main>${Array.from({ length: nodes / 20 }, (_, n) => product(n)).join('')}`;

/** Serves Python's documentation, and a generated catalogue at `/shop`, on loopback. */
export async function servePages() {
  if (!existsSync(DOCS)) throw new Error(`${DOCS} is missing. Install python3-doc, or set PYTHON_DOCS.`);
  const docs = sirv(DOCS, { dev: true });
  const server = createServer((request, response) => {
    const nodes = /^\/shop\?nodes=(\d+)$/.exec(request.url)?.[1];
    if (nodes) response.setHeader('content-type', 'text/html').end(shop(+nodes));
    else docs(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
