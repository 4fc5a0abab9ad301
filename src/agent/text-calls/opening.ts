/** Tells from its first characters whether a reply may be a tool call written as text. */

/** Enough to get past any wrapping. */
const HEAD = 200;
/** A shorter start that opens with a bracket could still become anything. */
const UNDECIDED = /^(?:`{1,3}\w*|[<[{]\s*\S{0,16})?$/;

const FENCE = /^\s*(?:```[\w-]*\s|`{1,3})?\s*/;
/** `<tool_call>`, `<function=…>`, `<|python_tag|>`, `[TOOL_CALLS]`, `functools[` and their like. */
export const CALL_MARKER =
  /^(?:<[|｜]?(?:[\w-]+[:｜]|start_)?(?:tool|function|invoke|python_tag|channel|action)|\[TOOL_|functools\[)/i;
const JSON_CALL =
  /^\[?\s*\{\s*["']?(?:name|tool\w*|function\w*|type|id|action|arguments|parameters)["']?\s*:/;
/** What may stand before the name in `name(…)`. */
const NAME_PREFIX = /^(?:\[TOOL_CALLS\]|\[)?\s*(?:print\()?(?:(?:functions|default_api)\.)?/;
/** Words that can open a call, besides a tool's name. */
const OPENERS = ['functions', 'functools', 'default_api', 'print'];

export const withoutOpeningFence = (text: string): string => text.replace(FENCE, '');

/** The tool that a text starts by calling, as in `name(…)` or `name {…}`, and what follows its name. */
export function namedCall(
  text: string,
  tools: Map<string, unknown>,
): { name: string; rest: string } | undefined {
  const [, name = '', rest = ''] =
    /^([\w-]+):?\s*((?:[({]|\[ARGS\]).*)/s.exec(text.replace(NAME_PREFIX, '')) ?? [];
  return tools.has(name) ? { name, rest } : undefined;
}

/** True while more text could make it one, so that such a reply is held back as it streams. */
export function mayBeCall(text: string, tools: Map<string, unknown>): boolean {
  if (!tools.size || !text) return false;
  const head = text.slice(0, HEAD).trimStart();
  const body = withoutOpeningFence(head);
  const word = body.replace(NAME_PREFIX, '').trimEnd();
  return (
    [head, body].some((start) => UNDECIDED.test(start)) ||
    CALL_MARKER.test(body) ||
    JSON_CALL.test(body) ||
    !!namedCall(body, tools) ||
    (/^[\w-]*$/.test(word) && [...OPENERS, ...tools.keys()].some((name) => name.startsWith(word)))
  );
}
