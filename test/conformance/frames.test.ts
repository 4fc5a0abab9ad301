import { describe, expect, test } from 'vitest';
import { ENGINES } from '../support/engines.js';
import { A, B, C, notFound, page, POLYFILL, sites, useDocuments } from './harness.js';

const allow = 'tools';

sites[0].pages['/no-script'] = page(`<script>register({ name: 'inline' })</script>`);

const LISTENER = `<script>addEventListener('message', ({ data }) => data.control || log.push(data), true)</script>`;
for (const site of sites) site.pages['/listening'] = page(POLYFILL + LISTENER);

describe.each(ENGINES)('$name', (engine) => {
  const open = useDocuments(engine);

  test('same-origin parent, child and sibling share tools, even under one name', async () => {
    const top = await open();
    const [left, right] = [await top.addFrame(A), await top.addFrame(A, { shadow: true })];
    await top.run(() => logEvents('toolchange'));
    for (const doc of [left, right, top]) {
      await doc.run(() => register({ name: 'where', execute: () => window.name || 'top' }));
    }
    await expect.poll(top.log).toEqual(['toolchange', 'toolchange', 'toolchange']);
    for (const doc of [top, left, right]) {
      const results = await doc.run(async () =>
        Promise.all((await document.modelContext.getTools()).map((tool) => execute(tool))),
      );
      expect(new Set(results)).toEqual(new Set(['top', left.name, right.name]));
    }
  });

  test('a same-origin frame needs no script of its own', async () => {
    const top = await open();
    const child = await top.addFrame(`${A}/no-script`);
    await top.register('outer');
    expect(await top.names()).toEqual(['inline', 'outer']);
    expect([await top.call('inline'), await child.call('outer')]).toEqual(['inline', 'outer']);
  });

  test('another origin sees a tool only if it is exposed and asked for', async () => {
    const top = await open();
    const child = await top.addFrame(B, { allow });
    await top.run(() => logEvents('toolchange'));
    await child.register('private');
    await child.register('elsewhere', [C]);
    await child.register('shared', [`${A}/any/path`]);
    await expect.poll(top.log).toContain('toolchange');
    expect([await top.names(), await top.names(C), await top.names(B)]).toEqual([[], [], ['shared']]);
    expect(await top.call('shared', B)).toBe('shared');
  });

  test('a foreign tool keeps its definition, and gives results and errors as at home', async () => {
    const top = await open();
    const child = await top.addFrame(B, { allow });
    await child.run((A) => {
      const execute = ({ n }) => (n ? { double: n * 2 } : Promise.reject(new Error('secret')));
      const annotations = { consequentialHint: true };
      return register(
        { name: 'double', inputSchema: { type: 'object' }, annotations, execute },
        { exposedTo: [A] },
      );
    }, A);
    const seen = await top.run(async (B) => {
      const double = await tool('double', [B]);
      const { source, window: view = source, ...rest } = double;
      const error = await execute(double, {}).catch(String);
      return { ...rest, inFrame: view === frames[0], result: await execute(double, { n: 2 }), error };
    }, B);
    expect(seen).toMatchObject({
      origin: B,
      inFrame: true,
      inputSchema: { type: 'object' },
      annotations: { consequentialHint: true, readOnlyHint: false },
      result: '{"double":4}',
      error: expect.stringMatching(/^UnknownError: (?!.*secret)/),
    });
  });

  test('a made-up handle does not run a tool that is not exposed', async () => {
    const top = await open();
    const child = await top.addFrame(B, { allow });
    await child.register('shared', [A]);
    await child.run((C) => registerEndless({ exposedTo: [C] }), C);
    const result = await top.run(
      async (B) => outcome(execute({ ...(await tool('shared', [B])), name: 'endless' })),
      B,
    );
    expect([result, await child.log()]).toEqual([notFound(engine), []]);
  });

  test("a frame in a shadow tree uses its parent's tools and those of a later sibling", async () => {
    const top = await open();
    await top.register('host', [B]);
    const assistant = await top.addFrame(B, { allow, shadow: true });
    expect(await assistant.call('host', A)).toBe('host');
    await assistant.run(() => logEvents('toolchange'));
    await (await top.addFrame(C, { allow })).register('cart', [B]);
    await expect.poll(assistant.log).toContain('toolchange');
    expect(await assistant.names(A, C)).toEqual(['cart', 'host']);
    expect(await assistant.call('cart', C)).toBe('cart');
  });

  test('the allow attribute decides whether a frame may use the API', async () => {
    const top = await open();
    const cases = [
      [B, '', false],
      [B, 'camera; tools', true],
      [B, 'tools *', true],
      [B, "tools 'src'", true],
      [B, `tools ${C} ${B}/path`, true],
      [B, `tools ${C}`, false],
      [B, "tools 'self'", false],
      [B, "tools 'none'; tools", false],
      [A, "tools 'none'", false],
    ];
    for (const [origin, allow, allowed] of cases) {
      const child = await top.addFrame(origin, { allow });
      const attempts = () =>
        child.run(async (A) => {
          const registered = await outcome(register({ name: `t${Math.random()}` }, { exposedTo: [A] }));
          return [registered ?? 'allowed', await outcome(names().then(() => 'allowed'))];
        }, A);
      const expected = allowed ? 'allowed' : 'rejects NotAllowedError';
      await expect.poll(attempts, { message: allow }).toEqual([expected, expected]);
      await expect.poll(async () => (await top.names(B)).length > 0, { message: allow }).toBe(allowed);
      await top.remove(child);
    }
  });

  test('a nested frame needs allow="tools" at every level', async () => {
    const top = await open();
    const middle = await top.addFrame(B, { allow });
    await (await middle.addFrame(C, { allow })).register('deep', [A]);
    await (await middle.addFrame(A, { allow })).register('home');
    const refused = [await middle.addFrame(A), await (await top.addFrame(B)).addFrame(C, { allow })];
    for (const frame of refused) {
      await expect.poll(() => frame.run(() => outcome(names()))).toBe('rejects NotAllowedError');
    }
    await expect.poll(() => top.names(C)).toEqual(['deep', 'home']);
    expect([await top.call('deep', C), await top.call('home')]).toEqual(['deep', 'home']);
  });

  test("a frame that has moved to another origin is outside the allow attribute's reach", async () => {
    const top = await open();
    const child = await top.addFrame(B, { allow });
    await top.register('host', [B, C]);
    await top.navigate(child, C);
    await expect.poll(() => child.run((A) => outcome(names([A])), A)).toBe('rejects NotAllowedError');
  });

  describe.each([
    ['same-origin', A],
    ['cross-origin', B],
  ])('with a %s frame', (_, origin) => {
    /** Starts a call that never returns. `caller` keeps it in `call`, and its controller in `controller`. */
    async function startEndless(caller, callerOrigin, owner, ownerOrigin) {
      await owner.run((callerOrigin) => registerEndless({ exposedTo: [callerOrigin] }), callerOrigin);
      await owner.run(() => logEvents('toolcancel'));
      await caller.run(async (ownerOrigin) => {
        window.controller = new AbortController();
        window.handle = await tool('endless', [ownerOrigin]);
        window.call = outcome(execute(handle, {}, { signal: controller.signal }));
      }, ownerOrigin);
      await expect.poll(owner.log).toEqual(['started']);
    }
    const cancelled = ['started', 'aborted AbortError', 'toolcancel endless'];

    async function openPair() {
      const top = await open();
      return [top, await top.addFrame(origin, { allow })];
    }

    test('cancellation crosses over', async () => {
      const [top, child] = await openPair();
      await startEndless(child, origin, top, A);
      expect(await child.run(() => (controller.abort('mine'), call))).toBe('rejects mine');
      await expect.poll(top.log).toEqual(cancelled);
    });

    test('a call that is aborted at once still starts there', async () => {
      const [top, child] = await openPair();
      await child.run((A) => (logEvents('toolcancel'), registerEndless({ exposedTo: [A] })), A);
      expect(await top.run(async (origin) => executeAndAbort(await tool('endless', [origin])), origin)).toBe(
        'rejects mine',
      );
      await expect.poll(child.log).toEqual(cancelled);
    });

    test('a handle is not found once its tool is unregistered, or its frame has a new page', async () => {
      const [top, child] = await openPair();
      await child.run((A) => {
        window.registration = new AbortController();
        return register({ name: 'brief' }, { exposedTo: [A], signal: registration.signal });
      }, A);
      await top.run(async (origin) => void (window.handle = await tool('brief', [origin])), origin);
      const call = () => top.run(() => outcome(execute(handle)));
      await child.run(() => registration.abort());
      expect(await call()).toEqual(notFound(engine));
      await top.navigate(child, `${origin}/?next`);
      expect(await call()).toEqual(notFound(engine));
    });

    test('removing the owner in the tick of the call ends the call', async () => {
      const [top, child] = await openPair();
      await child.run((A) => registerEndless({ exposedTo: [A] }), A);
      const result = await top.run(
        async (origin, name) => {
          const call = execute(await tool('endless', [origin]));
          iframes[name].remove();
          return outcome(call);
        },
        origin,
        child.name,
      );
      expect(result).toBe('rejects UnknownError');
    });

    test.skipIf(engine.native)('the reason for a lost result crosses over', async () => {
      const [top, child] = await openPair();
      await child.run((A) => register({ name: 'big', execute: () => ({ id: 1n }) }, { exposedTo: [A] }), A);
      const error = await top.run(
        async (origin) => execute(await tool('big', [origin])).catch(String),
        origin,
      );
      expect(error).toMatch(/^UnknownError: .*serialize/);
    });

    test("the pages' own message listeners hear only the pages' own messages", async () => {
      const top = await open(`${A}/listening`);
      const child = await top.addFrame(`${origin}/listening`, { allow });
      await top.register('outer', [origin]);
      await child.register('inner', [A]);
      expect([await top.call('inner', origin), await child.call('outer', A)]).toEqual(['inner', 'outer']);
      await child.run(() => top.postMessage('ours', '*'));
      await expect.poll(top.log).toEqual(['ours']);
      expect(await child.log()).toEqual([]);
    });

    test('removing the caller cancels its call', async () => {
      const [top, child] = await openPair();
      await startEndless(child, origin, top, A);
      await top.remove(child);
      await expect.poll(top.log).toEqual(cancelled);
    });

    test('removing the owner ends its call and its tools', async () => {
      const [top, child] = await openPair();
      await startEndless(top, A, child, origin);
      await top.remove(child);
      expect(await top.run(() => call)).toBe('rejects UnknownError');
      expect(await top.names(origin)).toEqual([]);
      expect(await top.run(() => outcome(execute(handle)))).toBe('rejects InvalidStateError');
    });

    test.each([
      ['on its site', origin],
      ['to another site', origin === A ? B : A],
    ])('navigating the owner %s ends its call and its tools', async (_, destination) => {
      const [top, child] = await openPair();
      await startEndless(top, A, child, origin);
      await child.run((url) => void setTimeout(() => location.assign(url)), `${destination}/bare`);
      await top.run(() => void call.then((result) => log.push(result)));
      await expect.poll(top.log).toEqual(['rejects UnknownError']);
      expect(await top.names(origin)).toEqual([]);
    });

    test('a tool that navigates its own frame still answers', async () => {
      const [top, child] = await openPair();
      await child.run(
        (A) =>
          register(
            { name: 'leave', execute: () => (location.assign('/?next'), 'leaving') },
            { exposedTo: [A] },
          ),
        A,
      );
      expect(await top.call('leave', origin)).toBe('leaving');
      await expect.poll(() => top.names(origin)).toEqual([]);
    });
  });

  test.each([
    ['its own copy', '/'],
    ['no script', '/bare'],
  ])('in a removed frame with %s, every method rejects', async (_, path) => {
    const top = await open();
    await top.register('outer');
    const child = await top.addFrame(A + path);
    const outcomes = await top.run(async (name) => {
      const handle = await tool('outer');
      const context = iframes[name].contentDocument.modelContext;
      iframes[name].remove();
      const late = { name: 'late', description: 'A tool', execute() {} };
      const calls = [context.getTools(), context.registerTool(late), context.executeTool(handle)];
      return Promise.all(
        calls.map((call) => new Promise((resolve) => call.then(resolve, (error) => resolve(error.name)))),
      );
    }, child.name);
    expect(outcomes).toEqual(Array(3).fill('InvalidStateError'));
  });

  test('frames that know nothing of WebMCP are no obstacle', async () => {
    const top = await open();
    await top.addFrame(`${B}/bare`, { allow });
    await top.addFrame(`${C}/bare`, { sandbox: 'allow-scripts' });
    await (await top.addFrame(B, { allow })).register('shared', [A]);
    await top.register('own');
    expect(await top.names(B, C)).toEqual(['own', 'shared']);
  });
});
