/** Lets the visitor allow several calls of a reply with one click. */
import type { ApprovalReason, ToolCall } from './conversation.js';
import { prepareCall, type Prepared } from './preparation.js';
import type { Run } from './run.js';
import type { Toolbox } from './source.js';
import { lastCalls } from './transitions.js';

/** Any other reason means that the call may be consequential, or needs a look of its own. */
const BATCH_REASONS: ApprovalReason[] = ['write', 'policy', 'untrusted'];

const canBatch = (prepared: Prepared) =>
  prepared.state === 'awaiting-approval' && BATCH_REASONS.includes(prepared.reason);

/**
 * The new states, by id, of a call and of the later ones that may be allowed with it. Those stay queued, and
 * get the `input` that the visitor is shown. The batch ends at the first call that cannot join it.
 */
export async function prepareBatch(
  run: Run,
  call: ToolCall,
  toolbox: Toolbox,
): Promise<Map<string, Prepared>> {
  const first = await prepareCall(run, call, toolbox);
  const states = new Map<string, Prepared>();
  const calls = lastCalls(run.conversation());
  const following = canBatch(first) ? calls.slice(calls.findIndex(({ id }) => id === call.id) + 1) : [];
  for (const later of following) {
    const tool = toolbox.tools.get(later.name);
    if (later.state !== 'queued' || later.tool?.backend || tool?.page || tool?.navigates) break;
    const prepared = await prepareCall(run, later, toolbox);
    if (canBatch(prepared))
      states.set(later.id, { state: 'queued', input: prepared.input, tool: prepared.tool });
    else if (prepared.state !== 'queued') break;
  }
  const batch = [...states.keys()];
  return states.set(call.id, { ...first, ...(batch.length && { batch }) });
}
