import { RequestError } from './history.js';

const MIN_REPLY_TOKENS = 256;

/** The tokens that can follow a prompt. In a full context, node-llama-cpp would drop the prompt's start unasked. */
export function roomAfter(prompt, { contextSize }) {
  const room = contextSize - prompt.length - 1;
  if (room >= MIN_REPLY_TOKENS) return room;
  throw new RequestError(
    `The request (${prompt.length} tokens) exceeds the context window of this model, ` +
      `which is ${contextSize} tokens with the reply.`,
    'context_length_exceeded',
  );
}

/** Has the model go on from any beginning of a reply to `prompt`. `tokenCount` is all that it has written. */
export function replyWriter({ sequence, readPrompt }, prompt, { temperature, signal }) {
  const { model } = sequence;
  const writer = { tokenCount: 0, write, complete };

  /** Passes the text on until `onText` returns true. Resolves to whether the limit cut it off. */
  async function write(beginning, maxTokens, onText) {
    const tokens = [...prompt, ...model.tokenize(beginning)];
    const limit = Math.min(maxTokens, roomAfter(tokens, sequence));
    await readPrompt(tokens.slice(0, -1), 0, signal);
    const written = [];
    let decoded = 0;
    for await (const token of sequence.evaluate(tokens.slice(-1), { temperature })) {
      signal.throwIfAborted();
      written.push(token);
      writer.tokenCount++;
      const text = model.detokenize(written.slice(decoded), true, written.slice(0, decoded));
      // One character can take several tokens.
      if (!text.endsWith('\uFFFD')) {
        decoded = written.length;
        if (onText(text)) return false;
      }
      if (written.length >= limit) return true;
    }
    return false;
  }

  async function complete(beginning, maxTokens, isEnough) {
    let added = '';
    await write(beginning, maxTokens, (text) => {
      added += text;
      return isEnough?.(added);
    });
    return added;
  }

  return writer;
}
