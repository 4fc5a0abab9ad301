import { LlamaText, resolveChatWrapper } from 'node-llama-cpp';
import { toFunctions, toHistory } from '../history.js';

/** Any model's prompt and call syntax, as node-llama-cpp reads them from its chat template. */
export function wrapperFormat(model) {
  const wrapper = resolveChatWrapper(model);
  const { call, result, parallelism } = wrapper.settings.functions;
  const text = (marker = '') => model.detokenize(LlamaText(marker).tokenize(model.tokenizer), true);
  return {
    prompt: ({ messages, tools = [] }) =>
      wrapper
        .generateContextState({ chatHistory: toHistory(messages), availableFunctions: toFunctions(tools) })
        .contextText.tokenize(model.tokenizer),
    markers: {
      section: text(parallelism?.call.sectionPrefix),
      prefix: text(call.prefix),
      paramsPrefix: text(call.paramsPrefix),
      suffix: text(call.suffix),
      resultPrefix: text(result.prefix),
    },
  };
}
