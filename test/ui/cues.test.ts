import { describe, expect, test } from 'vitest';
import { liveText } from '../../src/testing/index.js';
import { calls, resultsIn } from '../support/chat.js';
import { ENGINES } from '../support/engines.js';
import { useChatIn } from './in-page.js';

const attach = (name, size) => `{
  const data = new DataTransfer();
  data.items.add(new File(['a,b\\n'.repeat(${size / 4})], '${name}', { type: 'text/csv' }));
  const picker = chat.shadowRoot.querySelector('input[type=file]');
  picker.files = data.files;
  void picker.dispatchEvent(new Event('change'));
}`;

describe.each(ENGINES.filter(({ native }) => !native))('what the visitor is told, in $name', (engine) => {
  const open = useChatIn(engine);

  test('a silent model is remarked on, and Stop leaves Retry', async () => {
    const { run, poll, model } = await open({ steps: [{ text: liveText('') }, 'At last.'] });
    await run(`void chat.send('Hello')`);
    await expect.poll(() => model.requests.length).toBe(1);
    await poll(`getComputedStyle(part('slow')).visibility`).toBe('hidden');
    await run(`part('slow').getAnimations()[0].finish()`);
    await poll(`part('slow').innerText`).toContain('longer than usual');
    await run(`part('stop').click()`);
    await poll(`part('retry').click(), true`).toBe(true);
    await poll(`chat.messages.at(-1).content`).toBe('At last.');
  });

  test('an approval that arrives out of sight has a cue', async () => {
    const text = liveText('A line.\n\n'.repeat(60));
    const { run, poll } = await open({ script: `tool('buy')`, steps: [{ text, ...calls('buy') }] });
    await run(`void chat.send('Hello')`);
    await poll(`(part('log').scrollTop = -600), !!part('latest')`).toBe(true);
    text.end();
    await poll(`part('latest').textContent`).toBe('Needs your approval');
  });

  test('a suggestion takes the attached file, and losing sight of that file is said', async () => {
    const { run, poll, model } = await open({
      attributes: 'open suggestions="Sum it" context-budget="10000"',
      steps: ['One.', 'Two.'],
    });
    await run(`${attach('first.csv', 8000)} part('suggestion').click()`);
    await poll(`chat.messages.at(-1).content`).toBe('One.');
    expect(model.requests[0].messages.at(-1).content).toContain('first.csv');
    await run(attach('second.csv', 8000));
    await poll(`!!part('remove-attachment')`).toBe(true);
    await run(`part('send').click()`);
    await poll(`part('warning').textContent`).toContain('no longer see all of first.csv');
  });

  test('an edit warns that it removes later messages', async () => {
    const { run, poll } = await open({ steps: ['One.', 'Two.'] });
    await run(`chat.send('A').then(() => chat.send('B'))`);
    await run(`part('edit').click()`);
    await poll(`part('composer').textContent`).toContain('removes the later messages');
  });

  test('a message cancels a drafted form, and goes at once', async () => {
    const { run, poll, model } = await open({
      body: '<form toolname="write" tooldescription="Write"><input name="text"><button>Send</button></form>',
      steps: [calls(['write', { text: 'Oi' }]), 'Rewritten.'],
    });
    await poll('chat.tools.length').toBe(1);
    await run(`void chat.send('Write')`);
    await poll(`document.forms[0].text.value`).toBe('Oi');
    await run(`chat.send('Make it politer')`);
    expect(resultsIn(model)).toMatchObject([{ code: 'cancelled' }]);
  });

  test("a renderer adds to an approval, and a refusal in the site's own dialog is no failure", async () => {
    const { run, poll, model } = await open({
      script: `tool('buy', () => ({ error: 'Not yet.', code: 'denied' }));
        chat.renderers = { buy: { approval: ({ input }) => input.id + ' costs €249' } };`,
      steps: [calls(['buy', { id: 'hollow' }]), 'Fine.'],
    });
    await run(`void chat.send('Buy')`);
    await poll(`part('tool-call').innerText`).toMatch(/hollow costs €249.*Id\s+hollow/s);
    await run(`part('approve').click()`);
    await poll(`part('not-done').innerText`).toContain('Declined');
    expect(model.requests).toHaveLength(2);
  });

  test('after a page load, focus goes to a turn that goes on', async () => {
    const { page, run, poll } = await open({ script: `tool('buy')`, steps: [calls('buy')] });
    await run(`void chat.send('Buy')`);
    await poll('chat.status').toBe('awaiting-approval');
    await page.goto(await run(`location.origin + '/?next'`));
    await poll(`!!part('approve') && document.activeElement === chat`).toBe(true);
  });
});
