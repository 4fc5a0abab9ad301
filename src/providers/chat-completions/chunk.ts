import type { Json, JsonObject } from '../../agent/conversation.js';

/** A Chat Completions chunk as providers really send it, which is looser than the `openai` types allow. */
export interface Chunk {
  object?: string;
  model?: string;
  choices?:
    | {
        delta?: Delta;
        message?: Delta;
        finish_reason?: string | null;
        native_finish_reason?: string | null;
        error?: Json;
      }[]
    | null;
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null;
  error?: Json;
  citations?: Json;
  search_results?: Json;
  x_groq?: { error?: Json };
}

export interface Delta {
  content?: Content;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: JsonObject[] | null;
  extra_content?: Json;
  annotations?: Json;
  tool_calls?: CallDelta[] | null;
}

export type Content = string | { text?: string; thinking?: Content }[] | null;

export interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: Json } | null;
  extra_content?: Json;
}
