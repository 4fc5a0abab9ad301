import { expect, test } from 'vitest';
import { ask, providerFor } from '../../../test/support/provider.js';

const wrapped = (message: string, more = {}) => ({ error: { message, ...more } });

async function failureFor(status: number, body: object | string) {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  return (await ask(providerFor(async () => new Response(text, { status }), { maxRetries: 0 }))).error;
}

test.each([
  [401, wrapped('Bad key'), 'auth', 'Bad key'],
  [403, { error: 'Sign in first' }, 'auth', 'Sign in first'],
  [402, wrapped('Insufficient Balance'), 'quota', 'Insufficient Balance'],
  [429, wrapped('Check your plan', { code: 'insufficient_quota' }), 'quota', 'Check your plan'],
  [429, wrapped('Reduce the length or wait'), 'rate-limit', 'Reduce the length or wait'],
  [400, [wrapped('Unknown name "x"', { code: 400 })], 'rejected', 'Unknown name "x"'],
  [400, { object: 'error', message: 'Bad role' }, 'rejected', 'Bad role'],
  [422, { message: { detail: [{ msg: 'Extra' }] } }, 'rejected', '{"detail":[{"msg":"Extra"}]}'],
  [422, { detail: 'No such field' }, 'rejected', 'No such field'],
  [400, wrapped('Provider returned error', { metadata: { raw: 'Bad schema' } }), 'rejected', 'Bad schema'],
  [400, wrapped('Call failed', { code: 'tool_use_failed' }), 'server', 'Call failed'],
  [400, wrapped('Blocked', { code: 'content_filter' }), 'filtered', 'Blocked'],
  [
    400,
    wrapped('ContextWindowExceededError: string too long'),
    'rejected',
    'ContextWindowExceededError: string too long',
  ],
  [424, wrapped('Bad key', { code: 'upstream_refused' }), 'setup', 'Bad key'],
  [200, wrapped('Slow down', { code: 'rate_limit_exceeded', status: 429 }), 'rate-limit', 'Slow down'],
  [403, wrapped('It requires moderation'), 'filtered', 'It requires moderation'],
  [200, { choices: [wrapped('Broke', { code: 502 })] }, 'server', 'Broke'],
  [408, '', 'timeout', 'HTTP 408'],
  [413, '<html>Too large</html>', 'overflow', 'HTTP 413'],
  [502, '<html>Bad gateway</html>', 'server', 'HTTP 502'],
  [503, 'Down for a minute\n', 'server', 'Down for a minute'],
  [529, wrapped('Overloaded'), 'server', 'Overloaded'],
])('%i %j is %s', async (status, body, kind, message) => {
  expect(await failureFor(status, body)).toMatchObject({ name: 'ProviderError', kind, message });
});

test.each([
  'Your input exceeds the context window of this model',
  'context_length_exceeded',
  'prompt is too long: 9 tokens > 8 maximum',
  'The input token count (9) exceeds the maximum',
  'Prompt has 9 tokens, too large for model',
  'Please reduce the length of the messages',
  "This endpoint's maximum context length is 8 tokens",
  'litellm.ContextWindowExceededError',
  'the request exceeds the available context size',
  'tokens to keep is greater than the context length',
])('"%s" is an overflow, whatever the status', async (message) => {
  for (const status of [200, 400, 500])
    expect((await failureFor(status, wrapped(message))).kind).toBe('overflow');
});

test.each([
  [404, '<html>Not found</html>', 'HTTP 404'],
  [404, wrapped('model "x" not found'), 'model "x" not found'],
  [405, '', 'HTTP 405'],
  [200, '<!doctype html>', 'web page'],
])('%i %j says where the request went and what to set', async (status, body, cause) => {
  const { kind, message } = await failureFor(status, body);
  expect(kind).toBe('setup');
  for (const part of ['https://shop.test/api/chat/completions', cause, 'Set endpoint'])
    expect(message).toContain(part);
});
