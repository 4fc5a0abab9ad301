import { afterEach, expect } from 'vitest';
import { startDemo } from '../../demo/server/demo.js';
import { serverTools } from '../../demo/server/server-tools.js';
import { createChatHandler } from '../../src/server/index.js';
import { scriptedModel } from '../../src/testing/index.js';

export const stepOf = ({ messages }) => messages.filter(({ role }) => role === 'assistant').length;

/** Starts the demo with the real relay in front of a scripted model. New ports give each test empty storage. */
export function useDemo() {
  const started = [];
  afterEach(async () => {
    const demos = started.splice(0);
    await Promise.all(demos.flatMap((demo) => [demo.close(), demo.handler.close()]));
    expect(
      demos.flatMap((demo) => demo.model.refusals),
      'requests that the scripted model refused',
    ).toEqual([]);
  });

  return async function start(...steps) {
    // By history and not by count, since a request from a page that was leaving is made again by the next.
    const model = scriptedModel((request) => {
      const step = steps[stepOf(request)];
      if (step === undefined) throw new Error('The script has ended.');
      return typeof step === 'function' ? step(request) : step;
    });
    const handler = createChatHandler({
      baseURL: 'http://127.0.0.1/v1',
      model: 'scripted',
      ...serverTools(),
      fetch: (url, init) => model.fetch(new Request(url, init)),
    });
    const demo = { ...(await startDemo({ handler })), model, handler };
    started.push(demo);
    return demo;
  };
}

export const call = (name, input = {}) => ({ calls: [{ name, arguments: input }] });

export const offered = (request) => request.tools.map((tool) => tool.function.name).sort();

/** Opens the panel and types a message. `chat` is the frame that holds the chat, if it is not the page. */
export async function ask(page, text, chat = page) {
  await page.locator('[part~=launcher]').click();
  await chat.locator('[part~=input]').fill(text);
  await chat.locator('[part~=input]').press('Enter');
}
