import type { Execution, ToolSource } from '../../agent/source.js';
import type { Tool } from '../../agent/tool.js';
import { CALL_PATH, LIST_PATH } from '../../shared/server-tools.js';
import type { CallAnswer, CallRequest, ListedTool, ToolList } from '../../shared/server-tools.js';
import { abortable, messageOf } from '../../shared/values.js';
import { warnOnce } from '../../shared/warn.js';
import { parseSchema, readAnnotations } from '../page/describe.js';
import { schemaText } from '../page/dialect.js';
import { readResult } from '../page/result.js';

const LIST_TIMEOUT = 8000;
const WHOLE_LIST_LIFE = 60_000;
/** For a list that failed, or that lacks a server's tools. */
const PARTIAL_LIST_LIFE = 1000;
const ANSWER_TYPES: unknown[] = ['result', 'threw', 'lost', 'unavailable', 'invalid'];

export interface RelayOptions {
  headers(this: void): Promise<Headers>;
  /** The id by which the site knows the conversation. For a reopened thread, it is not the agent's own. */
  conversationId?: () => string;
}

async function refusalOf(response: Response): Promise<string> {
  const body = (await response.json().catch(() => null)) as { error?: { message?: unknown } } | null;
  const message = body?.error?.message;
  return `The server answered ${response.status}. ${typeof message === 'string' ? message : ''}`.trim();
}

export function relaySource(
  urlOf: (path: string) => URL,
  { headers, conversationId }: RelayOptions,
): ToolSource {
  let tools: Tool[] = [];
  let listing: Promise<void> | undefined;
  let expiresAt = 0;

  async function prepare(path: string, init: RequestInit & { signal: AbortSignal }) {
    return new Request(urlOf(path), {
      method: 'POST',
      headers: await abortable(headers(), init.signal),
      ...init,
    });
  }

  function toTool({ name, version, title, description, inputSchema, annotations }: ListedTool): Tool | [] {
    const known = tools.find((tool) => tool.name === name && tool.version === version);
    if (known) return known;
    try {
      return {
        key: `relay ${name}`,
        version,
        name,
        title,
        description,
        inputSchema: parseSchema(schemaText(inputSchema)),
        ...readAnnotations(annotations),
        origin: urlOf(CALL_PATH).origin,
        foreign: false,
        framed: false,
        hintsDropped: false,
      };
    } catch (error) {
      warnOnce(`The server tool ${name} is left out, because its schema cannot be used: ${messageOf(error)}`);
      return [];
    }
  }

  async function refresh() {
    let life = PARTIAL_LIST_LIFE;
    try {
      const signal = AbortSignal.timeout(LIST_TIMEOUT);
      const response = await fetch(await prepare(LIST_PATH, { body: '{}', signal }));
      if (!response.ok) throw new Error(await refusalOf(response));
      const list = (await response.json()) as ToolList;
      tools = list.tools.flatMap(toTool);
      if (!list.partial) life = WHOLE_LIST_LIFE;
    } catch (error) {
      warnOnce(`server-tools could not list the relay's tools: ${messageOf(error)}`);
    }
    expiresAt = Date.now() + life;
    listing = undefined;
  }

  /** A call is sent once. Without Redis, another copy of the relay would not know its id. */
  async function send(request: Request): Promise<Execution> {
    const response = await fetch(request);
    if (response.status >= 400 && response.status < 500)
      return { type: 'unavailable', cause: await refusalOf(response) };
    const answer = (await response.json()) as CallAnswer;
    if (!response.ok || !ANSWER_TYPES.includes(answer.type)) throw new Error('Not an answer of the relay.');
    return answer.type === 'result' ? readResult(answer.text) : answer;
  }

  return {
    async listSettled() {
      if (Date.now() >= expiresAt) await (listing ??= refresh());
      return tools;
    },

    async execute({ name, version }, input, signal, _setDraft, call) {
      const ids = { id: call!.id, conversationId: conversationId?.() ?? call!.conversationId };
      const body = JSON.stringify({ ...ids, name, version, input } satisfies CallRequest);
      const execution = await prepare(CALL_PATH, { body, signal }).then(
        (request) =>
          send(request).catch((): Execution => ({ type: 'lost', cause: "The server's answer was lost." })),
        (error: unknown): Execution => ({ type: 'unavailable', cause: messageOf(error) }),
      );
      // The relay may have other tools by now.
      if (execution.type === 'unavailable') expiresAt = 0;
      return execution;
    },
  };
}
