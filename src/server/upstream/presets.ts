export const APIS = ['chat', 'responses', 'messages'] as const;
export type Api = (typeof APIS)[number];
export type OpaqueField = 'reasoning' | 'reasoning_content' | 'reasoning_details' | 'extra_content';

/** How one provider departs from plain Chat Completions. */
export interface Rules {
  baseURL?: string;
  /** Recognises the provider by the host of a base URL. */
  host?: RegExp;
  /** Recognises the provider's keys. It must match no other provider's, because a match decides where a key goes. */
  key?: RegExp;
  api: Api;
  outputCapField: 'max_tokens' | 'max_completion_tokens';
  /** Whether to ask for token counts with `stream_options`. */
  askUsage: boolean;
  /** The reasoning and signature fields that it takes back. It may refuse the others. */
  echo: readonly OpaqueField[];
  /** It refuses an assistant message without `reasoning_content`, and takes an empty one. */
  needsReasoning?: boolean;
  /** It silently drops the oldest messages, other than system ones, when its context is full. */
  dropsOldMessages?: boolean;
  /** It refuses a user message straight after a tool result. */
  assistantAfterTool?: boolean;
  /** The models whose prompts it caches only when it is asked to. */
  cachesOnRequest?: RegExp;
  /** Stands in for a thought signature that a call lacks. */
  signature?: string;
}

/** The rules under which one request is sent. */
export interface RequestRules extends Rules {
  maxOutputTokens: number;
  /** The model has no adaptive thinking. */
  refusesThinking?: boolean;
}

const compatible: Rules = {
  api: 'chat',
  outputCapField: 'max_tokens',
  askUsage: true,
  echo: ['reasoning', 'reasoning_content', 'reasoning_details', 'extra_content'],
};
const openai: Rules = {
  api: 'responses',
  outputCapField: 'max_completion_tokens',
  askUsage: true,
  echo: [],
};

const presets = {
  openai: {
    ...openai,
    baseURL: 'https://api.openai.com/v1',
    host: /(^|\.)api\.openai\.com$/,
    // DeepSeek and others also start their keys with `sk-`. An older OpenAI key holds "OpenAI" in Base64.
    key: /^sk-((proj|svcacct|admin)-|[\w-]+T3BlbkFJ)/,
  },
  azure: { ...openai, host: /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us)$/ },
  anthropic: {
    ...compatible,
    baseURL: 'https://api.anthropic.com/v1',
    host: /^api\.anthropic\.com$/,
    key: /^sk-ant-/,
    api: 'messages',
    echo: [],
  },
  gemini: {
    ...compatible,
    baseURL: 'https://generativelanguage.googleapis.com/v1beta/openai',
    host: /^generativelanguage\.googleapis\.com$/,
    key: /^(AQ\.|AIza)/,
    echo: ['extra_content'],
    signature: 'skip_thought_signature_validator',
  },
  openrouter: {
    ...compatible,
    baseURL: 'https://openrouter.ai/api/v1',
    host: /(^|\.)openrouter\.ai$/,
    key: /^sk-or-/,
    cachesOnRequest: /anthropic\//,
    askUsage: false,
    echo: ['reasoning', 'reasoning_details'],
  },
  groq: {
    ...compatible,
    baseURL: 'https://api.groq.com/openai/v1',
    host: /^api\.groq\.com$/,
    key: /^gsk_/,
    outputCapField: 'max_completion_tokens',
    askUsage: false,
    echo: [],
  },
  mistral: {
    ...compatible,
    baseURL: 'https://api.mistral.ai/v1',
    host: /\.mistral\.ai$/,
    askUsage: false,
    echo: [],
    assistantAfterTool: true,
  },
  deepseek: {
    ...compatible,
    baseURL: 'https://api.deepseek.com/v1',
    host: /^api\.deepseek\.com$/,
    echo: ['reasoning_content'],
    needsReasoning: true,
  },
  ollama: {
    ...compatible,
    baseURL: 'http://127.0.0.1:11434/v1',
    host: /^ollama\.com$|:11434$/,
    echo: ['reasoning'],
    dropsOldMessages: true,
  },
  compatible,
} satisfies Record<string, Rules>;

export type ProviderName = keyof typeof presets;
export const PRESETS: Record<ProviderName, Rules> = presets;
export const PROVIDER_NAMES = Object.keys(PRESETS) as ProviderName[];

export const providerOfKey = (apiKey: string): ProviderName | undefined =>
  PROVIDER_NAMES.find((name) => PRESETS[name].key?.test(apiKey));

/** Gives nothing for an unknown key without a URL: to guess would send the key to a stranger. */
export function recogniseProvider(baseURL?: URL, apiKey?: string): ProviderName | undefined {
  if (baseURL) return PROVIDER_NAMES.find((name) => PRESETS[name].host?.test(baseURL.host)) ?? 'compatible';
  return apiKey ? providerOfKey(apiKey) : 'openai';
}
