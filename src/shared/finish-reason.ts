export type FailedFinish = 'malformed-call' | 'length' | 'filtered' | 'server';

/** Gemini's `function_call_filter: MALFORMED_FUNCTION_CALL` is no content filter, so the order matters. */
const FAILED_FINISHES: [FailedFinish, RegExp][] = [
  ['malformed-call', /malformed/i],
  ['length', /length|max_tokens|exceed/i],
  ['filtered', /filter|safety|recitation|prohibit|block/i],
  ['server', /error|insufficient|abort|cancel/i],
];

/** The failure that a finish reason stands for. Providers have many words for success, so any other is one. */
export const classifyFinish = (reason: string): FailedFinish | undefined =>
  FAILED_FINISHES.find(([, wording]) => wording.test(reason))?.[0];
