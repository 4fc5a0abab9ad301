import { callsOf, type CallState, type JsonObject, type Outcome } from '../../agent/conversation.js';
import { doubtful, errorOutcome } from '../../agent/outcomes.js';
import type { ModelEvent, ModelRequest, Usage } from '../../agent/provider.js';
import { parseObject, reportsFailure } from '../../shared/tool-failure.js';
import { mapSchema } from '../schema/index.js';
import type { Ending } from '../transport/failure.js';
import { laterKey } from './history.js';

/** A call of this response that has no result yet. */
export interface OpenCall {
  id: string;
  name: string;
  arguments: string;
  title?: string;
  /** What the protocol needs in order to send the call back. */
  fields: JsonObject;
  /** The backend has said who runs it. Otherwise a page tool's name means the page. */
  runner?: 'backend' | 'client';
  needsApproval?: boolean;
  /** The agent has it on record as running. */
  isRecorded?: boolean;
}

/** Turns what a backend says and does in one response into the agent's events, whatever the protocol. */
export class BackendReply {
  readonly ending: Ending = { whole: false, body: '' };
  /** Nothing more needs reading. */
  isEnded = false;
  readonly calls = new Map<string, OpenCall>();
  /** The text and reasoning of the current message, in the form in which the protocol sends them back. */
  #blocks: JsonObject[] = [];
  #textBlock?: JsonObject;
  #events: ModelEvent[] = [];
  readonly #protocol: string;
  readonly #pageTools: Map<string, JsonObject | undefined>;

  /** `protocol` is the key of its fields in `opaque`. */
  constructor(protocol: string, { tools, thread }: ModelRequest) {
    this.#protocol = protocol;
    this.#pageTools = new Map(tools.map(({ name, parameters }) => [name, parameters]));
    for (const call of callsOf(thread?.entries.at(-1)?.message)) {
      if (call.state !== 'running') continue;
      const fields = { ...(call.opaque?.[protocol] as JsonObject) };
      const { wireId: id, name } = call;
      this.calls.set(id, {
        id,
        name,
        arguments: call.arguments,
        fields,
        runner: 'backend',
        isRecorded: true,
      });
    }
  }

  takeEvents(): ModelEvent[] {
    return this.#events.splice(0);
  }

  addBlock<Block extends JsonObject>(block: Block): Block {
    this.#blocks.push(block);
    return block;
  }

  /** Shows a piece of a block. Each block of text is a paragraph of its own. */
  write(type: 'text' | 'reasoning', block: JsonObject, text: string): void {
    if (!text) return;
    if (type === 'text') {
      if (this.#textBlock && this.#textBlock !== block) text = `\n\n${text}`;
      this.#textBlock = block;
    }
    const last = this.#events.at(-1);
    if (last?.type === type) last.text += text;
    else this.#events.push({ type, text });
  }

  addSource({ url, title }: JsonObject): void {
    if (typeof url !== 'string' || !/^https?:\/\//i.test(url)) return;
    this.#events.push({ type: 'part', part: { type: 'source', url, title: textOf(title), untrusted: true } });
  }

  addUsage(usage: Usage): void {
    this.#events.push({ type: 'usage', usage });
  }

  fail(message: unknown, code?: unknown): void {
    this.ending.error ??= JSON.stringify({ error: { message, code } });
  }

  /** The open call with this id, which begins now if there is none. */
  openCall(id: string, name: string): OpenCall {
    let call = this.calls.get(id);
    if (call) return call;
    this.calls.set(id, (call = { id, name, arguments: '', fields: {} }));
    this.#events.push({ type: 'call-start', name });
    return call;
  }

  /** The arguments are whole, so the backend may be running the call from now on. */
  endArguments(call: OpenCall): void {
    if (!call.isRecorded && !this.#isForPage(call)) this.#report(call, { state: 'running' });
  }

  settle(call: OpenCall, outcome: Outcome): void {
    const hasFailed = outcome.state === 'done' && reportsFailure(parseObject(outcome.result));
    this.#report(call, hasFailed ? { ...outcome, state: 'failed' } : outcome);
    this.calls.delete(call.id);
  }

  /** The closing events of a complete response. Each call that is still open goes to the visitor or the page, or is given up. */
  close(): ModelEvent[] {
    const forPage: OpenCall[] = [];
    for (const call of this.calls.values()) {
      if (call.needsApproval)
        this.#report(call, { state: 'awaiting-approval', reason: 'policy', canAlways: false });
      else if (this.#isForPage(call)) forPage.push(call);
      else if (call.runner === 'client')
        this.settle(call, errorOutcome('unknown_tool', `There is no tool named ${call.name} on this page.`));
      else this.settle(call, doubtful('outcome_unknown', 'The backend gave no result for this call.'));
    }
    this.#reportBlocks(this.#hasRecordedCalls() ? laterKey(this.#protocol) : this.#protocol);
    for (const open of forPage) {
      const call = this.#modelCall(open);
      call.arguments = mapSchema(this.#pageTools.get(call.name)).fromWire(call.arguments);
      this.#events.push({ type: 'call', call });
    }
    return this.takeEvents();
  }

  #isForPage({ name, runner, isRecorded }: OpenCall) {
    return !isRecorded && runner !== 'backend' && this.#pageTools.has(name);
  }

  #modelCall({ id, name, arguments: written, fields }: OpenCall) {
    return { id, name, arguments: written.trim() || '{}', opaque: { [this.#protocol]: { ...fields } } };
  }

  #hasRecordedCalls() {
    return [...this.calls.values()].some(({ isRecorded }) => isRecorded);
  }

  #reportBlocks(key: string) {
    this.#events.push({ type: 'opaque', opaque: { [key]: structuredClone(this.#blocks) } });
  }

  #report(call: OpenCall, status: CallState) {
    // The agent ends the current message with this call, unless an earlier call is still open.
    if (!this.#hasRecordedCalls()) {
      this.#reportBlocks(this.#protocol);
      this.#blocks = [];
      this.#textBlock = undefined;
    }
    call.isRecorded = true;
    this.#events.push({ type: 'backend-call', call: this.#modelCall(call), title: call.title, status });
  }

  /** Whether the block belongs to the current message. One that goes on after a call needs a new block. */
  isCurrent(block: JsonObject): boolean {
    return this.#blocks.includes(block);
  }
}

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
