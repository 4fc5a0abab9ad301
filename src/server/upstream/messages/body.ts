import type {
  Base64ImageSource,
  ContentBlockParam,
  MessageCreateParamsStreaming,
  MessageParam,
  TextBlockParam,
} from '@anthropic-ai/sdk/resources/messages';
import { isObject, parseJson } from '../../../shared/values.js';
import type { ChatRequest, Message } from '../../chat-request.js';
import { countValues } from '../../request-body.js';
import type { Settings } from '../../settings.js';
import type { RequestRules } from '../presets.js';
import { checksum, validThinking } from './thinking.js';

const CACHE = { type: 'ephemeral' } as const;

/** The request for the Messages API, and the checksum of its prompt. */
export function messagesBody(request: ChatRequest, { model, extraBody }: Settings, rules: RequestRules) {
  const system = request.messages.flatMap((message) =>
    message.role === 'system' ? textBlocks(message.content) : [],
  );
  const tools = request.tools.map(({ function: { name, description, parameters } }) => ({
    name,
    description,
    input_schema: { ...parameters, type: 'object' as const },
  }));

  const messages: { role: 'user' | 'assistant'; content: ContentBlockParam[] }[] = [];
  let prefix = checksum([model, system, tools]);
  for (const message of request.messages) {
    const content = blocksOf(message, prefix);
    if (content.length === 0) continue;
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    prefix = checksum([role, content], prefix);
    // The results of calls side by side must share one message.
    if (messages.at(-1)?.role === role) messages.at(-1)!.content.push(...content);
    else messages.push({ role, content });
  }

  const cache = (extraBody?.cache_control ?? CACHE) as typeof CACHE;
  const body: MessageCreateParamsStreaming = {
    max_tokens: rules.maxOutputTokens,
    // Marks the end of the conversation, for its next step to read.
    cache_control: cache,
    ...(!rules.refusesThinking && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...extraBody,
    model,
    // Marks the end of the tools and instructions, which all visitors of a page share.
    ...(system.length > 0 && { system: system.map((block) => ({ ...block, cache_control: cache })) }),
    messages: messages as MessageParam[],
    ...(tools.length > 0 && { tools }),
    stream: true,
  };
  return { body, prefix };
}

/** A block of blank text is refused. */
const textBlocks = (text?: string | null): TextBlockParam[] => (text?.trim() ? [{ type: 'text', text }] : []);

function blocksOf(message: Message, prefix: string): ContentBlockParam[] {
  switch (message.role) {
    case 'user': {
      const { content } = message;
      const blocks =
        typeof content === 'string'
          ? textBlocks(content)
          : content.flatMap<ContentBlockParam>((part) =>
              part.type === 'text' ? textBlocks(part.text) : imageBlock(part.image_url.url),
            );
      return blocks.length > 0 ? blocks : textBlocks('(Empty.)');
    }
    case 'assistant': {
      const calls = (message.tool_calls ?? []).map(
        ({ id, function: call }) =>
          ({ type: 'tool_use', id, name: call.name, input: inputOf(call.arguments) }) as const,
      );
      const output = [...textBlocks(message.content), ...calls];
      return output.length > 0 ? [...validThinking(message, prefix), ...output] : [];
    }
    case 'tool':
      return [{ type: 'tool_result', tool_use_id: message.tool_call_id, content: message.content }];
    default:
      return [];
  }
}

/** The provider judges the type and the data. */
function imageBlock(url: string): ContentBlockParam {
  const media_type = /image\/[^;,]*/.exec(url)![0] as Base64ImageSource['media_type'];
  return { type: 'image', source: { type: 'base64', media_type, data: url.slice(url.indexOf(',') + 1) } };
}

/** The API takes only an object. Where the model wrote something else, the call's result has told it so. */
function inputOf(json: string): object {
  countValues(new TextEncoder().encode(json));
  const input = parseJson(json);
  return isObject(input) ? input : {};
}
