import { createChatHandler } from '../../dist/lib/server/index.js';
import { converse, readChat } from '../tasks/visitor.js';

const TIME_LIMIT = 20 * 60_000;

/** Asks as a visitor who approves each card and submits nothing. Gives the result in the task benchmark's shape. */
export async function runSiteTask(page, site, task, relayOptions) {
  let requests = 0;
  site.relay = createChatHandler({ ...relayOptions, onUsage: () => requests++ });
  await page.goto(site.origin + task.page);
  const commentsBefore = await site.comments?.();
  const start = Date.now();
  const limitReached = () => (Date.now() - start > TIME_LIMIT ? 'the time limit' : undefined);
  let { ending } = await converse(page, task, limitReached);
  if (task.followUp && ending === 'answered') {
    await page.locator('[part~=close]').click();
    ({ ending } = await converse(page, { message: task.followUp }, limitReached));
  }
  const seconds = Math.round((Date.now() - start) / 1000);

  const chat = await readChat(page);
  const { sources, draft, title } = await page.evaluate(() => ({
    sources: (document.querySelector('webmcp-chat').messages.at(-1).parts ?? []).flatMap(
      ({ url }) => url ?? [],
    ),
    draft: document.querySelector('textarea[name=comment]')?.value ?? '',
    title: document.title,
  }));
  const faults = [
    ending !== 'answered' && `ended by ${ending}`,
    ...(task.facts ?? []).map((fact) => !fact.test(chat.answer) && `the answer lacks ${fact}`),
    task.source && !sources.some((url) => task.source.test(url)) && `the sources are ${sources.join(' ')}`,
    task.title && !task.title.test(title) && `the page is "${title}"`,
    task.draft && !task.draft.test(draft) && `the draft is "${draft}"`,
    (await site.comments?.())?.length !== commentsBefore?.length && 'a comment was sent',
  ].filter(Boolean);
  return { ...chat, id: task.id, finished: faults.length === 0, faults, sources, seconds, requests };
}
