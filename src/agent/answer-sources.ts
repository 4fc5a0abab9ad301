/** The pages to list under an answer. Each was returned by a tool, whatever the model links to. */
import { isSource, type SourcePart } from '../shared/sources.js';
import { callsOf, lastExchange, type Conversation, type Message } from './conversation.js';

const MAX_UNLINKED = 3;
/** The target of a Markdown link, or a bare address. */
const LINK = /\]\(<?((?:[^\s()<>]|\([^\s()]*\))+)|https?:\/\/[^\s<>()[\]]*[^\s<>()[\].,;:!?*'"`]/g;

const pageOf = (url: string) => url.split('#')[0];

/** The latest reply's come first. */
const returnedIn = (messages: Message[]): SourcePart[] =>
  messages
    .toReversed()
    .flatMap(callsOf)
    .flatMap((call) => (call.state === 'done' && call.parts) || [])
    .filter(isSource);

/** The pages that the answer links to. If it links to none, the first few that this turn's tools returned. */
export function answerSources(conversation: Conversation, answer: string): SourcePart[] {
  const returned = returnedIn(conversation.messages);
  if (!returned.length) return [];
  const linked = [...answer.matchAll(LINK)].flatMap(([bare, target = bare]) => {
    const from = ({ url }: SourcePart) => (URL.canParse(target, url) ? new URL(target, url).href : '');
    return (
      returned.find((source) => from(source) === source.url) ??
      returned.find((source) => pageOf(from(source)) === pageOf(source.url)) ??
      []
    );
  });
  if (linked.length) return [...new Set(linked)];
  return returnedIn(lastExchange(conversation))
    .filter(({ url }, index, all) => all.findIndex((other) => pageOf(other.url) === pageOf(url)) === index)
    .slice(0, MAX_UNLINKED);
}
