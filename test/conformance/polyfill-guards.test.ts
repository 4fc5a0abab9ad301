import { describe, expect, test } from 'vitest';
import { ENGINES } from '../support/engines.js';
import { A, B, C, page, POLYFILL, sites, useDocuments } from './harness.js';

const allow = 'tools';

/** A frame with no polyfill, which speaks the protocol by hand to its top window and so skips its own checks. */
const speaker = page(`<script>
  const say = (message, from = 'speaker') => top.postMessage(JSON.stringify({ 'webmcp-chat': 1, from, ...message }), '*');
  const heard = (type) => overheard.map((data) => JSON.parse(data)).filter((message) => message.type === type);
  async function ask(question) {
    const id = String(Math.random());
    say({ ...question, id });
    await until(() => heard('reply').some((reply) => reply.id === id));
    return heard('reply').find((reply) => reply.id === id).value;
  }
  const join = () => (say({ type: 'hello' }), until(() => heard('welcome').length));
</script>`);
for (const site of sites) site.pages['/speaker'] = speaker;
sites[1].pages['/not-native'] = page(`<script>delete Document.prototype.modelContext</script>${POLYFILL}`);
sites[0].pages['/not-native'] = sites[1].pages['/not-native'];

describe.each(ENGINES.filter(({ native }) => !native))('$name', (engine) => {
  const open = useDocuments(engine);

  async function addSpeaker(top, origin, attributes) {
    const frame = await top.addFrame(`${origin}/speaker`, attributes);
    await frame.run(() => join());
    return frame;
  }

  test.each([
    ['is not in exposedTo', C, { allow }],
    ['has no allow attribute, though a frame of its origin has', B, {}],
  ])('a frame that %s learns nothing of a tool and cannot run it', async (_, origin, attributes) => {
    const top = await open();
    const insider = await addSpeaker(top, B, { allow });
    const outsider = await addSpeaker(top, origin, attributes);
    await top.run((B) => registerEndless({ exposedTo: [B] }), B);
    expect(await insider.run(() => ask({ type: 'list' }))).toMatchObject([{ name: 'endless' }]);

    const answers = await outsider.run(async () => [
      await ask({ type: 'list' }),
      await ask({ type: 'call', name: 'endless', input: '{}' }),
      await ask({ type: 'call', name: 'missing', input: '{}' }),
      heard('changed'),
    ]);
    expect(answers).toEqual([[], { error: 'Tool not found' }, { error: 'Tool not found' }, []]);
    expect(await outsider.run(() => overheard.join())).not.toContain('endless');
    expect(await top.log()).toEqual([]);
  });

  test('a frame is not asked for tools without allow="tools" or outside fromOrigins', async () => {
    const top = await open();
    const frames = [await addSpeaker(top, B, {}), await addSpeaker(top, C, { allow })];
    expect(await top.names(B)).toEqual([]);
    for (const frame of frames) {
      expect(await frame.run(async () => (await ask({ type: 'ping' }), heard('list')))).toEqual([]);
    }
  });

  test('a reply counts only from the window that was asked, and cannot claim another origin', async () => {
    const top = await open();
    const [asked, twin] = [await addSpeaker(top, B, { allow }), await addSpeaker(top, B, {})];
    // Without a deadline, the answers can take as long as the driver needs.
    await top.run((B) => {
      window.setInterval = () => 0;
      window.listing = document.modelContext.getTools({ fromOrigins: [B] });
    }, B);
    const id = await asked.run(() => until(() => heard('list').length).then(() => heard('list')[0].id));
    const answer = (id, name, origin) => {
      say({ type: 'reply', id, value: [{ name, description: 'd', origin }, null, { name: 5 }] });
      return ask({ type: 'ping' });
    };
    await twin.run(answer, id, 'forged', A);
    await asked.run(answer, id, 'real', A);
    expect(await top.run(async () => (await listing).map(({ name, origin }) => [name, origin]))).toEqual([
      ['real', B],
    ]);
  });

  test('malformed messages break nothing, and a call is cancelled only by its caller', async () => {
    const top = await open();
    const [caller, other] = [await addSpeaker(top, B, { allow }), await addSpeaker(top, B, { allow })];
    await top.run((B) => {
      window.onerror = window.onunhandledrejection = () => log.push('uncaught');
      return registerEndless({ exposedTo: [B] });
    }, B);
    await caller.run(() => say({ type: 'call', id: '1', name: 'endless', input: '{}' }));
    await expect.poll(top.log).toEqual(['started']);
    const answers = await other.run(async () => {
      top.postMessage('{"webmcp-chat"', '*');
      for (const type of ['cancel', 'reply', 'vouch', 'nonsense', undefined])
        say({ type, id: '1', origin: {} });
      return Promise.all(['5', '{', undefined].map((input) => ask({ type: 'call', name: 'endless', input })));
    });
    expect(answers).toEqual(Array(3).fill({ error: expect.any(String) }));
    expect(await top.log()).toEqual(['started']);
  });

  test('a hung frame is asked once, loses its tools and its call, and comes back when it speaks', async () => {
    const top = await open();
    const child = await top.addFrame(B, { allow });
    await child.run((A) => registerEndless({ exposedTo: [A] }), A);
    await top.run(async (B) => void (window.handle = await tool('endless', [B])), B);
    await child.run(() => ((window.deaf = true), (overheard.length = 0)));

    expect([await top.names(B), await top.names(B), await top.names(B)]).toEqual([[], [], []]);
    // The one question, and a ping after its deadline.
    await expect.poll(() => child.run(() => overheard.length)).toBe(2);
    const call = await top.run(() => {
      const real = window.setInterval;
      window.setInterval = (tick) => real(tick, 1);
      return outcome(execute(handle)).finally(() => (window.setInterval = real));
    });
    expect(call).toBe('rejects UnknownError');

    await top.run(() => logEvents('toolchange'));
    await child.run(() => (window.deaf = false));
    await child.register('more', [A]);
    await expect.poll(top.log).toContain('toolchange');
    expect(await top.names(B)).toEqual(['endless', 'more']);
  });

  test('a slow call goes on for as long as its frame lives', async () => {
    const top = await open();
    const child = await top.addFrame(B, { allow });
    await child.run((A) => {
      const pings = () => overheard.filter((data) => data.includes('"ping"')).length;
      // A ping comes after 8 ticks of silence, and a hung frame is given up after 120.
      return register(
        { name: 'slow', execute: () => until(() => pings() > 16).then(() => 'done') },
        { exposedTo: [A] },
      );
    }, A);
    const result = await top.run(async (B) => {
      const slow = await tool('slow', [B]);
      const real = window.setInterval;
      window.setInterval = (tick) => real(tick, 15);
      return execute(slow);
    }, B);
    expect(result).toBe('done');
  });

  test('a frame without the polyfill gets one greeting, however often tools are listed', async () => {
    const top = await open(`${A}/bare`);
    const ad = await top.addFrame(`${B}/bare`, { allow });
    await top.run(() => loadPolyfill());
    await top.register('own', [B]);
    for (let i = 0; i < 3; i++) expect(await top.names(B)).toEqual(['own']);
    await expect.poll(() => ad.run(() => overheard.map((data) => JSON.parse(data).type))).toEqual(['hello']);
  });

  test('a frame keeps its tools to itself until the embedding page has the polyfill', async () => {
    const top = await open(`${A}/bare`);
    const [cart, assistant] = [
      await top.addFrame(B, { allow }),
      await top.addFrame(C, { allow, shadow: true }),
    ];
    await cart.register('cart', [A, C]);
    expect([await cart.call('cart'), await assistant.names(B)]).toEqual(['cart', []]);

    await top.run(() => loadPolyfill());
    expect([await top.call('cart', B), await assistant.call('cart', B)]).toEqual(['cart', 'cart']);
  });
});

describe.each(ENGINES.filter(({ native }) => native))('$name', (engine) => {
  const open = useDocuments(engine);

  test.each([
    ['same-origin', A],
    ['cross-origin', B],
  ])('a native page and a polyfilled %s frame each see their own tools only', async (_, origin) => {
    const top = await open();
    const child = await top.addFrame(`${origin}/not-native`, { allow });
    await top.register('native', [origin]);
    await child.register('polyfilled', [A]);
    expect([await top.names(origin), await child.names(A)]).toEqual([['native'], ['polyfilled']]);
  });
});
