import { setTimeout as sleep } from 'node:timers/promises';

const POLL_INTERVAL = 200;
const ENDINGS = { idle: 'answered', paused: 'a pause', error: 'an error' };
/** A control can go between a look and a click. The next look tries again. */
const BRIEFLY = { timeout: 2000 };

/** Runs in the page: what the visitor has before them. */
function look() {
  const { status, messages } = document.querySelector('webmcp-chat');
  const draft = messages
    .at(-1)
    ?.calls?.find((call) => call.name === 'contact_shop' && call.state === 'running');
  const text = document.querySelector('#contact textarea')?.value;
  return {
    // A new page is idle until it has restored the conversation.
    status: messages.length > 0 ? status : 'loading',
    isConfirming: Boolean(document.querySelector('#confirm[open]')),
    draft: draft && text ? { id: draft.id, text } : undefined,
  };
}

/** Does what the page waits for. `done` notes a refusal, and each message to the shop by the call that drafted it. */
async function respond(page, { refuses }, { status, isConfirming, draft }, done) {
  if (isConfirming) {
    const name = refuses === 'confirmation' ? 'Not yet' : 'Confirm order';
    await page.getByRole('button', { name }).click(BRIEFLY);
    done.refused ||= refuses === 'confirmation';
  } else if (status === 'awaiting-approval') {
    const part = refuses === 'approval' ? 'deny' : 'approve';
    await page.locator(`[part~=${part}]`).first().click(BRIEFLY);
    done.refused ||= refuses === 'approval';
  } else if (draft && !done.sent.has(draft.id)) {
    // By keyboard, since the panel may cover the button.
    await page.locator('#contact button').press('Enter', BRIEFLY);
    done.sent.set(draft.id, draft.text);
  }
}

/** Types the task's message and acts as its visitor, until the turn ends or `limitReached` names a limit. */
export async function converse(page, task, limitReached) {
  await page.locator('[part~=launcher]').click();
  await page.locator('[part~=input]').fill(task.message);
  await page.locator('[part~=input]').press('Enter');

  const done = { refused: false, sent: new Map() };
  let ending;
  while (!ending) {
    await sleep(POLL_INTERVAL);
    // Either fails while the page is between two documents.
    const view = await page.evaluate(look).catch(() => ({}));
    await respond(page, task, view, done).catch(() => {});
    ending = limitReached() ?? ENDINGS[view.status];
  }
  return { ending, refused: done.refused, sent: [...done.sent.values()] };
}

/** The transcript, its last answer, and what the widget says under that answer. */
export async function readChat(page) {
  const restored = await page.waitForFunction(() => {
    const messages = document.querySelector('webmcp-chat')?.messages;
    return messages?.length > 0 && JSON.stringify(messages);
  });
  const transcript = JSON.parse(await restored.jsonValue()).map(({ role, content, calls }) => ({
    role,
    content,
    calls: calls?.map((call) => ({
      name: call.name,
      arguments: call.arguments,
      state: call.state,
      result: call.result,
    })),
  }));
  const last = transcript.at(-1);
  const notDone = await page.locator('[part~=not-done]').allInnerTexts();
  return { transcript, answer: last.role === 'assistant' ? last.content : '', notDone: notDone.join('\n') };
}
