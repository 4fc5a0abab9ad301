import { delta, DONE, end, say, sse } from '../support/provider.js';

const hello = (name: string, body: string, more = {}) => ({ name, body, text: 'Hello.', ...more });
const HELLO = sse(say('Hel'), say('lo.'));

/** Model-written streams, each after a reported quirk. */
export const TEXT_CASES = [
  { name: 'characters of several bytes', body: sse(say('สวัสดี 👋'), end()), text: 'สวัสดี 👋' },
  hello(
    'empty choices first, and no delta last',
    sse({ model: '', choices: [] }, HELLO, delta({}, 'stop'), { choices: [{ finish_reason: null }] }, DONE),
  ),
  hello('no [DONE]', sse(HELLO, delta({}, 'stop'))),
  hello('no finish reason', sse(HELLO, DONE)),
  hello('no blank line after the last event', sse(HELLO, delta({}, 'stop')).trim()),
  hello('stop on every chunk', sse(say('Hel', 'stop'), say('lo.', 'stop'), DONE)),
  hello('an empty finish reason in mid-stream', sse(say('Hel', ''), say('lo.', ''), end())),
  hello('carriage returns', sse(HELLO, end()).replaceAll('\n', '\r\n')),
  hello(
    'a byte order mark, and no space after the colon',
    '\ufeff' + sse(HELLO, end()).replaceAll('data: ', 'data:'),
  ),
  hello('keep-alives', sse(': wait\n\n', 'data:\n\n', 'event: ping\ndata: ping\n\n', HELLO, end())),
  hello('events after [DONE]', sse(HELLO, DONE, say(' Again.'))),
  hello('events labelled as JSON', sse(HELLO, end()), { type: 'application/json' }),
  hello(
    'JSON labelled as events, after blank lines',
    `\n\n${JSON.stringify({ choices: [{ message: { content: 'Hello.' } }] }, null, 2)}`,
  ),
  hello(
    'null fields',
    sse(
      delta({ content: null, tool_calls: null, reasoning: null, refusal: null }),
      HELLO,
      { choices: null, usage: null, error: null },
      end(),
    ),
  ),
  hello(
    'content as parts',
    sse(
      say([{ type: 'thinking', thinking: [{ type: 'text', text: 'Greet.' }] }]),
      say([{ type: 'text', text: 'Hello.' }]),
      end(),
    ),
    { reasoning: 'Greet.' },
  ),
  hello(
    'think tags split across chunks',
    sse(say('\n<thi'), say('nk>Is 1 <'), say(' 2?</th'), say('ink>\n'), say('\nHello.'), end()),
    {
      reasoning: 'Is 1 < 2?',
      echo: { content: 'Hello.' },
    },
  ),
  hello('a closing think tag alone', sse(say('Greet'), say('.</thi'), say('nk>\n'), HELLO, end()), {
    reasoning: 'Greet.',
    echo: { content: 'Hello.' },
  }),
  {
    name: 'a closing think tag and no answer',
    body: sse(say('Hm'), say('</think>'), end()),
    reasoning: 'Hm',
    error: 'empty',
  },
  {
    name: 'a think tag inside the answer',
    body: sse(say('Use '), say('<think>'), end()),
    text: 'Use <think>',
  },
  { name: 'an answer that starts like a think tag', body: sse(say('<th'), end()), text: '<th' },
  ...['reasoning', 'reasoning_content'].map((field) =>
    hello(field, sse(delta({ [field]: 'Gre' }), delta({ [field]: 'et.' }), HELLO, end()), {
      reasoning: 'Greet.',
      echo: { [field]: 'Greet.' },
    }),
  ),
  hello(
    'reasoning under both names',
    sse(delta({ reasoning: 'Greet.', reasoning_content: 'Greet.' }), HELLO, end()),
    {
      reasoning: 'Greet.',
    },
  ),
  { name: 'a refusal', body: sse(delta({ refusal: 'I cannot.' }), end()), text: 'I cannot.' },

  hello('a clean end with neither marker', HELLO, { error: 'cut-off' }),
  ...Object.entries({
    length: 'cut-off',
    model_length: 'cut-off',
    content_filter: 'filtered',
    error: 'server',
    insufficient_system_resource: 'server',
  }).map(([reason, error]) => hello(`the finish reason ${reason}`, sse(HELLO, end(reason)), { error })),
  hello(
    'an error after text',
    sse(HELLO, { ...say('', 'error'), error: { code: 502, message: 'Upstream went away' } }),
    { error: 'server' },
  ),
  hello(
    'an error event without an error member',
    sse(HELLO, 'event: error\ndata: {"message":"Overloaded"}\n\n', DONE),
    { error: 'server' },
  ),
  {
    name: 'an overflow as an event',
    body: sse({ error: { type: 'exceed_context_size_error' } }),
    error: 'overflow',
  },
  {
    name: 'a rate limit as a JSON 200',
    body: '{"error":{"code":429,"message":"Slow down"}}',
    error: 'rate-limit',
  },
  { name: 'a tidy stream with nothing in it', body: end(), error: 'empty' },
  { name: 'reasoning and no answer', body: sse(say('<think>Hm'), end()), reasoning: 'Hm', error: 'empty' },
  { name: 'no body', body: '', error: 'empty' },
  { name: 'only comments', body: ': wait\n\n', error: 'cut-off' },
  { name: 'a web page', type: 'text/html', body: '<!doctype html>\n<title>Shop</title>\n', error: 'setup' },
  { name: 'JSON from another API', type: 'application/json', body: '{"status":"ok"}', error: 'setup' },
];
