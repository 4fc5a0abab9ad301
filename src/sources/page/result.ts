import type { Json, JsonObject, Part } from '../../agent/conversation.js';
import { LIMITS } from '../../agent/limits.js';
import type { Result } from '../../agent/source.js';
import { urlForModel } from '../../shared/media.js';
import { parseObject, reportsFailure } from '../../shared/tool-failure.js';
import { isSource } from '../../shared/sources.js';
import { isObject } from '../../shared/values.js';
import { MediaCollector } from './media.js';

const WRAPPER_KEYS = ['content', 'isError', 'structuredContent', '_meta'];
const CONTENT_TYPES: Json[] = ['text', 'image', 'audio', 'resource', 'resource_link'];
const NOTHING = 'The tool returned nothing.';

type Wrapper = JsonObject & { content: JsonObject[] };

function isWrapper(value: JsonObject): value is Wrapper {
  return (
    Array.isArray(value.content) &&
    value.content.every((item) => isObject(item) && CONTENT_TYPES.includes(item.type ?? null)) &&
    Object.keys(value).every((key) => WRAPPER_KEYS.includes(key))
  );
}

const resourceOf = (item: JsonObject) => (isObject(item.resource) ? item.resource : item);

/** One item of MCP content, for the model. */
function textOf(item: JsonObject, media: MediaCollector): string {
  const { text, data, blob, mimeType, uri } = resourceOf(item);
  const base64 = data ?? blob;
  const fallback = item.type === 'image' ? 'image/png' : 'application/octet-stream';
  const type = (typeof mimeType === 'string' && /^[\w.+-]+\/[\w.+-]+/.exec(mimeType)?.[0]) || fallback;
  const content =
    typeof base64 === 'string'
      ? media.add(base64.startsWith('data:') ? base64 : `data:${type};base64,${base64.replace(/\s/g, '')}`)
      : text;
  if (typeof content !== 'string') return JSON.stringify(item);
  return typeof uri === 'string' ? `${uri}\n${content}` : content;
}

/** A resource that is a web page is a source of the answer. */
function sourceOf(item: JsonObject): Part[] {
  const { uri: url, title, name } = resourceOf(item);
  const part = { type: 'source', url };
  if (!isSource(part)) return [];
  return [{ ...part, title: [title, name].find((text) => text && typeof text === 'string') ?? part.url }];
}

function unwrap({ content, structuredContent, isError }: Wrapper, media: MediaCollector): string {
  const texts = content.map((item) => textOf(item, media));
  const structured = structuredContent && JSON.stringify(structuredContent);
  // MCP asks tools to repeat structured content as text, and many do.
  if (structured && !texts.some((text) => JSON.stringify(parseObject(text)) === structured))
    texts.push(structured as string);
  const text = texts.join('\n');
  const payload = parseObject(text);
  if (!isError || reportsFailure(payload)) return text;
  // Without the wrapper, nothing else would tell the model that this is an error.
  return JSON.stringify(
    payload ? { ...payload, isError: true } : { error: text || 'The tool reported an error.' },
  );
}

/** A tool's result: its text, out of its MCP wrapper if it has one, with its files and links as parts. */
export async function readResult(raw: string): Promise<Result> {
  const media = new MediaCollector();
  const value = parseObject(raw);
  const wrapper = value && isWrapper(value) ? value : undefined;
  const whole = wrapper ? unwrap(wrapper, media) : raw;
  const text = whole === 'undefined' || whole === '' ? NOTHING : media.takeFrom(whole);

  const images = media.parts.filter(({ type }) => type === 'image').slice(0, LIMITS.modelImages);
  const unfit = images.filter((image) => !urlForModel(image));
  // Only then is there a wait, in which a tool that navigates could lose its result.
  if (unfit.length)
    await import('./fit-images.js').then(
      ({ fitImages }) => fitImages(unfit),
      () => {},
    );

  const parts = [...media.parts, ...(wrapper?.content.flatMap(sourceOf) ?? [])];
  const failed = reportsFailure(wrapper ? parseObject(text) : value);
  return { type: 'result', text, failed, ...(parts.length > 0 && { parts }) };
}
