import type { Page } from 'playwright';
import { expect } from 'vitest';
import { scriptedModel } from '../../src/testing/index.js';
import { html } from './site.js';

/**
 * For a page's script. `tool(name, execute, options)` registers a tool and returns a function that removes it.
 * Each run is noted in `sessionStorage`, where it outlives the page.
 */
export const TOOL_HELPER = `
  window.runs = () => JSON.parse(sessionStorage.runs ?? '[]');
  window.tool = (name, execute = () => 'ok', { exposedTo, ...definition } = {}) => {
    const registration = new AbortController();
    const run = (input, options) => {
      sessionStorage.runs = JSON.stringify([...runs(), { name, input }]);
      return execute(input, options);
    };
    const whole = { name, description: 'The ' + name + ' tool', execute: run, ...definition };
    Promise.resolve(document.modelContext.registerTool(whole, { signal: registration.signal, exposedTo })).catch(() => {});
    return () => registration.abort();
  };
  window.reads = { annotations: { readOnlyHint: true } };
  window.untilAborted = (_, { signal }) => new Promise((_, reject) => {
    (window.signals ??= []).push(signal);
    signal.addEventListener('abort', () => reject(signal.reason));
  });
`;

/** A page with the widget as `chat`, and a module script that runs after it is defined. */
export const chatPage = (script = '', attributes = 'open', body = '') =>
  html(`<webmcp-chat endpoint="/api/chat" ${attributes}></webmcp-chat>${body}
    <script type="module">window.chat = document.querySelector('webmcp-chat'); ${TOOL_HELPER} ${script}</script>`);

/** A page with tools and no widget. */
export const toolPage = (script: string, body = '') =>
  `<!doctype html><meta charset="utf-8"><script src="/webmcp-chat/polyfill.js"></script><body>${body}
    <script>${TOOL_HELPER} ${script}</script>`;

/** A reply that calls tools: `calls('a', ['b', { size: 2 }])`. */
export const calls = (...list: (string | [string, object | string])[]) => ({
  calls: list.map((call) =>
    typeof call === 'string' ? { name: call } : { name: call[0], arguments: call[1] },
  ),
});

/** A model that answers with the visitor's last line. */
export const echo = ({ messages }) => `Re: ${messages.at(-1).content.split('\n').at(-1)}`;

/** The tool results in the model's latest request, as they were sent. */
export const rawResultsIn = (model) =>
  model.requests.at(-1).messages.flatMap(({ role, content }) => (role === 'tool' ? content : []));

/** The same without a fence or a note on the page, and parsed where they are JSON. */
export const resultsIn = (model) =>
  rawResultsIn(model)
    .map((text) => text.replace(/\n\n<context>.*$/s, '').replace(/^<(untrusted-\w+)>\n(.*)\n<\/\1>$/s, '$2'))
    .map((text) => (/^[[{]/.test(text) ? JSON.parse(text) : text));

export const offeredIn = (request) => (request.tools ?? []).map((tool) => tool.function.name);

/** The widget of a Playwright page, as a visitor and a site's script use it. */
export function driveChat(page: Page) {
  const part = (name: string) => page.locator(`[part~="${name}"]`);
  // The page may be between two documents.
  const read = (expression: string) => page.evaluate<never>(expression).catch(() => undefined as never);
  return {
    part,
    read,
    card: (state: string) => page.locator(`[part~="tool-call"][data-state="${state}"]`),
    /** Resolves when the turn has ended. */
    send: (text = 'Hello') => page.evaluate(`chat.send(${JSON.stringify(text)})`),
    /** Returns at once. */
    async type(text = 'Hello') {
      await part('input').fill(text);
      await part('input').press('Enter');
    },
    reaches: (status: string) => expect.poll(() => read('chat.status')).toBe(status),
    shows: (text: string) => part('log').getByText(text).first().waitFor(),
    texts: () => read('chat.messages.map((message) => message.content).filter(Boolean)'),
    ran: () => read('runs().map((run) => run.name)'),
  };
}

/** Opens `chatPage` with a scripted model, in a browser from `useChromium`. */
export async function openChat(
  browser,
  script: string,
  steps,
  { attributes = 'open', body = '', pages = {}, ...rest } = {},
) {
  const opened = await browser.open({
    model: scriptedModel(steps),
    pages: { '/': chatPage(script, attributes, body), ...pages },
    ...rest,
  });
  return { ...opened, chat: driveChat(opened.page) };
}
