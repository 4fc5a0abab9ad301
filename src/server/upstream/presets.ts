export type Api = 'chat' | 'responses';
export type OpaqueField = 'reasoning' | 'reasoning_content' | 'reasoning_details' | 'extra_content';

/** How one provider departs from plain Chat Completions. */
export interface Rules {
  baseURL?: string;
  /** Recognises the provider by the host of a base URL. */
  host?: RegExp;
  /** Recognises the provider by its key, so that the key is never sent to OpenAI by default. */
  key?: RegExp;
  api: Api;
  outputCap: 'max_tokens' | 'max_completion_tokens';
  /** Whether to ask for token counts with `stream_options`. */
  askUsage: boolean;
  /** The opaque fields that it takes back. It may refuse the others. */
  echo: readonly OpaqueField[];
  /** The only call ids that it takes. Others are replaced. */
  callId?: RegExp;
  /** It refuses a user message straight after a tool result. */
  assistantAfterTool?: boolean;
  /** Stands in for a thought signature that a call lacks. */
  signature?: string;
}

const compatible: Rules = {
  api: 'chat',
  outputCap: 'max_tokens',
  askUsage: true,
  echo: ['reasoning', 'reasoning_content', 'reasoning_details', 'extra_content'],
};
const openai: Rules = {
  api: 'responses',
  outputCap: 'max_completion_tokens',
  askUsage: true,
  echo: [],
  callId: /^.{1,40}$/,
};

const presets = {
  openai: { ...openai, baseURL: 'https://api.openai.com/v1', host: /(^|\.)api\.openai\.com$/ },
  azure: { ...openai, host: /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us)$/ },
  anthropic: {
    ...compatible,
    baseURL: 'https://api.anthropic.com/v1',
    host: /^api\.anthropic\.com$/,
    key: /^sk-ant-/,
    echo: [],
    callId: /^[\w-]+$/,
  },
  gemini: {
    ...compatible,
    baseURL: 'https://generativelanguage.googleapis.com/v1beta/openai',
    host: /^generativelanguage\.googleapis\.com$/,
    key: /^AIza/,
    echo: ['extra_content'],
    signature: 'skip_thought_signature_validator',
  },
  openrouter: {
    ...compatible,
    baseURL: 'https://openrouter.ai/api/v1',
    host: /(^|\.)openrouter\.ai$/,
    key: /^sk-or-/,
    askUsage: false,
    echo: ['reasoning', 'reasoning_details'],
  },
  groq: {
    ...compatible,
    baseURL: 'https://api.groq.com/openai/v1',
    host: /^api\.groq\.com$/,
    key: /^gsk_/,
    outputCap: 'max_completion_tokens',
    askUsage: false,
    echo: [],
  },
  mistral: {
    ...compatible,
    baseURL: 'https://api.mistral.ai/v1',
    host: /\.mistral\.ai$/,
    askUsage: false,
    echo: [],
    callId: /^[A-Za-z0-9]{9}$/,
    assistantAfterTool: true,
  },
  ollama: {
    ...compatible,
    baseURL: 'http://127.0.0.1:11434/v1',
    host: /^ollama\.com$|:11434$/,
    echo: ['reasoning'],
  },
  compatible,
} satisfies Record<string, Rules>;

export type ProviderName = keyof typeof presets;
export const PRESETS: Record<ProviderName, Rules> = presets;
export const PROVIDER_NAMES = Object.keys(PRESETS) as ProviderName[];

export function recogniseProvider(baseURL: string | undefined, apiKey = ''): ProviderName {
  if (!baseURL) return PROVIDER_NAMES.find((name) => PRESETS[name].key?.test(apiKey)) ?? 'openai';
  const { host } = new URL(baseURL);
  return PROVIDER_NAMES.find((name) => PRESETS[name].host?.test(host)) ?? 'compatible';
}
