import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { useStage } from './stage.js';
import { busy, reply, STATES, user } from './states.js';
import { focused } from './widget.js';

const open = useStage();
const history = (count) => Array.from({ length: count }, (_, n) => (n % 2 ? reply : user)(`Message ${n}.`));

test('a suggestion sends its text', async () => {
  const { part, sent } = await open({ greeting: 'Welcome', suggestions: ['Shoes'] });
  expect(await part('greeting').innerText()).toBe('Welcome');
  await part('suggestion').click();
  expect(await sent()).toEqual([['send', 'Shoes', []]]);
});

test('editing a message gives the displaced draft back, whether it is resent or not', async () => {
  const messages = [user('Red shoes'), reply('Here')];
  const { part, sent } = await open({ messages, draft: { text: 'and socks', files: [] } });
  for (const key of ['Escape', 'Enter']) {
    await part('edit').click();
    await part('cancel-edit').waitFor();
    expect(await part('input').inputValue()).toBe('Red shoes');
    await part('input').fill('Blue shoes');
    await part('input').press(key);
    expect(await part('input').inputValue()).toBe('and socks');
  }
  expect(await sent()).toEqual([['edit', messages[0].id, 'Blue shoes', []]]);
});

test('a queued message that is taken back returns to the composer', async () => {
  const queued = user('Size 42');
  const { part, sent } = await open({
    ...busy('streaming'),
    queue: [queued],
    draft: { text: 'please', files: [] },
  });
  await part('unqueue').click();
  expect(await part('input').inputValue()).toBe('Size 42\nplease');
  expect(await sent()).toEqual([['unqueue', queued.id]]);
});

test('a reply and its code can be copied, rated and asked for again', async () => {
  const answer = reply('Run:\n\n```\nnpm start\n```', { feedback: 'up' });
  const { page, part, sent } = await open(
    { messages: [answer] },
    { permissions: ['clipboard-read', 'clipboard-write'] },
  );
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText().then((text) => text.trim()));
  await page.locator('.code').getByRole('button').click();
  await expect.poll(clipboard).toBe('npm start');
  await part('copy').last().click();
  await expect.poll(clipboard).toBe(answer.content);
  for (const name of ['up', 'down', 'regenerate']) await part(name).click();
  expect(await sent()).toEqual([['rate', answer.id, undefined], ['rate', answer.id, 'down'], ['regenerate']]);
});

test('a failure, a pause and a wait each say why and offer the way on', async () => {
  const { part, show, sent } = await open(STATES.error.state);
  expect(await part('error').innerText()).toMatch(/could not be reached\.\s+Retry/);
  await part('retry').click();
  await show({ status: 'paused', turn: STATES.paused.state.turn });
  await part('continue').click();
  await show(STATES.retrying.state);
  expect(await part('waiting').innerText()).toMatch(/Too many requests.*\s+Trying again in \d+ s/);
  await part('stop').click();
  expect(await sent()).toEqual([['resume'], ['resume'], ['stop']]);
});

test('threads can be exported, deleted after a second click, and opened', async () => {
  const { page, part, sent } = await open(STATES.threads.state);
  await part('threads').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    part('export-thread').first().click(),
  ]);
  expect(await readFile(await download.path(), 'utf8')).toBe('{"version":1}');
  await part('delete-thread').last().click();
  await part('confirm-delete').click();
  await part('thread').first().click();
  expect(await sent()).toEqual([
    ['exportThread', 'a'],
    ['deleteThread', 'c'],
    ['openThread', 'a'],
  ]);
  expect(await focused(page)).toBe('input');
});

test('the inspector takes the place of the chat and gives it back', async () => {
  const { page, part } = await open({ draft: { text: 'Hi', files: [] } });
  await page.evaluate(() =>
    show({ inspector: Object.assign(document.createElement('p'), { textContent: 'Tools' }) }),
  );
  await part('inspector').click();
  expect([await page.getByText('Tools').isVisible(), await part('input').isVisible()]).toEqual([true, false]);
  await part('inspector').click();
  expect(await part('input').inputValue()).toBe('Hi');
});

test('of a long history only the end is drawn, and the keyboard reaches the start', async () => {
  const { page, part } = await open({ messages: history(200) });
  expect(await part('message').count()).toBeLessThanOrEqual(16);
  await part('log').focus();
  await expect
    .poll(
      async () => {
        await page.keyboard.press('Home');
        return part('message').first().textContent();
      },
      { timeout: 40_000 },
    )
    .toBe('Message 0.');
  expect(await part('message').count()).toBe(200);
});

test('the DOM stays bounded over 200 turns', async () => {
  const { page, part } = await open();
  await page.evaluate(
    (messages) => messages.forEach((_, n) => show({ messages: messages.slice(0, n + 1) })),
    history(400),
  );
  expect(await part('message').count()).toBeLessThanOrEqual(40);
  expect(await part('message').last().textContent()).toBe('Message 399.');
});

test('streamed text changes nothing outside its reply, and runs no animation', async () => {
  const messages = [...history(5), reply('One', { unfinished: 'streaming' })];
  const { page } = await open({ ...busy('streaming'), messages });
  const outcome = await page.evaluate((given) => {
    const last = given.pop();
    show({ messages: [...given, last] });
    const observer = new MutationObserver(() => {});
    observer.observe(root.querySelector('[part=panel]'), {
      subtree: true,
      childList: true,
      attributes: true,
      characterData: true,
    });
    for (let n = 1; n < 50; n++)
      show({ messages: [...given, { ...last, content: `One${' more'.repeat(n)}` }] });
    const prose = [...root.querySelectorAll('[part~=assistant]')].at(-1);
    const records = observer.takeRecords();
    const outside = records.filter(({ target }) => !prose.contains(target)).length;
    return {
      drawn: records.length > 0,
      outside,
      animations: root.querySelector('[part=log]').getAnimations({ subtree: true }).length,
    };
  }, messages);
  expect(outcome).toEqual({ drawn: true, outside: 0, animations: 0 });
});

test('a closed panel lets go of the last conversation', async () => {
  const { part, show } = await open({ messages: history(2), draft: { text: 'secret', files: [] } });
  await show({ open: false });
  await show({ conversationId: 'second', messages: [], draft: { text: '', files: [] } });
  expect([await part('message').count(), await part('input').inputValue()]).toEqual([0, '']);
});

test('dictation starts on a click, adds to the draft without sending, and ends when the panel closes', async () => {
  const { page, part, show, sent } = await open({ draft: { text: 'Find', files: [] }, lang: 'en-GB' });
  await page.evaluate(() => {
    window.SpeechRecognition = class {
      start = () => (window.listening = this);
      abort = () => (window.listening = undefined);
    };
  });
  await part('dictate').click();
  await page.waitForFunction(() => window.listening?.lang === 'en-GB');
  await page.evaluate(() => listening.onresult({ results: [[{ transcript: 'red shoes' }]] }));
  expect(await part('input').inputValue()).toBe('Find red shoes');
  await show({ open: false });
  expect([await page.evaluate(() => window.listening), await sent()]).toEqual([undefined, []]);
});

test('a reply is read aloud without its marks, and neither voice button shows without its API', async () => {
  const { page, part, show } = await open({ messages: [reply('**Two** fit. See [these](/x).')] });
  await page.evaluate(() => {
    window.spoken = [];
    speechSynthesis.speak = ({ text }) => spoken.push(text);
  });
  await part('read-aloud').click();
  await expect.poll(() => page.evaluate(() => spoken)).toEqual(['Two fit.', 'See these.']);
  await part('read-aloud').click();
  await expect.poll(() => part('read-aloud').getAttribute('aria-pressed')).toBe('false');

  await page.evaluate(() =>
    ['speechSynthesis', 'SpeechRecognition', 'webkitSpeechRecognition'].forEach(
      (name) => delete window[name],
    ),
  );
  await show({ heading: 'Help' });
  expect(await part('read-aloud').or(part('dictate')).count()).toBe(0);
});
