import { expect, test, vi } from 'vitest';
import { calls, offeredIn, openChat, resultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { byHeader, CALL, openWithRelay, refundTool } from './kit.js';

const browser = useChromium();
const REFUND = calls(['refund', { order: 'A1' }]);

async function approveRefund(...args) {
  const opened = await openWithRelay(browser, ...args);
  await opened.chat.type();
  await opened.chat.card('awaiting-approval').waitFor();
  return { ...opened, approve: () => opened.chat.part('approve').click() };
}

test("a server tool joins the page's, asks first, and gets the user and the call's id", async () => {
  const tool = refundTool();
  const script = `tool('look', () => 'seen', reads); chat.headers = async () => ({ 'x-user': 'ada' });`;
  const { chat, model, approve } = await approveRefund(
    { tools: [tool], authorize: byHeader },
    [REFUND, 'Refunded.'],
    script,
  );
  expect(offeredIn(model.requests[0])).toEqual(['look', 'refund']);
  expect(tool.execute).not.toHaveBeenCalled();
  await approve();
  await chat.shows('Refunded.');
  expect(resultsIn(model)).toEqual([{ refunded: 'A1' }]);
  const conversationId = await chat.read('chat.conversationId');
  const idempotencyKey = await chat.read('chat.messages[1].calls[0].id');
  expect(tool.execute).toHaveBeenCalledExactlyOnceWith(
    { order: 'A1' },
    expect.objectContaining({ user: 'ada', idempotencyKey, conversationId }),
  );
});

test('Cancel aborts the tool on the server', async () => {
  const tool = refundTool({ execute: vi.fn(() => new Promise(() => {})) });
  const { chat, approve } = await approveRefund({ tools: [tool] }, [REFUND, 'Unsure.']);
  await approve();
  await expect.poll(() => tool.execute).toHaveBeenCalled();
  await chat.part('cancel').click();
  await chat.card('outcome-unknown').waitFor();
  await expect.poll(() => tool.execute.mock.lastCall[1].signal.aborted).toBe(true);
});

test('a page load during a write does not repeat it', async () => {
  const tool = refundTool({ execute: vi.fn(() => new Promise(() => {})) });
  const { chat, page, model, approve } = await approveRefund({ tools: [tool] }, [REFUND, 'Unsure.']);
  await approve();
  await expect.poll(() => tool.execute).toHaveBeenCalled();
  await page.reload();
  await chat.shows('Unsure.');
  expect(resultsIn(model)).toMatchObject([{ code: 'outcome_unknown' }]);
  expect(tool.execute).toHaveBeenCalledOnce();
});

const dropConnection = () => Promise.reject(new Error('Dropped.'));

test.each([
  ['a dropped connection', dropConnection],
  ["a proxy's 504", () => new Response('Timeout', { status: 504 })],
  ['half an answer', () => '{"type":"res'],
])('after %s, a write has run once and its outcome is unknown', async (_, answer) => {
  const tool = refundTool();
  const { chat, site, route, model, approve } = await approveRefund({ tools: [tool] }, [REFUND, 'Unsure.']);
  // A browser may send a request again by itself when its connection drops.
  site.pages[CALL] = (request) => route(request).then(answer);
  await approve();
  await chat.shows('Unsure.');
  expect(resultsIn(model)).toMatchObject([{ code: 'outcome_unknown' }]);
  expect(tool.execute).toHaveBeenCalledOnce();
});

test('a call that the relay refuses is known not to have run', async () => {
  let isSignedIn = true;
  const options = { tools: [refundTool()], authorize: () => isSignedIn };
  const { chat, model, approve } = await approveRefund(options, [REFUND, 'Sorry.', 'Sorry.']);
  isSignedIn = false;
  await approve();
  await chat.shows('Sorry.');
  expect(resultsIn(model)).toMatchObject([
    { code: 'tool_unavailable', error: expect.stringMatching(/did not run.*Sign in/) },
  ]);
});

test("the page's tools work when the endpoint lists none", async () => {
  const { chat, model } = await openChat(browser, `tool('look')`, ['Hi.'], {
    attributes: 'open server-tools',
  });
  await chat.send();
  expect(offeredIn(model.requests[0])).toEqual(['look']);
});

test('without server-tools, the endpoint gets nothing but chat requests', async () => {
  const { chat, site } = await openChat(browser, `tool('look', () => 'seen', reads)`, [calls('look'), 'Hi.']);
  await chat.send();
  expect(site.requested.filter((path) => path.startsWith('/api'))).toEqual(
    Array(2).fill('/api/chat/chat/completions'),
  );
});
