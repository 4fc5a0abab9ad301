import { writtenText, type Chunk } from './chunk.js';
import { UpstreamError } from './error.js';
import { CLOSED, DONE, type Translate } from './chunk-reader.js';

/** Forwards a Chat Completions stream, whose quirks the browser handles. */
export function chatChunks(): Translate {
  let finished = false;
  /** Some gateways put `stop` on every chunk. Then only `[DONE]` shows that nothing is missing. */
  let finishedEarly = false;
  return (event, chunks) => {
    if (event === DONE) return true;
    if (event === CLOSED) return finished && !finishedEarly;
    const chunk = event as Chunk;
    const choice = chunk.choices?.[0];
    if (chunk.error || chunk.object === 'error') throw new UpstreamError(chunk);
    const error = choice?.error ?? chunk.x_groq?.error;
    if (error) throw new UpstreamError({ error });
    if (choice?.message && !choice.delta) {
      // The provider ignored `stream`.
      const { message, ...rest } = choice as typeof choice & { message: { tool_calls?: object[] } };
      const delta = {
        ...message,
        tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })),
      };
      chunks.push({ ...chunk, object: 'chat.completion.chunk', choices: [{ ...rest, delta }] });
      finished = true;
    } else if (chunk.choices || chunk.usage || chunk.x_groq) {
      finishedEarly ||= finished && writtenText(choice?.delta) !== '';
      finished ||= Boolean(choice?.finish_reason);
      chunks.push(chunk);
    }
    return false;
  };
}
