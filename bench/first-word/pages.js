// One page for each widget. It shows the widget inline, and sends a message as soon as the widget can take one.

/** Every word of the answer, so that a widget that loses the first is timed by the next. */
export const WORD = 'pebble';
export const ENDPOINT = '/v1';

/** Runs in the page. Sets `firstWordAt` in the first frame that shows the word. */
function visit(send, word) {
  const nodesIn = (node) => [node, ...[...(node.shadowRoot ?? node).childNodes].flatMap(nodesIn)];
  const has = (test) => nodesIn(document.getElementById('host')).some(test);
  const when = (test, act) => requestAnimationFrame(() => (has(test) ? act() : when(test, act)));
  // assistant-ui's adapter has no field, so its list stands in.
  const isField = (node) => node.matches?.('textarea, [contenteditable], [style*="overflow: auto"]');
  when(isField, () => {
    send('Hello');
    when(
      (node) => node.nodeType === Node.TEXT_NODE && node.data.includes(word),
      () => (window.firstWordAt = performance.now()),
    );
  });
}

const page = (head, body, script) =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Benchmark</title><link rel="icon" href="data:,">${head}
  <div id="host" style="width: 420px; height: 640px">${body}</div>
  <script type="module">${script}; (${visit.toString()})(send, '${WORD}');</script>`;

/** Unlike the peers' pages, this one has a tool to offer. */
export const ourPage = (tags) =>
  page(
    tags,
    `<webmcp-chat mode="inline" endpoint="${ENDPOINT}"></webmcp-chat>`,
    `const inputSchema = { type: 'object', properties: { id: { type: 'integer' } } };
    document.modelContext.registerTool({ name: 'look', description: 'Looks up a record.', inputSchema, execute() {} });
    const send = (text) => document.querySelector('webmcp-chat').send(text)`,
  );

export const adapterPage = (name, hasStyles) =>
  page(
    hasStyles ? `<link rel="stylesheet" href="/${name}.css">` : '',
    '',
    `import mount from '/${name}.js';
    const url = location.origin + '${ENDPOINT}/chat/completions';
    const send = await mount(document.getElementById('host'), { url, history: [] })`,
  );
