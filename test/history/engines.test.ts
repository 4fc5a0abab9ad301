import { describe, test } from 'vitest';
import { liveText } from '../../src/testing/index.js';
import { echo } from '../support/chat.js';
import { ENGINES } from '../support/engines.js';
import { useChatIn } from '../ui/in-page.js';

const TEXTS = `chat.messages.map(({ content }) => content).join(' | ')`;
const THREAD = `sessionStorage['webmcp-chat:::thread']`;
const STORED_MESSAGES = `${THREAD} && new Promise((resolve) => (indexedDB.open('webmcp-chat').onsuccess = ({ target: { result: database } }) => {
  database.transaction('messages').objectStore('messages').count().onsuccess = ({ target }) => resolve(target.result);
  database.close();
}))`;

// Chromium's pages share no storage here, so device.test.ts covers it.
const OTHERS = ENGINES.filter(({ name }) => !name.startsWith('chromium'));

describe.skipIf(!OTHERS.length).each(OTHERS.length ? OTHERS : ENGINES)(
  'history="device" in $name',
  (engine) => {
    const open = useChatIn(engine);
    const attributes = 'open history="device"';

    test('two tabs follow each other, and a deleted thread leaves both', async () => {
      const { run, poll, newTab } = await open({ attributes, steps: echo });
      await run(`chat.send('One')`);
      await poll(STORED_MESSAGES).toBe(2);
      const other = await newTab();
      await other.run(`chat.send('Two')`);
      await poll(TEXTS).toBe('One | Re: One | Two | Re: Two');
      for (const name of ['threads', 'delete-thread', 'confirm-delete'])
        await poll(`part('${name}').click(), true`).toBe(true);
      await other.poll(TEXTS).toBe('');
    });

    test('a reply that its tab has not finished is saved with its text so far', async () => {
      const { run, poll, newTab } = await open({ attributes, steps: [{ text: liveText('Half an answer') }] });
      await run(`void chat.send('Hello')`);
      await poll(STORED_MESSAGES).toBe(2);
      await (await newTab()).poll(TEXTS).toBe('Hello | Half an answer');
    });
  },
);
