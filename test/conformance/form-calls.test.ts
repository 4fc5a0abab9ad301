import { describe, expect, test } from 'vitest';
import { ENGINES } from '../support/engines.js';
import { A, notFound, page, POLYFILL, sites, useDocuments } from './harness.js';

const form = (attributes) => `
  <form toolname=order tooldescription="Places an order" action=/bare ${attributes}>
    <input name=note><input type=number name=count max=9><input type=date name=day><input type=checkbox name=gift>
    <input type=radio name=size value=s><input type=radio name=size value=l>
    <select name=city><option>Oslo<option>Rome</select>
    <select name=extras multiple><option selected>bag<option>card</select>
    <input type=checkbox name=tags value=1><input type=checkbox name=tags value=2>
    <button name=go>Order</button>
  </form>
  <script>
    const form = document.forms[0];
    const values = () => String(new URLSearchParams(new FormData(form)));
    const order = async (...args) => execute(await tool('order'), ...args).catch(String);
    form.onsubmit = (event) => {
      event.preventDefault();
      log.push('submit ' + event.agentInvoked + ' ' + event.submitter?.name);
      if (event.agentInvoked) event.respondWith(Promise.resolve(values()));
    };
  </script>`;
sites[0].pages['/auto'] = page(POLYFILL + form('toolautosubmit'));
sites[0].pages['/manual'] = page(POLYFILL + form(''));
sites[0].pages['/no-script'] = form('toolautosubmit').replace(/<script>.*/s, '');
sites[0].pages['/sandboxed'] = () =>
  new Response(sites[0].pages['/no-script'], {
    headers: {
      'content-type': 'text/html',
      'content-security-policy': 'sandbox allow-same-origin allow-forms',
    },
  });

const UNTOUCHED = 'note=&count=&day=&city=Oslo&extras=bag';

describe.each(ENGINES)('$name', (engine) => {
  const open = useDocuments(engine);

  const sandbox = 'allow-same-origin allow-forms';
  test.each([
    ['its attribute', '/no-script', { sandbox }],
    ['its attribute, and hidden', '/no-script', { sandbox, hidden: '' }],
    [
      'its attribute, with srcdoc',
      '/bare',
      { sandbox: 'allow-same-origin', srcdoc: sites[0].pages['/no-script'] },
    ],
    ['a frame around it', '/bare', { sandbox, srcdoc: '<iframe src="/no-script"></iframe>' }],
    ['a header', '/sandboxed', {}],
  ])('a form is no tool in a frame that may not run scripts, by %s', async (_, path, attributes) => {
    const top = await open();
    const frame = await top.addFrame(A + path, attributes);
    // The browser goes by the sandbox that the document was loaded with.
    await top.run((name) => iframes[name].removeAttribute('sandbox'), frame.name);
    await top.addFrame(`${A}/bare`, {
      sandbox: `${sandbox} allow-scripts`,
      hidden: '',
      srcdoc: '<form toolname=trusted tooldescription=d></form>',
    });
    await expect.poll(() => top.names()).toContain('trusted');
    expect(await top.names()).toEqual(['trusted']);
  });

  test('adding or removing toolautosubmit is a toolchange', async () => {
    const top = await open(`${A}/manual`);
    await top.run(() => tool('order').then(() => logEvents('toolchange')));
    for (const count of [2, 4]) {
      await top.run(() => form.toggleAttribute('toolautosubmit'));
      await expect.poll(top.log).toHaveLength(count);
    }
  });

  describe('a form with toolautosubmit', () => {
    const run = async (script, ...args) => (await open(`${A}/auto`)).run(script, ...args);

    test('is filled, submitted and answered, and keeps its values for the next call', async () => {
      const input = {
        note: 5,
        count: '3',
        day: '2030-01-02',
        gift: true,
        size: 'l',
        city: 'Rome',
        extras: ['card'],
        tags: [2],
      };
      const [first, second, events] = await run(async (input) => {
        form.oninput = ({ target }) => log.push(target.name);
        return [await order(input), await order({ gift: false }), log];
      }, input);
      expect(first).toBe('note=5&count=3&day=2030-01-02&gift=on&size=l&city=Rome&extras=card&tags=2');
      expect(second).toBe(first.replace('&gift=on', ''));
      expect(events).toEqual([...Object.keys(input), 'submit true go', 'gift', 'submit true go']);
    });

    test('lets a microtask pass between changes, in which a framework takes each in', async () => {
      const state = await run(async () => {
        let state = [];
        form.onchange = ({ target }) => {
          const next = [...state, target.value];
          queueMicrotask(() => (state = next));
        };
        await order({ tags: [1, 2] });
        return state;
      });
      expect(state).toEqual(['1', '2']);
    });

    test('names an argument that does not fit, and stays untouched', async () => {
      const bad = [
        { colour: 'red' },
        { count: 'many' },
        { day: 'soon' },
        { gift: 'no' },
        { size: 'xl' },
        { extras: 'bag' },
        { city: null },
      ];
      const [errors, left, events] = await run(async (bad) => {
        const errors = [];
        for (const input of bad) errors.push(await order({ note: 'hi', ...input }));
        return [errors, values(), log];
      }, bad);
      expect(errors).toEqual([
        'UnknownError: Input contains a parameter "colour" but there is no such parameter for the tool',
        'UnknownError: Invalid value "many" for parameter count',
        'UnknownError: Invalid value "soon" for parameter day',
        'UnknownError: Invalid value "no" for parameter gift',
        'UnknownError: Invalid value "xl" for parameter size',
        'UnknownError: Invalid value "bag" for parameter extras',
        'UnknownError: Invalid value for parameter city',
      ]);
      expect([left, events]).toEqual([UNTOUCHED, []]);
    });

    test("reports the form's own validation, and does not submit", async () => {
      const [error, events] = await run(async () => [await order({ count: 10 }), log]);
      expect(error).toMatch(/^UnknownError: Form validation failed: count: .*9/);
      expect(events).toEqual([]);
    });

    test('gives what the submit listener makes of it', async () => {
      const results = await run(async () => {
        const listeners = [
          (event) => event.respondWith({ id: 7 }),
          (event) => (event.respondWith(Promise.resolve('gone')), form.remove()),
          (event) => event.respondWith(Promise.reject(new Error('secret'))),
          () => {},
        ];
        const results = [];
        for (const listener of listeners) {
          document.body.append(form);
          form.onsubmit = (event) => (event.preventDefault(), listener(event));
          results.push(await order());
        }
        return results;
      });
      expect(results).toEqual([
        '{"id":7}',
        'gone',
        'UnknownError: respondWith promise was rejected',
        expect.stringMatching(/^UnknownError: .*without also calling respondWith\(\)/),
      ]);
    });

    test('says so when the answer cannot be serialized', async () => {
      const error = await run(() => {
        form.onsubmit = (event) => (event.preventDefault(), event.respondWith(Promise.resolve({ id: 1n })));
        return order();
      });
      expect(error).toMatch(/^UnknownError: .*serialize/);
    });

    test.each([
      ['leaves the page', () => form.remove()],
      ['loses its name', () => form.removeAttribute('toolname')],
    ])('is not found, and not filled, once it %s', async (_, change) => {
      const seen = await run(`async () => {
        const handle = await tool('order');
        (${String(change)})();
        return [await outcome(execute(handle, { note: 'hi' })), values(), log];
      }`);
      expect(seen).toEqual([notFound(engine), UNTOUCHED, []]);
    });

    test('respondWith needs an agent, preventDefault and a running dispatch', async () => {
      const errors = await run(async () => {
        const errors = [];
        const respond = (event) => {
          try {
            event.respondWith('answer');
          } catch (error) {
            errors.push(error.name);
          }
        };
        let last;
        form.onsubmit = (event) => (respond(event), (last = event).preventDefault());
        await order();
        respond(last);
        form.onsubmit = (event) => (event.preventDefault(), respond(event));
        form.requestSubmit();
        return errors;
      });
      expect(errors).toEqual(Array(3).fill('InvalidStateError'));
    });

    test('gives null when it navigates, also from a frame with no script', async () => {
      const top = await open();
      await top.addFrame(`${A}/no-script`);
      expect(await top.run(async () => execute(await tool('order'), { note: 'hi' }))).toBeNull();
      await expect.poll(() => top.run(() => frames[0].location.search)).toContain('note=hi');
      await expect.poll(() => top.names()).toEqual([]);
    });
  });

  describe('a form that the visitor submits', () => {
    async function start() {
      const top = await open(`${A}/manual`);
      await top.run(async () => {
        logEvents('toolactivated', 'toolcancel');
        window.controller = new AbortController();
        window.call = order({ note: 'hi' }, { signal: controller.signal });
        await until(() => log.length);
      });
      return top;
    }

    test('waits, filled and with its button in focus, and takes their edits', async () => {
      const top = await start();
      expect(await top.run(() => [form.note.value, document.activeElement.name])).toEqual(['hi', 'go']);
      const result = await top.run(() => ((form.note.value = 'edited'), form.go.click(), call));
      expect(result).toBe(UNTOUCHED.replace('note=', 'note=edited'));
      expect(await top.log()).toEqual(['toolactivated order', 'submit true go']);
    });

    test('is cancelled by a reset, unless that is prevented', async () => {
      const reset = await (await start()).run(() => (form.reset(), call));
      expect(reset).toBe('UnknownError: Tool execution cancelled by a form reset');
      const prevented = await (
        await start()
      ).run(() => ((form.onreset = () => false), form.reset(), form.go.click(), call));
      expect(prevented).toContain('note=hi');
    });

    test('is cancelled when it leaves the page', async () => {
      const result = await (await start()).run(() => (form.remove(), call));
      expect(result).toBe('UnknownError: Tool execution cancelled, since tool definition was updated');
    });

    test("is the visitor's own again after an abort", async () => {
      const top = await start();
      expect(await top.run(() => (controller.abort('mine'), call))).toBe('mine');
      await top.run(() => until(() => log.length === 2).then(() => form.go.click()));
      expect(await top.log()).toEqual(['toolactivated order', 'toolcancel order', 'submit false go']);
    });

    test('gives null when a script submits it', async () => {
      const top = await start();
      await top.addFrame(`${A}/bare`, { name: 'results' });
      expect(await top.run(() => ((form.target = 'results'), form.submit(), call))).toBeNull();
    });

    test('works inside nested shadow trees', async () => {
      const top = await open();
      const results = await top.run(async () => {
        const shadowIn = (parent) =>
          parent.appendChild(document.createElement('div')).attachShadow({ mode: 'open' });
        const root = shadowIn(shadowIn(document.body));
        root.innerHTML =
          '<form toolname=inner tooldescription=d><label>Note <input name=note></label><button></button></form>';
        const form = root.firstChild;
        form.onsubmit = (event) => (event.preventDefault(), event.respondWith(form.note.value));
        const inner = await tool('inner');
        const results = [inner.inputSchema.properties.note.description];
        for (const [note, act] of [
          ['one', 'requestSubmit'],
          ['two', 'reset'],
        ]) {
          const call = outcome(execute(inner, { note }));
          await until(() => form.note.value === note);
          form[act]();
          results.push(await call);
        }
        root.host.remove();
        await until(async () => (await names()).length === 0);
        return results;
      });
      expect(results).toEqual(['Note', 'one', 'rejects UnknownError']);
    });

    test('needs a submit button', async () => {
      const top = await open(`${A}/manual`);
      expect(await top.run(() => (form.go.remove(), order()))).toMatch(/^UnknownError: No submit button/);
    });
  });
});
