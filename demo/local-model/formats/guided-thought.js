// Without reasoning, SmolLM3 picks the wrong tool or stops halfway. Left to reason, it takes minutes on a CPU.
// So we begin each sentence of a short thought, and the model finishes it.
import { textOf } from '../history.js';

const MAX_QUOTED_CHARACTERS = 300;
const MAX_SENTENCE_TOKENS = 40;
const MAX_NAME_TOKENS = 12;
/** A full stop after a digit may be a decimal point, so it ends a sentence only once a space follows. */
const SENTENCE_END = /(?<=\d\.)\s|(?<=[.?!]["']?)(?<!\d\.)\s*$|\n/;
/** After "I should". With nothing looked up yet, the model would go on to invent what it finds. */
const LOOKS_UP = /^ (?:check|look|find|consult)\b/;
/** What the widget and the relay put around a visitor's words. */
const ADDED_BLOCKS = /<(context|page_notes|untrusted-[\w-]+)>[^]*?<\/\1>/g;

const wordsOf = ({ role, content }) =>
  role === 'user' ? textOf(content).replace(ADDED_BLOCKS, '').trim() : '';

export const thinkBlock = (thought) => `<think>\n${thought}\n</think>\n`;

/** The visitor's last words, and the names of the tools that were called since. */
function currentTurn(messages) {
  const start = messages.findLastIndex(wordsOf);
  const calls = messages.slice(start + 1).flatMap((message) => message.tool_calls ?? []);
  return {
    request: start < 0 ? '' : wordsOf(messages[start]),
    called: calls.map((call) => call.function.name),
  };
}

/** After a call, the thought recalls the request, or the model would answer as soon as it has any result. */
function sentenceOpenings({ request, called }) {
  if (!request || called.length === 0) return ['Okay, the user', ' I should'];
  const quoted = request.slice(0, MAX_QUOTED_CHARACTERS).toWellFormed();
  return [
    `Okay, the user asked: "${quoted}" I called ${called.join(', then ')}. The result says`,
    ' Now I should',
  ];
}

/** Whether what follows "I should" begins with the verb of a tool, as "add a mug" does for `add_to_cart`. */
function beginsWithVerbOf(names, sentence) {
  const [verb] = sentence.trim().split(' ');
  return names.some((name) => name.split(/[_-]/)[0] === verb);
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

  const turn = currentTurn(messages);
  let thought = '';
  let sentence;
  for (const opening of sentenceOpenings(turn)) {
    const written = await goOn(thought + opening, MAX_SENTENCE_TOKENS, (text) => SENTENCE_END.test(text));
    [sentence] = written.split(SENTENCE_END);
    thought += opening + sentence.trimEnd();
  }
  // Having resolved to act, the model may only talk about it. A tool that has had its try is never urged on it.
  const untried = [...names].filter((name) => !turn.called.includes(name));
  const named = toolIn(`${sentence}\n`);
  const willCall =
    untried.includes(named) ||
    (turn.called.length === 0 && LOOKS_UP.test(sentence)) ||
    beginsWithVerbOf(untried, sentence) ||
    (await complete(thinkBlock(thought), 1)) === '<tool_call>';
  if (!willCall) return { thought };
  if (named) return { thought, tool: named };

  // Unless it names the tool here, the model copies its last call, whatever it has just resolved to do.
  // If it makes a name up, it is shown the real ones.
  for (const opening of ['The tool for that is', `Of ${[...names].join(', ')}, the tool for that is`]) {
    const naming = `${thought} ${opening}`;
    const tool = toolIn(await goOn(naming, MAX_NAME_TOKENS, toolIn));
    if (tool) return { thought: `${naming} ${tool}.`, tool };
  }
  return { thought };
}
