import { describe, expect, test } from 'vitest';
import { ENGINES } from '../support/engines.js';
import { A, notFound, useDocuments } from './harness.js';

describe.each(ENGINES)('$name', (engine) => {
  const open = useDocuments(engine);
  const run = async (script) => (await open()).run(script);

  test('the polyfill serves only where the browser does not', async () => {
    const marked = await run(() => document.modelContext[Symbol.for('webmcp-chat.polyfill')] === true);
    expect(marked).toBe(!engine.native);
  });

  test('lists copies of the definitions, by name, with every hint', async () => {
    const tools = await run(async () => {
      const inputSchema = { type: 'object' };
      await register({
        name: 'b',
        title: 'Bee',
        inputSchema,
        annotations: { consequentialHint: 1, other: true },
      });
      await register({ name: '1.a-Z_' });
      inputSchema.type = 'changed by the page';
      (await tool('b')).inputSchema.type = 'changed by an agent';
      const listed = await document.modelContext.getTools();
      return listed.map(({ source, window: view = source, ...rest }) => ({ ...rest, here: view === window }));
    });
    const common = { description: 'A tool', origin: A, here: true };
    expect(tools).toEqual([
      { ...common, name: '1.a-Z_', title: '' },
      {
        ...common,
        name: 'b',
        title: 'Bee',
        inputSchema: { type: 'object' },
        annotations: {
          consequentialHint: true,
          debugging: false,
          readOnlyHint: false,
          untrustedContentHint: false,
        },
      },
    ]);
  });

  test('a handle is plain data apart from its window, and a copy of it works', async () => {
    const [clone, result, withoutWindow] = await run(async () => {
      await register({ name: 'plain', title: 'Half \ud83c, whole \ud83c\udfd5' });
      const handle = await tool('plain');
      const { window: _, ...rest } = handle;
      return [structuredClone(rest), await execute({ ...handle }), await outcome(execute(rest))];
    });
    expect(clone).toEqual({ name: 'plain', title: 'Half \ufffd, whole 🏕', description: 'A tool', origin: A });
    expect([result, withoutWindow]).toEqual(['plain', 'rejects TypeError']);
  });

  test.skipIf(engine.native)('a handle also names its window as `source`', async () => {
    const seen = await run(async () => {
      await register({ name: 'a' });
      const { name, origin, source } = await tool('a');
      return [source === window, await execute({ name, origin, source })];
    });
    expect(seen).toEqual([true, 'a']);
  });

  test('submit events are not from an agent on a page without form tools', async () => {
    const seen = await run(async () => {
      const event = new SubmitEvent('submit');
      return [event.agentInvoked, await outcome((async () => event.respondWith('answer'))())];
    });
    expect(seen).toEqual([false, 'rejects InvalidStateError']);
  });

  test('refuses a bad registration, and keeps nothing of it', async () => {
    const { outcomes, left } = await run(async () => {
      const circular = {};
      circular.self = circular;
      await register({ name: 'taken' });
      const attempt = (tool, options) => outcome(register({ name: 'new', ...tool }, options));
      const outcomes = {
        duplicate: await attempt({ name: 'taken' }),
        space: await attempt({ name: 'a b' }),
        emptyName: await attempt({ name: '' }),
        longName: await attempt({ name: 'a'.repeat(129) }),
        emptyDescription: await attempt({ description: '' }),
        noName: await attempt({ name: undefined }),
        noDescription: await attempt({ description: undefined }),
        noExecute: await attempt({ execute: 'run' }),
        stringSchema: await attempt({ inputSchema: '{}' }),
        circularSchema: await attempt({ inputSchema: circular }),
        stringOrigins: await attempt({}, { exposedTo: 'https://example.com' }),
        aborted: await attempt({}, { signal: AbortSignal.abort('too late') }),
      };
      return { outcomes, left: await names() };
    });
    expect(outcomes).toEqual({
      duplicate: 'rejects InvalidStateError',
      space: 'rejects InvalidStateError',
      emptyName: 'rejects InvalidStateError',
      longName: 'rejects InvalidStateError',
      emptyDescription: 'rejects InvalidStateError',
      noName: 'rejects TypeError',
      noDescription: 'rejects TypeError',
      noExecute: 'rejects TypeError',
      stringSchema: 'rejects TypeError',
      circularSchema: 'rejects TypeError',
      stringOrigins: 'rejects TypeError',
      aborted: 'rejects too late',
    });
    expect(left).toEqual(['taken']);
  });

  test('origin lists take trustworthy origins only', async () => {
    const good = [' https://Example.com/path ', 'http://a.localhost:1', 'http://127.0.0.2', 'http://[::1]:3'];
    const bad = [
      '*',
      '/',
      'example.com',
      'http://example.com',
      'http://localhost.example.com',
      'data:,',
      '',
      'https://example.com:port',
      'https://[',
      'https://\ud800.com',
    ];
    const outcomes = await (
      await open()
    ).run(
      (urls) =>
        Promise.all(
          urls.map(async (url, i) => [
            await outcome(register({ name: `t${i}` }, { exposedTo: [url] }).then(() => 'accepted')),
            await outcome(names([url]).then(() => 'accepted')),
          ]),
        ),
      [...good, ...bad],
    );
    expect(outcomes).toEqual([
      ...good.map(() => ['accepted', 'accepted']),
      ...bad.map(() => ['rejects SecurityError', 'rejects SecurityError']),
    ]);
  });

  test('turns whatever a tool returns into a string', async () => {
    const results = await run(() =>
      Promise.all(
        ['text', '', undefined, null, 0, false, 1n, { a: [1] }, new Error('x'), Promise.resolve('later')].map(
          async (value, i) => {
            await register({ name: `t${i}`, execute: () => value });
            return execute(await tool(`t${i}`), {});
          },
        ),
      ),
    );
    expect(results).toEqual([
      'text',
      'Operation succeeded',
      'undefined',
      'null',
      '0',
      'false',
      '1',
      '{"a":[1]}',
      '{}',
      'later',
    ]);
  });

  test('passes input as JSON would, unvalidated, and refuses what is no object', async () => {
    const results = await run(async () => {
      const inputSchema = { type: 'object', properties: { n: { default: 1 } }, required: ['n'] };
      await register({ name: 'echo', inputSchema, execute: (input) => input });
      const echo = await tool('echo');
      const inputs = [undefined, { when: new Date(0), gone: undefined }, '{}', null, { big: 1n }];
      return Promise.all(inputs.map((input) => outcome(execute(echo, input))));
    });
    expect(results).toEqual([
      '{}',
      '{"when":"1970-01-01T00:00:00.000Z"}',
      ...Array(3).fill('rejects TypeError'),
    ]);
  });

  test('a thrown error reaches the caller without its message', async () => {
    const error = await run(async () => {
      await register({
        name: 'broken',
        execute: () => Promise.reject(new DOMException('secret', 'NotFoundError')),
      });
      return execute(await tool('broken')).catch(String);
    });
    expect(error).toMatch(/^UnknownError: /);
    expect(error).not.toMatch(/secret|serialize/);
  });

  test('a result that JSON cannot hold rejects, and the polyfill says why', async () => {
    const errors = await run(() => {
      const circular = {};
      circular.self = circular;
      return Promise.all(
        [{ id: 1n }, circular].map(async (value, i) => {
          await register({ name: `t${i}`, execute: () => value });
          return execute(await tool(`t${i}`)).catch(String);
        }),
      );
    });
    const expected = expect.stringMatching(engine.native ? /^UnknownError: / : /^UnknownError: .*serialize/);
    expect(errors).toEqual([expected, expected]);
  });

  test('a handle runs what has its name now, and unregistering leaves a running call alone', async () => {
    const results = await run(async () => {
      const registration = new AbortController();
      const leave = async (_input, { signal }) => (registration.abort(), `aborted: ${signal.aborted}`);
      await register({ name: 'once', execute: leave }, { signal: registration.signal });
      const handle = await tool('once');
      const results = [await execute(handle), await names(), await outcome(execute(handle))];
      await register({ name: 'once', execute: () => 'successor' });
      return [
        ...results,
        await execute(handle),
        await outcome(execute({ ...handle, origin: 'https://example.com' })),
      ];
    });
    expect(results).toEqual(['aborted: false', [], notFound(engine), 'successor', notFound(engine)]);
  });

  test('aborting a call rejects with the reason, and then tells the tool and the page', async () => {
    const top = await open();
    const outcomes = await top.run(async () => {
      await registerEndless();
      logEvents('toolactivated', 'toolcancel');
      const endless = await tool('endless');
      const early = await outcome(execute(endless, {}, { signal: AbortSignal.abort('early') }));
      const controller = new AbortController();
      const call = outcome(execute(endless, {}, { signal: controller.signal }));
      await until(() => log.length === 2);
      controller.abort('mine');
      return [early, await call, log.length];
    });
    expect(outcomes).toEqual(['rejects early', 'rejects mine', 2]);
    await expect
      .poll(top.log)
      .toEqual(['started', 'toolactivated endless', 'aborted AbortError', 'toolcancel endless']);
  });

  test('a call that is aborted in the tick that made it still starts, and is then cancelled', async () => {
    const top = await open();
    const result = await top.run(async () => {
      await registerEndless();
      logEvents('toolactivated', 'toolcancel');
      return executeAndAbort(await tool('endless'));
    });
    expect(result).toBe('rejects mine');
    await expect
      .poll(top.log)
      .toEqual(['started', 'toolactivated endless', 'aborted AbortError', 'toolcancel endless']);
  });

  test('an abort after the result cancels nothing', async () => {
    const seen = await run(async () => {
      let given;
      await register({ name: 'quick', execute: (_input, { signal }) => (given = signal) });
      logEvents('toolcancel');
      const controller = new AbortController();
      await execute(await tool('quick'), {}, { signal: controller.signal });
      controller.abort();
      await new Promise((resolve) => setTimeout(resolve));
      await names();
      return [given.aborted, log];
    });
    expect(seen).toEqual([false, []]);
  });

  test('toolchange fires for each of 1,000 tools that come and go, never synchronously', async () => {
    const counts = await run(async () => {
      let changes = 0;
      document.modelContext.ontoolchange = () => changes++;
      const controller = new AbortController();
      const all = Array.from({ length: 1000 }, (_, i) =>
        register({ name: `t${i}` }, { signal: controller.signal }),
      );
      const counts = [changes];
      await Promise.all(all);
      // Native's events may trail the promises of the registrations that caused them.
      await until(() => changes >= 1000);
      counts.push((await names()).length, changes);
      controller.abort();
      await until(() => changes >= 2000);
      return [...counts, (await names()).length, changes];
    });
    expect(counts).toEqual([0, 1000, 1000, 0, 2000]);
  });
});
