import { callsOf, type Message } from '../agent/conversation.js';
import { LIMITS } from '../agent/limits.js';
import { citesUntrusted, hasUntrustedResult, holdsUntrusted } from '../agent/untrusted.js';
import { parseUrl } from '../markdown/urls.js';
import { parseJson } from '../shared/values.js';
import type { PanelState } from './contract.js';

const WORD = /[^\s"'`<>()[\]]+/g;
/** In quotes, a URL can hold spaces and brackets. */
const QUOTED_URL = /(?<=")(?:https?:)?\/[^"\n]*(?=")/g;
const ADDRESS = /^(?:https?:|\.{0,2})\/|\.(?:avif|gif|jpe?g|png|svg|webp)$/i;
/** With these in an argument, the model could steer a URL that a tool builds from it. */
const PATH_SYNTAX = /[/\\%]|\.\./;
/** The page's title and path, which a stranger's link can set. */
const PAGE_LINE = /^Page: .*/gm;

const unescapeJson = (text: string) =>
  text.replace(/\\(?:u[\da-f]{4}|.)/gi, (escape) => (parseJson(`"${escape}"`) as string) ?? escape);

/** The URLs that a text names, resolved against the page. */
function urlsIn(text: string, pageUrl: string): string[] {
  const plain = unescapeJson(text);
  return [...(plain.match(WORD) ?? []), ...(plain.match(QUOTED_URL) ?? [])]
    .map((word) => word.replace(/[.,;:!]$/, ''))
    .flatMap((word) => (ADDRESS.test(word) && parseUrl(word, pageUrl)?.href) || []);
}

/** The URLs in a conversation that came from the site's owner or from a trusted tool. Reads each message once. */
class TrustedUrls {
  /** The index of the first message that holds untrusted content. */
  firstUntrusted = Infinity;
  /** For each URL, the index of the message that first gave it, or -1 if the owner's settings did. */
  readonly firstSeen = new Map<string, number>();
  /** URLs in the model's own arguments, in lower case. A tool may store one and return it later. */
  readonly #fromModel = new Set<string>();
  #count = 0;
  #last?: Message;
  #isSeed = true;

  constructor(readonly state: PanelState) {
    this.#add(`${state.greeting ?? ''}\n${state.instructions ?? ''}`, -1);
  }

  /** Whether `state` only adds to what has been read. */
  isCurrent(state: PanelState): boolean {
    const settings = ['pageUrl', 'greeting', 'instructions'] as const;
    return (
      state.messages[this.#count - 1] === this.#last &&
      settings.every((key) => state[key] === this.state[key])
    );
  }

  readUpTo(messages: readonly Message[], end: number): void {
    for (; this.#count < end; this.#count++) this.#read((this.#last = messages[this.#count]!), this.#count);
  }

  #read(message: Message, index: number): void {
    if (holdsUntrusted(message) || citesUntrusted(message))
      this.firstUntrusted = Math.min(this.firstUntrusted, index);
    // A message that was sent has a context, so those before the first such one are the owner's.
    const context = message.role === 'user' ? message.context : undefined;
    this.#isSeed &&= context === undefined && index < this.firstUntrusted;
    if (this.#isSeed) this.#add(message.content, index);
    if (context) this.#add(context.replace(PAGE_LINE, ''), index);

    const calls = callsOf(message);
    for (const call of calls)
      for (const url of urlsIn(call.arguments, this.state.pageUrl)) this.#fromModel.add(url.toLowerCase());
    for (const call of calls) {
      if (call.state !== 'done' || hasUntrustedResult(call) || PATH_SYNTAX.test(unescapeJson(call.arguments)))
        continue;
      // The model saw no more of the result than this.
      this.#add(call.result.slice(0, LIMITS.result), index, this.#fromModel);
    }
  }

  #add(text: string, index: number, except?: Set<string>): void {
    for (const url of urlsIn(text, this.state.pageUrl))
      if (!this.firstSeen.has(url) && !except?.has(url.toLowerCase())) this.firstSeen.set(url, index);
  }
}

const byPanel = new WeakMap<object, TrustedUrls>();

/**
 * Whether an image in a reply must wait for the visitor's click. It must once an earlier message holds
 * untrusted content, unless the owner or a trusted tool gave that exact URL before the reply.
 */
export function imageNeedsConsent(panel: { state: PanelState }, replyId: string, url: string): boolean {
  const { state } = panel;
  const index = state.messages.findLastIndex(({ id }) => id === replyId);
  // A long reply may still be drawing after it has left the conversation.
  if (index < 0) return true;
  let trusted = byPanel.get(panel);
  if (!trusted?.isCurrent(state)) byPanel.set(panel, (trusted = new TrustedUrls(state)));
  trusted.readUpTo(state.messages, index);
  const isAfterUntrusted = trusted.firstUntrusted < index || citesUntrusted(state.messages[index]!);
  return isAfterUntrusted && (trusted.firstSeen.get(url) ?? Infinity) >= index;
}
