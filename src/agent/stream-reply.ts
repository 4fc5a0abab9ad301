import { lazy } from '../shared/lazy.js';
import type { AssistantMessage, PageLocation } from './conversation.js';
import type { ModelRequest, Provider } from './provider.js';
import type { RecordCall, replyWriter } from './reply.js';
import type { Run } from './run.js';
import type { Tool } from './tool.js';

const loadReply = lazy(() => import('./reply.js'));
export const loadConclusion = lazy(() => import('./conclusion.js'));

/** A request does not wait for the code that handles its reply. Call this early, and the reply will not either. */
export const preloadReplies = (): void => void Promise.allSettled([loadReply(), loadConclusion()]);

/** Shows one reply as it arrives, and returns it once it is whole. */
export async function streamReply(
  run: Run,
  provider: Provider,
  request: ModelRequest,
  tools: Map<string, Tool>,
  page: PageLocation | undefined,
  record?: RecordCall,
): Promise<AssistantMessage> {
  const createWriter = async () => (await loadReply()).replyWriter(run, provider, tools, page, record);
  let writer: ReturnType<typeof replyWriter> | undefined;
  try {
    for await (const event of provider.stream(request)) (writer ??= await createWriter()).add(event);
    return await (writer ??= await createWriter()).finish();
  } catch (error) {
    writer?.abandon();
    throw error;
  }
}
