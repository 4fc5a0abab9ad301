import { afterEach, expect, test, vi } from 'vitest';
import { offeredForms } from './offered.js';

const stage = document.body.appendChild(document.createElement('div'));
afterEach(() => stage.replaceChildren());

function definitionsOf(html) {
  stage.setHTMLUnsafe(html);
  return offeredForms(document).map(({ definition }) => definition);
}
const namesOf = (html) => definitionsOf(html).map(({ name }) => name);
const fieldsOf = (html) =>
  definitionsOf(`<form method=post>${html}<button>Send</button></form>`)[0].inputSchema.properties;
const GO = '<button>Go</button>';

test.each([
  [
    'WordPress',
    '<form role=search method=get action=/><input type=search name=s><input type=submit value=Search></form>',
  ],
  [
    'Sphinx',
    '<form class=inline-search action=../search.html method=get><input name=q><input type=hidden name=area value=default></form>',
  ],
  ['an app', '<search><form><input name=words></form></search>'],
  ['a closed menu', '<details><form action=/search><input name=q></form></details>'],
  [
    'a shadow tree',
    '<div><template shadowrootmode=open><form role=search><input name=q></form></template></div>',
  ],
])('the search form of %s submits itself', (_, html) => {
  expect(namesOf(html)).toEqual(['search_form']);
});

test.each([
  ['posts', `<form role=search method=post><input name=q>${GO}</form>`],
  ['has a button that posts', '<form role=search><input name=q><button formmethod=post>Go</button></form>'],
  ['goes to another site', `<form role=search action=https://other.example/><input name=q>${GO}</form>`],
  ['opens a tab', `<form role=search target=_blank><input name=q>${GO}</form>`],
  [
    'acts by a choice',
    `<form method=get><input name=q><select name=bulk><option>keep<option>delete</select>${GO}</form>`,
  ],
  ['acts by its address', `<form method=get action=/cart/add><input name=q>${GO}</form>`],
  [
    'acts by a hidden field',
    `<form method=get><input name=q><input type=hidden name=action value=drop>${GO}</form>`,
  ],
  [
    'only looks someone up to add them',
    `<form><input type=search name=member placeholder="Search people">${GO}</form>`,
  ],
  ['is about research', `<form action=/research><input name=query>${GO}</form>`],
  ['takes a message', `<form method=get><input name=q><textarea name=message></textarea>${GO}</form>`],
])('a form that %s is only filled in', (_, html) => {
  expect(namesOf(html)).toEqual(['fill_go_form']);
});

test.each([
  ['has a password, even a hidden one', `<form><input name=who><input type=password hidden>${GO}</form>`],
  ['signs in by email', `<form action=/users/sign_in><input type=email name=email>${GO}</form>`],
  ['asks for a user name', `<form><input name=who autocomplete=username>${GO}</form>`],
  ['asks for a one-time code', `<form><input name=a autocomplete=one-time-code>${GO}</form>`],
  ['asks for a card', `<form><input name=who><label>Card number <input name=n></label>${GO}</form>`],
  ['has a card in a frame', `<form><input name=who><iframe title="Secure card input"></iframe>${GO}</form>`],
  ['pays', '<form><input name=who><button>Pay now</button></form>'],
  ['is private', `<div data-webmcp-chat=private><form role=search><input name=q>${GO}</form></div>`],
  [
    'is in a private shadow tree',
    `<div data-webmcp-chat=private><template shadowrootmode=open><form><input name=a>${GO}</form></template></div>`,
  ],
  ['is hidden', `<form hidden><input name=a>${GO}</form>`],
  ['has nothing to fill in', `<form><input type=hidden name=id value=1>${GO}</form>`],
  ['has no button', '<form method=post><input name=a></form>'],
  ['is a tool already', `<form toolname=own tooldescription=d><input name=a>${GO}</form>`],
])('a form that %s is left alone', (_, html) => {
  expect(namesOf(html)).toEqual([]);
});

test('traps for bots, hidden fields and private parts are no arguments', () => {
  const fields = fieldsOf(`<input name=shown placeholder="Your town">
    <p style="display: none"><label>Δ <textarea name=trap1></textarea></label></p>
    <div style="position: absolute; left: -5000px"><input name=trap2></div><input name=trap3 style="opacity: 0">
    <input type=hidden name=id value=7 toolparamdescription=Id><input name=mine data-webmcp-chat=private>
    <select name=address><option data-webmcp-chat=private>1 Elm Road</select>
    <label>Note for <b data-webmcp-chat=private>Ada</b> <input name=note></label>
    <label><input type=checkbox name=themed style="opacity: 0"> Gift wrap *</label>`);
  expect(fields).toEqual({
    shown: { type: 'string', description: 'Your town' },
    note: { type: 'string' },
    themed: { type: 'boolean', description: 'Gift wrap' },
  });
});

test("Rails' hidden twins leave a checkbox a boolean, and a collection a list", () => {
  const fields =
    fieldsOf(`<input type=hidden name="user[news]" value=0><input type=checkbox name="user[news]" value=1>
    <fieldset><legend>Topics</legend><input type=hidden name="user[tags][]">
    <input type=checkbox name="user[tags][]" value=a><input type=checkbox name="user[tags][]" value=b></fieldset>`);
  expect(fields).toMatchObject({
    'user[news]': { type: 'boolean' },
    'user[tags][]': { type: 'array', items: { enum: ['a', 'b'] }, description: 'Topics' },
  });
});

test('several buttons are named for the visitor to choose from, and nothing is required of the model', () => {
  const [post] = definitionsOf(`<form aria-label="New post"><input name=title required>
    <button name=commit disabled>Save draft</button><input type=submit name=commit value=Publish></form>`);
  expect(post.name).toBe('fill_new_post_form');
  expect(post.description).toContain('"Save draft" or "Publish"');
  expect(post.inputSchema).toEqual({ type: 'object', properties: { title: { type: 'string' } } });
});

test('repeats count once, unless they send different things, and names do not collide', () => {
  const product = (id) =>
    `<form action=/cart><input type=hidden name=id value=${id}><input name=count><button>Add</button></form>`;
  const twice = (html) => html + html;
  const html = [
    twice(`<form action=/news><input name=email>${GO}</form>`),
    twice('<form role=search><input name=q></form>'),
    `<form action=/ask><input name=question>${GO}</form>`,
    product(1) + product(2),
  ];
  expect(namesOf(html.join(''))).toEqual(['search_form', 'fill_go_form', 'fill_go_form_2']);
});

test('eight forms are offered, a search first, and the console says so', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const many = Array.from({ length: 20 }, (_, i) => `<form><input name=field${i}>${GO}</form>`).join('');
  const names = namesOf(`${many}<form role=search><input name=q></form>`);
  expect([names.length, names[0]]).toEqual([8, 'search_form']);
  expect(warn.mock.calls.join()).toContain('Some forms are not offered');
});
