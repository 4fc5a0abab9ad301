import { hasUntrustedResult } from './untrusted.js';
import {
  callsOf,
  isSettled,
  type AssistantMessage,
  type Correction,
  type Message,
  type Outcome,
  type UserMessage,
} from './conversation.js';
import { LIMITS } from './limits.js';
import { pageLine } from './page-line.js';
import type { ContentPart, ModelMessage } from './provider.js';
import { isMedia, urlForModel } from '../shared/media.js';
import { isObject, parseJson, shorten } from '../shared/values.js';
import { WIDGET_RULES } from '../shared/widget-rules.js';

export const systemMessage = (instructions: string | undefined): ModelMessage => ({
  role: 'system',
  content: instructions ? `${WIDGET_RULES}\n\n${instructions}` : WIDGET_RULES,
});

/** An image costs a model far less than the characters of its URL. */
export const IMAGE_DISCOUNT = 10;

/** What is left of an old tool result or attachment. */
const SHORTENED_LENGTH = 300;

/** The marker is the message's id, which is random and was unknown to whoever wrote the text. */
const fence = (text: string, { id }: Message) => `<untrusted-${id}>\n${text}\n</untrusted-${id}>`;

/** What the widget tells the model, as opposed to the visitor or a tool. Nothing inside can end the block. */
const contextBlock = (text: string) =>
  `<context>\n${text.replace(/<(?=[\s/]{0,9}(?:context|untrusted))/gi, '&lt;')}\n</context>`;

const pageChange = ({ nextPage }: Message) =>
  nextPage ? `\n\n${contextBlock(`The page has changed.\n${pageLine(nextPage)}`)}` : '';

const describeImage = (pictures: number) =>
  pictures > 1
    ? `A tall image, in ${pictures} overlapping slices from top to bottom.`
    : `An image${pictures ? '' : ', no longer shown'}.`;

function fromUser(message: UserMessage, isOld: boolean): ModelMessage {
  const images: ContentPart[] = [];
  const texts = message.context ? [contextBlock(message.context)] : [];
  if (message.screen) {
    const { text, untrusted } = message.screen;
    const shown = `On the visitor's screen:\n${isOld ? shorten(text, SHORTENED_LENGTH) : text}`;
    texts.push(untrusted ? fence(shown, message) : contextBlock(shown));
  }
  for (const file of message.attachments ?? []) {
    const urls = file.type === 'image' && !isOld ? [file.url, ...(file.slices ?? [])] : [];
    for (const url of urls) images.push({ type: 'image', url });
    const body = file.type === 'text' ? file.text : describeImage(urls.length);
    texts.push(
      fence(`Attached file: ${file.name}\n${isOld ? shorten(body, SHORTENED_LENGTH) : body}`, message),
    );
  }
  const text = [...texts, message.content].join('\n\n') + pageChange(message);
  return { role: 'user', content: images.length ? [{ type: 'text', text }, ...images] : text };
}

/** Gives a function that gives a result's images, for as long as one step's have room. */
function imagePicker(room: number) {
  let count = 0;
  return ({ parts = [] }: Outcome): ContentPart[] =>
    parts.filter(isMedia).flatMap((part): ContentPart[] => {
      const url = urlForModel(part);
      if (!url || count === LIMITS.modelImages || url.length / IMAGE_DISCOUNT > room) return [];
      count++;
      room -= url.length / IMAGE_DISCOUNT;
      return [
        { type: 'text', text: part.label },
        { type: 'image', url },
      ];
    });
}

function fromAssistant(message: AssistantMessage, isOld: boolean, budget: number): ModelMessage[] {
  const { content, opaque, author } = message;
  // As a reply of its own, the model would take a person's promises for its own doing.
  if (author)
    return [
      {
        role: 'user',
        content: contextBlock(`${author}, a person at the site, told the visitor:\n${content}`),
      },
    ];
  const calls = callsOf(message).filter(isSettled);
  if (!calls.length) return content ? [{ role: 'assistant', content, opaque }] : [];
  // However many results one step has, together they leave room for the rest.
  const share = Math.min(LIMITS.result, Math.floor(budget / 2 / calls.length));
  const limit = isOld ? SHORTENED_LENGTH : Math.max(share, SHORTENED_LENGTH);
  const imagesOf = imagePicker(isOld ? 0 : budget / 3);
  return [
    {
      role: 'assistant',
      content,
      opaque,
      calls: calls.map((call) => ({
        id: call.wireId,
        name: call.name,
        arguments: isObject(parseJson(call.arguments)) ? call.arguments : '{}',
        opaque: call.opaque,
      })),
    },
    ...calls.map((call): ModelMessage => {
      const result = shorten(call.result, limit);
      const text = hasUntrustedResult(call) ? fence(result, message) : result;
      // Some providers refuse any other kind of message between a result and the next reply.
      const note = call === calls.at(-1) ? pageChange(message) : '';
      const images = imagesOf(call);
      return {
        role: 'tool',
        callId: call.wireId,
        name: call.name,
        content: text + note,
        ...(images.length > 0 && { images }),
      };
    }),
  ];
}

const fromCorrection = ({ reply, opaque, reminder }: Correction): ModelMessage[] => [
  { role: 'assistant', content: reply, opaque },
  { role: 'user', content: contextBlock(reminder) },
];

/** One message of the transcript as the model sees it. A call and its result always come together. */
export const toModelMessages = (message: Message, isOld: boolean, budget: number): ModelMessage[] => [
  ...(message.role === 'user' ? [fromUser(message, isOld)] : fromAssistant(message, isOld, budget)),
  ...(message.corrections ?? []).flatMap(fromCorrection),
];
