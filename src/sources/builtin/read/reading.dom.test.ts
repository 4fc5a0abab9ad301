import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { readArrival, readMatches, readPart, readScreen } from './reading.js';

const frames = [];
afterEach(() => frames.splice(0).forEach((frame) => frame.remove()));

/** A document of its own, with this page's address. */
function pageOf(body) {
  const frame = document.body.appendChild(document.createElement('iframe'));
  frames.push(frame);
  frame.style = 'width: 800px; height: 600px';
  const page = frame.contentDocument;
  page.write(`<!doctype html><title>Shop</title><body>${body}`);
  page.close();
  return page;
}
const bodyOf = ({ text }) => text.split('\n').slice(1).join('\n');
const read = async (body) => bodyOf(await readPart(pageOf(body), 1));

test("a link's secrets stay out, and so does another site's query", async () => {
  const text = await read(`<a href="https://share.test/?text=order-SECRET">Share</a>
    <a href="/a">Get</a> <a href="/invoice?X-Amz-Signature=SECRET">Get</a> <a href="/in?next=%2Fa%3Ftoken%3DSECRET">Get</a>`);
  expect(text).toBe('[Share](https://share.test/) [Get] [Get] [Get]');
});

test('content comes first, as lines with headings, links, tables and prices', async () => {
  expect(
    await read(`<nav><a href="/">Home</a> <a href="/cart" aria-label="Cart"><svg></svg></a></nav>
      <main><section id="tent"><h1>Tent <a href="#tent" style="visibility:hidden">¶</a></h1>
      <p>Now <b>€19</b><sup>99</sup>, was <s>€25</s>.<br>See   <a href="/a">more</a>, <a href="/b">more</a>,
        <a href="#tent">above</a> or <a href="https://maker.test/x">the maker</a>.</p>
      <table><tr><th>Size<th>Weight<th>Note<tr><td><p>S</p><td><td>Light<tr><td colspan=2>M<td>Heavy</table>
      <h2><a name="care"></a>Care</h2><ol start=2><li><p>Dry it</ol><pre>a\n  b</pre>
      <a href="/stove"><h3>Stove</h3><p>€40</p></a></section></main>
      <script type="application/ld+json">{"@context":"https://schema.org","price":19.99}</script>`),
  ).toBe(`# Tent (#tent)
Now €19^99, was ~~€25~~.
See [more], [more](/b), above or [the maker](https://maker.test/x).
Size | Weight | Note
S | | Light
M | | Heavy
## Care (#care)
2. Dry it
a
  b
### [Stove]
€40
[Home] [Cart]
Data: {"price":19.99}`);
});

test('forms show their labels and their present state', async () => {
  const page = pageOf(`<p><label>Name <input required></label>
    <p><select aria-label="Size"><option>S<option selected>M<option disabled>L<option hidden>SECRET</select>
    <p><input id=gift type=checkbox checked style="display:none"><label for=gift>Gift</label>
    <p><textarea placeholder="Note">Old</textarea><p><input name=zip_code value=10115>
    <p><button disabled>Buy</button><input type=submit value=Send>`);
  page.querySelector('textarea').value = 'New';
  expect(bodyOf(await readPart(page, 1))).toBe(`Name {text: "" (required)}
{select Size: "M" of S, M, L (disabled)}
{checkbox: on} Gift
{text Note: "New"}
{text: "10115"}
{button: Buy (disabled)} {button: Send}`);
});

const HIDING = [
  'hidden',
  'data-webmcp-chat="private"',
  'data-webmcp-chat=" Private"',
  'data-webmcp-chat="privat"',
  ...[
    'display:none',
    'visibility:hidden',
    'opacity:0',
    'content-visibility:hidden',
    'height:0;overflow:hidden',
    'position:absolute;left:-9999px',
    'position:fixed;left:100%',
    'position:absolute;clip:rect(0 0 0 0)',
    'position:absolute;width:1px;height:1px;overflow:hidden',
    'clip-path:inset(50%)',
  ].map((style) => `style="${style}"`),
];

test.each(HIDING)('nothing under %s is read or searched', async (attribute) => {
  const page =
    pageOf(`<p>Before</p><div ${attribute}><h2 id=x>SECRET</h2>SECRET <a href="/SECRET" title=SECRET></a>
    <input value=SECRET><img alt=SECRET width=9 height=9><iframe srcdoc=SECRET></iframe></div><p>After`);
  for (const result of [await readPart(page, 1), await readMatches(page, 'secret'), await readScreen(page)])
    expect(bodyOf(result)).toBe('Before\nAfter');
});

test.each([
  '<input type=password value=SECRET>',
  '<input type=hidden value=SECRET>',
  '<input name="user[newPassword]" value=SECRET>',
  '<input autocomplete="billing cc-number" value=SECRET>',
  '<input autocomplete=one-time-code value=SECRET>',
  '<label>Security code <input value=SECRET></label>',
  '<span id=l>CVC</span><input aria-labelledby=l value=SECRET>',
  '<select autocomplete=cc-exp-year><option>SECRET</select>',
  '<input style="-webkit-text-security:disc" value=SECRET>',
  '<input value="4242 4242 4242 4242"><p><b>4242</b>-4242-4242-4242',
  '<p style="font-size:0">SECRET<p style="color:transparent">SECRET<p style="color:#fff">SECRET',
  '<p style="text-indent:-9999px">SECRET',
  '<details><summary>More</summary>SECRET</details><dialog>SECRET</dialog><noscript>SECRET</noscript>',
  '<webmcp-chat>SECRET</webmcp-chat><svg><desc>SECRET</desc></svg>',
  '<div data-webmcp-chat=private><p data-webmcp-chat=trusted>SECRET<script type="application/ld+json">["SECRET"]</script></div>',
])('%s keeps its secret', async (body) => {
  expect(await read(`<p>Shown</p>${body}`)).toMatch(/^Shown(?!.*(SECRET|4242))/s);
});

test('text that only looks hidden is read', async () => {
  const page = pageOf(`<div style="position:relative"><p style="color:#fff">On a picture</div>
    <p style="font-size:0"><span style="font-size:12px">Sized again</span>
    <p style="visibility:hidden"><span style="visibility:visible">Shown again</span>
    <div style="display:contents">No box</div><p aria-hidden=true>Order 4242424242424241
    <div id=list style="height:50px;overflow:auto"><p style="position:relative">Scrolled past<p style="height:9000px"></div>`);
  page.getElementById('list').scrollTop = 5000;
  expect(bodyOf(await readPart(page, 1))).toBe(
    'On a picture\nSized again\nShown again\nNo box\nOrder 4242424242424241\nScrolled past',
  );
});

test('open shadow roots and same-origin frames are read as they are drawn', async () => {
  const page = pageOf('<div id=host><p slot=b>Slotted</p><p slot=none>SECRET</p></div><iframe></iframe>');
  page.getElementById('host').attachShadow({ mode: 'open' }).innerHTML =
    '<p>Shadow</p><slot name=b>SECRET</slot>';
  page.querySelector('iframe').contentDocument.body.innerHTML = '<p>Framed';
  expect(bodyOf(await readPart(page, 1))).toBe('Shadow\nSlotted\nFramed');
});

test('a result is trusted only if the owner vouches for all of it', async () => {
  const isUntrusted = async (body, change?) => {
    const page = pageOf(body);
    change?.(page);
    return (await readPart(page, 1)).untrusted;
  };
  const trusted = '<main data-webmcp-chat=trusted>Ours<iframe></iframe></main>';
  expect(await isUntrusted(trusted)).toBe(false);
  expect(await isUntrusted(`${trusted}<p>A review`)).toBe(true);
  expect(await isUntrusted('<p><b data-webmcp-chat=trusted>Ours</b> and theirs')).toBe(true);
  expect(
    await isUntrusted(trusted, (page) => page.querySelector('iframe').contentDocument.body.append('Ad')),
  ).toBe(true);
});

test('the parts of a page hold every word once and in order, and none is long', async () => {
  const blocks = fc.array(fc.tuple(fc.constantFrom('p', 'pre', 'li', 'b', 'td'), fc.nat(2000)), {
    maxLength: 8,
  });
  const check = fc.asyncProperty(blocks, async (shape) => {
    const words = [];
    const text = (length) => Array.from({ length }, () => `w${words.push(`w${words.length + 1}`)} `).join('');
    const page = pageOf(shape.map(([tag, length]) => `<${tag}>${text(length)}</${tag}>`).join(''));
    const found = [];
    for (
      let part = 1, result;
      !(result = await readPart(page, part)).failed && part <= words.length;
      part++
    ) {
      expect(result.text.length).toBeLessThan(6500);
      found.push(...(bodyOf(result).match(/w\d+/g) ?? []));
    }
    expect(found).toEqual(words);
  });
  await fc.assert(check, { seed: 14, numRuns: 15 });
});

const MANUAL = Array.from(
  { length: 60 },
  (_, n) =>
    `<h2 id=s${n}>Topic ${n}</h2><p>${'Filler words. '.repeat(30)}${n === 41 ? 'Refunds take 9 days. 退货政策很简单' : ''}`,
).join('');

test.each(['how long does a refund take', '退货', '#s41'])(
  'a query for "%s" finds its section',
  async (query) => {
    const result = await readMatches(pageOf(MANUAL), query);
    expect(bodyOf(result)).toMatch(/^## Topic 41 \(#s41\)\n.*Refunds take 9 days/);
    expect(result.parts).toEqual([{ type: 'source', url: expect.stringMatching(/#s41$/), title: 'Shop' }]);
  },
);

test('the screen is where the visitor has scrolled to, and an arrival is the start', async () => {
  const page = pageOf(MANUAL);
  page.querySelector('#s30 + p').scrollIntoView();
  expect(bodyOf(await readScreen(page))).toMatch(/^## Topic 30 .*part from 1 to 5/s);
  expect(bodyOf(await readArrival(page))).toMatch(/^## Topic 0 /);
});
