import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { getLlama, LlamaLogLevel } from 'node-llama-cpp';
import { usesMetal } from './install.js';
import { smolLm3Format } from './formats/smollm3.js';
import { wrapperFormat } from './formats/wrapper.js';
import { promptReader } from './prompt-reader.js';
import { ReplyReader } from './reply-reader.js';
import { replyWriter, roomAfter } from './reply-writer.js';
import { setting } from './setting.js';

const MAX_CONTEXT_TOKENS = 16_384;
/** Whatever a request allows. A small model can ramble, and a CPU writes a few tokens a second. */
const MAX_REPLY_TOKENS = 1024;

export async function loadEngine(modelPath, { signal, report }) {
  const llama = await getLlama({ gpu: usesMetal && 'metal', build: 'never', logLevel: LlamaLogLevel.error });
  try {
    const model = await llama.loadModel({
      modelPath,
      loadSignal: signal,
      onLoadProgress: (done) => report({ phase: 'loading', done, total: 1 }),
    });
    const context = await model.createContext({
      contextSize: { max: MAX_CONTEXT_TOKENS },
      // The library takes at least four, and more threads than cores make it many times slower.
      threads: Number(setting('LOCAL_MODEL_THREADS')) || Math.min(llama.cpuMathCores, availableParallelism()),
    });
    const sequence = context.getSequence();
    const format = model.architecture === 'smollm3' ? smolLm3Format(model) : wrapperFormat(model);
    const readPrompt = await promptReader(modelPath, sequence, report);
    return {
      name: basename(modelPath, '.gguf'),
      prepare: (request) => prepare({ sequence, format, readPrompt }, request),
      close: () => llama.dispose(),
    };
  } catch (cause) {
    await llama.dispose();
    throw new Error(`Could not load ${modelPath}: ${cause.message}`, { cause });
  }
}

/**
 * Checks a request, and gives the function that answers it. Only one such function may run at a time.
 *
 * The format writes the prompt and names the call syntax, but `LlamaChat` does not generate: its grammar
 * demands every optional argument, and forbids tokens such as `}}`, which turns 100 into 100.00000000000001.
 */
function prepare({ sequence, format, readPrompt }, request) {
  const prompt = format.prompt(request);
  // Throws now, so that a prompt that is too long is refused before the reply's stream opens.
  roomAfter(prompt, sequence);
  const maxTokens = Math.min(
    request.max_completion_tokens ?? request.max_tokens ?? Infinity,
    MAX_REPLY_TOKENS,
  );
  const temperature = request.temperature ?? 0;

  return async (signal, onText) => {
    const cachedTokens = await readPrompt(prompt.slice(0, -1), sharedLength(format, request, prompt), signal);
    const writer = replyWriter({ sequence, readPrompt }, prompt, { temperature, signal });
    const { hidden = '', start = '' } = (await format.beginReply?.(request, writer.complete)) ?? {};
    const reader = new ReplyReader(format.markers);
    onText(reader.push(start));
    const cutOff = await writer.write(hidden + start, maxTokens, (text) => {
      onText(reader.push(text));
      return reader.overran || (format.oneCall && reader.hasWholeCall);
    });
    const { text, calls } = reader.end();
    onText(text);
    return {
      calls: calls.map(format.mendCall ?? ((call) => call)),
      cutOff,
      promptTokens: prompt.length,
      cachedTokens,
      replyTokens: writer.tokenCount,
    };
  };
}

/** How many tokens of `prompt` every conversation with these instructions and tools begins with. */
function sharedLength(format, { messages, tools }, prompt) {
  const instructions = messages.filter(({ role }) => role === 'system');
  const empty = format.prompt({ messages: [...instructions, { role: 'user', content: '' }], tools });
  return Math.max(
    0,
    prompt.findIndex((token, index) => token !== empty[index]),
  );
}
