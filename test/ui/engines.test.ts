import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ENGINES, useEngine } from '../support/engines.js';
import { startSite } from '../support/site.js';
import { stagePages } from './stage.js';
import { busy, reply, STATES, user } from './states.js';

let site;
beforeAll(async () => void (site = await startSite({ pages: await stagePages() })));
afterAll(() => site.close());

describe.each(ENGINES.filter(({ native }) => !native))('$name', (engine) => {
  const open = useEngine(engine);

  /** WebKit can report a page as loaded before its modules have run. */
  async function openStage() {
    const page = await open(site.origin);
    await expect.poll(() => page.evaluate(() => 'show' in window)).toBe(true);
    return page;
  }

  test('every state fits the panel, in the colours of its scheme', async () => {
    const page = await openStage();
    for (const [name, { state }] of Object.entries(STATES)) {
      const seen = await page.evaluate(async (given) => {
        document.body.style.setProperty('--webmcp-chat-color-scheme', 'dark');
        showOnly(given);
        await new Promise(requestAnimationFrame);
        const [panel, log, input] = ['panel', 'log', 'input'].map((part) =>
          root.querySelector(`[part=${part}]`),
        );
        const bottom = (element) => element.getBoundingClientRect().bottom;
        return {
          background: getComputedStyle(panel).backgroundColor,
          overflow: log.scrollWidth - log.clientWidth,
          stacked: log.clientHeight > 100 && bottom(log) < bottom(input) && bottom(input) < bottom(panel),
        };
      }, state);
      expect(seen, name).toEqual({ background: 'rgb(24, 25, 29)', overflow: 0, stacked: true });
    }
  });

  // Scroll anchoring is where the engines differ most.
  test('the log follows a stream at the end, and holds still for a reader who has scrolled up', async () => {
    const page = await openStage();
    const messages = Array.from({ length: 60 }, (_, n) => (n % 2 ? reply : user)(`Message ${n}.`));
    const seen = await page.evaluate(
      async (state, last) => {
        const settle = async () => {
          for (let n = 0; n < 4; n++) await new Promise(requestAnimationFrame);
        };
        async function grow() {
          for (let n = 0; n < 8; n++) {
            last = { ...last, content: `${last.content}\n\nAnother paragraph.` };
            show({ messages: [...state.messages, last] });
            await settle();
          }
        }
        show(state);
        await Promise.all(
          root
            .querySelector('[part=panel]')
            .getAnimations()
            .map((each) => each.finished),
        );
        const log = root.querySelector('[part=log]');
        const marker = root.querySelector('[part~=message]');
        const top = () => marker.getBoundingClientRect().top;
        const drift = async (act) => {
          const before = top();
          await act();
          return Math.abs(top() - before) < 2;
        };
        const atEnd = () =>
          Math.abs(log.lastChild.getBoundingClientRect().bottom - log.getBoundingClientRect().bottom) < 2;

        await grow();
        const followed = atEnd();
        log.scrollTop = -120;
        await settle();
        const heldWhileStreaming = await drift(grow);
        log.scrollTop = -log.scrollHeight;
        const heldForEarlier = (await drift(settle)) && root.querySelector('[part~=message]') !== marker;
        root.querySelector('[part=latest]').click();
        await settle();
        await grow();
        return { followed, heldWhileStreaming, heldForEarlier, followedAgain: atEnd() };
      },
      { ...busy('streaming'), messages },
      reply('Start', { unfinished: 'streaming' }),
    );
    expect(seen).toEqual({
      followed: true,
      heldWhileStreaming: true,
      heldForEarlier: true,
      followedAgain: true,
    });
  });
});
