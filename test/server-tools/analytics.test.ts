import { expect, test } from 'vitest';
import { calls } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { openWithRelay } from './kit.js';

const browser = useChromium();

test.each([true, false])(
  'with analytics=%s, the relay hears of failures, ratings and the conversation',
  async (isOn) => {
    const events = [];
    const { chat, model } = await openWithRelay(
      browser,
      { authorize: () => 'ada', onEvent: (event) => events.push(event) },
      [calls('look'), 'No luck.'],
      `chat.analytics = ${isOn}; chat.serverTools = false; tool('look', () => ({ error: 'Secret' }), reads);`,
    );
    await chat.send();
    await chat.part('up').click();
    const [conversationId, messageId] = await chat.read('[chat.conversationId, chat.messages.at(-1).id]');
    const expected = [
      { type: 'tool-failure', tool: 'look', user: 'ada', conversationId },
      { type: 'rating', messageId, feedback: 'up', user: 'ada', conversationId },
    ];
    await expect.poll(() => events).toEqual(isOn ? expected : []);
    expect(model.headers.map((headers) => new Headers(headers).get('x-conversation-id'))).toEqual(
      Array(2).fill(isOn ? conversationId : null),
    );
  },
);
