// Without reasoning, SmolLM3 picks the wrong tool or stops halfway. Left to reason, it takes minutes on a CPU.
// So we begin each sentence of a short thought, and the model finishes it.
import { textOf } from '../history.js';

const MAX_QUOTED_CHARACTERS = 300;
const MAX_SENTENCE_TOKENS = 40;
const MAX_NAME_TOKENS = 12;
const SENTENCE_END = /[.?!]["']?\s*$|\n/;
/** What the widget and the relay put around a visitor's words. */
const ADDED_BLOCKS = /<(context|page_notes|untrusted-[\w-]+)>[^]*?<\/\1>/g;

const wordsOf = ({ role, content }) =>
  role === 'user' ? textOf(content).replace(ADDED_BLOCKS, '').trim() : '';

export const thinkBlock = (thought) => `<think>\n${thought}\n</think>\n`;

/** After a call, the thought recalls the request, or the model would answer as soon as it has any result. */
function sentenceOpenings(messages) {
  const start = messages.findLastIndex(wordsOf);
  const called = messages
    .slice(start + 1)
    .flatMap((message) => message.tool_calls ?? [])
    .map((call) => call.function.name);
  if (start < 0 || called.length === 0) return ['Okay, the user', ' I should'];
  const request = wordsOf(messages[start]).slice(0, MAX_QUOTED_CHARACTERS).toWellFormed();
  return [
    `Okay, the user asked: "${request}" I called ${called.join(', then ')}. The result says`,
    ' Now I should',
  ];
}

/**
 * Gives the reasoning before one reply, and the tool to call if the model has settled on one.
 *
 * @param {(text: string, maxTokens: number, isEnough?: (added: string) => boolean) => Promise<string>} complete
 *   Gives what the model writes next, when its reply begins with `text`.
 * @returns {Promise<{ thought: string, tool?: string }>}
 */
export async function guidedThought({ messages, tools = [] }, complete) {
  if (tools.length === 0) return { thought: '' };
  const names = new Set(tools.map((tool) => tool.function.name));
  // A name counts once something follows it, since it may be the start of a longer one.
  const toolIn = (text) => text.match(/[\w-]+(?=[^\w-])/g)?.find((word) => names.has(word));
  const goOn = (thought, ...limits) => complete(`<think>\n${thought}`, ...limits);

  let thought = '';
  let sentence;
  for (const opening of sentenceOpenings(messages)) {
    sentence = await goOn(thought + opening, MAX_SENTENCE_TOKENS, (text) => SENTENCE_END.test(text));
    thought += opening + sentence.trimEnd();
  }
  if ((await complete(thinkBlock(thought), 1)) !== '<tool_call>') return { thought };
  if (toolIn(sentence)) return { thought, tool: toolIn(sentence) };

  // Unless it names the tool here, the model copies its last call, whatever it has just resolved to do.
  const naming = `${thought} The tool for that is`;
  const tool = toolIn(await goOn(naming, MAX_NAME_TOKENS, toolIn));
  return { thought: tool ? `${naming} ${tool}.` : thought, tool };
}
