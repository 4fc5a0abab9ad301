import { describe, expect, test } from 'vitest';
import { calls } from '../support/chat.js';
import { ENGINES } from '../support/engines.js';
import { useChatIn } from './in-page.js';

/** The contrast of two CSS colours, as the browser draws them. */
const CONTRAST = `window.contrast = (...colours) => {
  const context = document.createElement('canvas').getContext('2d');
  const [a, b] = colours.map((colour) => {
    context.fillStyle = colour;
    context.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  });
  return Math.max(a / b, b / a);
};`;

describe.each(ENGINES.filter(({ native }) => !native))('on its page, in $name', (engine) => {
  const open = useChatIn(engine);

  test('docked, the page makes room while the panel is open', async () => {
    const { run, poll } = await open({ attributes: 'open mode="docked"' });
    await poll(`box(document.body).right <= box(part('panel')).left && box(part('panel')).width`).toBe(408);
    await run(`part('close').click()`);
    await poll(`getComputedStyle(document.documentElement).marginRight`).toBe('0px');
  });

  test('an open panel stays when the mode changes', async () => {
    const { run, poll } = await open({});
    await run(`chat.mode = 'inline'; chat.updateComplete`);
    await poll(`[!!part('input'), !!part('launcher')]`).toEqual([true, false]);
  });

  test('it lowers for a form that it covers, and comes back once that is sent', async () => {
    const { run, poll } = await open({
      body: `<form toolname="write" tooldescription="Write" style="text-align: right"
        onsubmit="event.preventDefault(); event.respondWith(Promise.resolve('sent'))"><input name="text"><button>Send</button></form>`,
      steps: [calls(['write', { text: 'Hi' }]), 'Sent.'],
      width: 900,
    });
    await poll('chat.tools.length').toBe(1);
    await run(`void chat.send('Write')`);
    await poll(`box(part('panel')).height`).toBeLessThan(100);
    await run(`document.querySelector('button').click()`);
    await poll(`chat.status === 'idle' && box(part('panel')).height`).toBeGreaterThan(300);
  });

  test("the wheel stays in the panel, a bottom of 0 works, and the site's heading and footer fit in", async () => {
    const { run, poll } = await open({
      attributes: 'open heading="Ask Larch" style="--webmcp-chat-bottom: 0"',
      script: `addEventListener('wheel', (event) => event.preventDefault(), { passive: false });
        chat.innerHTML = '<small slot="footer">Privacy</small>';`,
    });
    const wheel = `new WheelEvent('wheel', { bubbles: true, composed: true, cancelable: true })`;
    expect(await run(`part('log').dispatchEvent(${wheel})`)).toBe(true);
    await poll(`[box(part('log')).height > 300, innerHeight - box(part('launcher')).bottom]`).toEqual([
      true,
      0,
    ]);
    expect(await run(`[part('launcher').ariaLabel, getComputedStyle(chat.firstChild).paddingLeft]`)).toEqual([
      'Ask Larch',
      '16px',
    ]);
  });

  test('any one colour token gives a readable chat, in both schemes', async () => {
    const { run, poll } = await open({ script: CONTRAST, steps: ['Text, [a link](/a) and `code`.'] });
    await run(`chat.send('Hello')`);
    await poll(`!!chat.shadowRoot.querySelector('.prose a')`).toBe(true);
    const unreadable = await run(`['light', 'dark'].flatMap((scheme) =>
      ['background', 'text', 'surface', 'muted', 'accent'].flatMap((token) =>
        ['#fff8ee', '#1b2430'].filter((colour) => {
          chat.style.cssText = '--webmcp-chat-color-scheme:' + scheme + ';--webmcp-chat-' + token + ':' + colour;
          const style = (selector) => getComputedStyle(chat.shadowRoot.querySelector(selector));
          const { backgroundColor } = style('.panel');
          const pairs = ['.prose', '.prose a', '.tool'].map((selector) => [style(selector).color, backgroundColor]);
          pairs.push([style('.prose code').color, style('.prose code').backgroundColor]);
          return pairs.some((pair) => contrast(...pair) < 4.5);
        }).map((colour) => [scheme, token, colour].join(' '))))`);
    expect(unreadable).toEqual([]);
  });
});
