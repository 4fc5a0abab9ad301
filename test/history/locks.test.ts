import { describe, expect, test } from 'vitest';
import { calls } from '../support/chat.js';
import { ENGINES } from '../support/engines.js';
import { useChatIn } from '../ui/in-page.js';

const TEXTS = `chat.messages.map(({ content }) => content).filter(Boolean).join(' | ')`;

/** `hold(transaction)` keeps it running. A page at `?hold=MODE` does so to the chat's first one of that mode. */
const SCRIPT = `
  tool('write');
  window.hold = (transaction) => {
    const ask = () => (transaction.objectStore(transaction.objectStoreNames[0]).count().onsuccess = () => {
      window.isHolding = true;
      ask();
    });
    ask();
  };
  if (sessionStorage.isLocked)
    indexedDB.open('webmcp-chat').onsuccess = ({ target }) => hold(target.result.transaction('claims', 'readwrite'));
  const wanted = new URLSearchParams(location.search).get('hold');
  function watch(view) {
    for (const [type, method] of [[view.IDBDatabase, 'transaction'], [view.IDBObjectStore, 'createIndex']]) {
      const original = type.prototype[method];
      type.prototype[method] = function (...input) {
        const made = original.apply(this, input);
        const transaction = method === 'transaction' ? made : this.transaction;
        if (transaction.mode === wanted) hold(transaction);
        return made;
      };
    }
    return view;
  }
  watch(window);
  const { get } = Object.getOwnPropertyDescriptor(HTMLIFrameElement.prototype, 'contentWindow');
  Object.defineProperty(HTMLIFrameElement.prototype, 'contentWindow', { get() { return watch(get.call(this)); } });`;

describe.each(ENGINES)('$name', (engine) => {
  const open = useChatIn(engine);

  async function openAtApproval(history: string) {
    const attributes = `open history="${history}"`;
    const chat = await open({ script: SCRIPT, attributes, steps: [calls('write'), 'Done.'] });
    await chat.run(`void chat.send('Write')`);
    await chat.poll('chat.status').toBe('awaiting-approval');
    return { ...chat, origin: await chat.run('location.origin') };
  }

  test.for([
    ['tab', 'versionchange'],
    ['tab', 'readwrite'],
    ['device', 'readonly'],
  ])(
    'with history="%s", a page that is left during a %s transaction holds up no other',
    async ([history, mode]) => {
      const { page, run, poll, origin } = await openAtApproval(history);
      await page.goto(`${origin}/?hold=${mode}`);
      await poll('window.isHolding').toBe(true);
      await page.goto(`${origin}/?next`);
      await poll(`part('approve').click(), true`).toBe(true);
      await poll(TEXTS).toBe('Write | Done.');
      expect(await run(`[runs().length, !!part('notice')]`)).toEqual([1, false]);
    },
  );

  test('while the database gives no answer, the transcript shows and its turn ends', async () => {
    const { page, run, poll, origin, model } = await openAtApproval('tab');
    await page.goto(`${origin}/?first`);
    await poll(`!!part('approve')`).toBe(true);
    // The next page asks for the locks before the chat does.
    await run(`sessionStorage.isLocked = true`);
    await page.goto(`${origin}/?next`);
    await poll(TEXTS).toBe('Write');
    await poll(`part('notice').textContent`).toContain('saved');
    expect(await run(`[chat.status, runs().length, !!part('approve')]`)).toEqual(['idle', 0, false]);
    expect(model.requests).toHaveLength(1);
  });
});
