/** A fault in the request, reported with status 400. */
export class RequestError extends Error {
  constructor(message, code = 'invalid_request') {
    super(message);
    this.code = code;
  }
}

export function textOf(content) {
  if (!Array.isArray(content)) return content ?? '';
  if (content.some((part) => part.type !== 'text')) {
    throw new RequestError('The local model reads only text, so it cannot take images.');
  }
  return content.map((part) => part.text).join('\n');
}

/** The chat wrappers encode values as JSON, so JSON text would reach the model escaped twice. */
export function decode(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * Chat Completions messages as node-llama-cpp's history, where all steps of a turn make one `model` item
 * and a call holds its result. It ends with the item that the model is to continue.
 */
export function toHistory(messages) {
  const history = [];
  const calls = new Map();
  const openResponse = () => {
    if (history.at(-1)?.type !== 'model') history.push({ type: 'model', response: [] });
    return history.at(-1).response;
  };

  for (const message of messages) {
    const text = textOf(message.content);
    if (message.role === 'tool') {
      const call = calls.get(message.tool_call_id);
      if (!call) throw new RequestError(`No tool call has the id ${message.tool_call_id}.`);
      call.result = decode(text);
    } else if (message.role === 'assistant') {
      const response = openResponse();
      if (text) response.push(text);
      for (const [index, { id, function: called }] of (message.tool_calls ?? []).entries()) {
        const params = decode(called.arguments);
        calls.set(id, { type: 'functionCall', name: called.name, params, startsNewChunk: index === 0 });
        response.push(calls.get(id));
      }
    } else {
      history.push({ type: message.role === 'user' ? 'user' : 'system', text });
    }
  }
  openResponse();
  return history;
}

export const toFunctions = (tools) =>
  Object.fromEntries(
    tools.map(({ function: { name, description, parameters } }) => [
      name,
      { description, params: parameters },
    ]),
  );
