// The least that a Fetch handler can do, on the same host as the relay's.
import { serve } from '../peers/hono.js';

serve({
  async fetch(request) {
    const url = process.env.OPENAI_BASE_URL + new URL(request.url).pathname;
    const { body } = await fetch(url, { method: 'POST', body: await request.text() });
    return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
  },
});
