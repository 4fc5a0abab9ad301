// A loopback site for a benchmark: its pages, a build of the widget, and a scripted model.
import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { toNodeListener } from '../dist/lib/server/index.js';

/** A document with the widget as `chat`, and a module script that runs after it is defined. */
export const chatPage = ({ title = 'Benchmark', attributes = '', body = '', script = '' }) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title><link rel="icon" href="data:,">
  <script type="module" src="/dist/webmcp-chat.js"></script>
  <body><div id="host"><webmcp-chat endpoint="/api/chat" open ${attributes}></webmcp-chat></div>${body}
  <script type="module">window.chat = document.querySelector('webmcp-chat'); ${script}</script>`;

/**
 * `pages` are texts by path, and `folders` are folders by path prefix. `answer` takes each `Request` under
 * `/api/chat`. The browser may cache the folders' files, as it would on a real site.
 */
export async function serveSite({ pages, answer, folders = {}, dist = 'dist' }) {
  const model = toNodeListener(answer);
  const mounted = Object.entries({ '/dist/': dist, ...folders }).map(([prefix, folder]) => ({
    prefix,
    serve: sirv(folder, { maxAge: 3600 }),
  }));
  const server = createServer((request, response) => {
    const [path] = request.url.split('?');
    if (path.startsWith('/api/chat')) return model(request, response);
    const type = path.endsWith('.json') ? 'application/json' : 'text/html; charset=utf-8';
    if (pages[path]) return void response.writeHead(200, { 'content-type': type }).end(pages[path]);
    const folder = mounted.find(({ prefix }) => path.startsWith(prefix));
    if (!folder) return void response.writeHead(404).end();
    request.url = request.url.slice(folder.prefix.length - 1);
    folder.serve(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Prints rows of cells as a Markdown table. The first row is its head. */
export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column]).length)));
  const line = (cells) =>
    `| ${cells.map((cell, column) => String(cell).padEnd(widths[column])).join(' | ')} |`;
  console.log(
    `\n${[rows[0], widths.map((width) => '-'.repeat(width)), ...rows.slice(1)].map(line).join('\n')}\n`,
  );
}
