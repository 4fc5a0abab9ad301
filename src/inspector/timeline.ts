import { isSettled } from '../agent/conversation.js';
import type { AgentEvent } from '../agent/events.js';
import type { Status } from '../agent/status.js';
import type { TimelineEntry } from './report.js';

const MAX_ENTRIES = 200;

/** Requests and calls since the inspector loaded, with how long each took. */
export class Timeline {
  readonly entries: TimelineEntry[] = [];
  /** By call id, and the request under the empty key. */
  readonly #open = new Map<string, TimelineEntry>();

  record(events: readonly AgentEvent[], status: Status): void {
    for (const event of events) {
      const request = this.#open.get('');
      if (event.type === 'request') {
        this.#end('', 'asked again');
        this.#start('', `Model (tools: ${event.tools.length})`);
      } else if (event.type === 'usage' && request) {
        request.tokens = `${event.usage.inputTokens} in, ${event.usage.outputTokens} out`;
      } else if (event.type === 'message' && event.message.role === 'assistant') {
        this.#end('', event.message.calls ? 'called tools' : 'answered');
      } else if (event.type === 'error') this.#end('', `${event.failure.kind}: ${event.failure.message}`);
      else if (event.type === 'tool-call') {
        const { call } = event;
        if (!this.#open.has(call.id) && (call.state === 'running' || isSettled(call)))
          this.#start(call.id, call.name);
        if (isSettled(call)) this.#end(call.id, call.code ?? call.state);
      }
    }
    if (status !== 'streaming') this.#end('', 'stopped');
  }

  #start(key: string, label: string) {
    const entry = { label, startedAt: performance.now(), outcome: 'under way' };
    this.#open.set(key, entry);
    if (this.entries.push(entry) > MAX_ENTRIES) this.entries.shift();
  }

  #end(key: string, outcome: string) {
    const entry = this.#open.get(key);
    if (entry) Object.assign(entry, { outcome, duration: Math.round(performance.now() - entry.startedAt) });
    this.#open.delete(key);
  }
}
