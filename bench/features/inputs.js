// Generated inputs, each as large as it is asked to be.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { times } from '../widget/corpus.js';

const SYLLABLES = 'ba ce di fo gu ha ke li mo nu pa re si to vu'.split(' ');

/** One of 3,375 made-up words. Low numbers come more often, as in real text. */
function word(seed) {
  const number = Math.floor(((Math.imul(seed + 1, 2654435761) >>> 0) / 2 ** 32) ** 3 * 15 ** 3);
  return [1, 15, 225].map((unit) => SYLLABLES[Math.floor(number / unit) % 15]).join('');
}

export const words = (seed, count) => times(count, (index) => word(seed * 1009 + index)).join(' ');
const joined = (count, make) => times(count, make).join('');

export const toolDefinitions = (count) =>
  times(count, (n) => ({
    name: `look_up_${n}`,
    description: `Looks up ${words(n, 12)}.`,
    inputSchema: { type: 'object', properties: { [`id${n}`]: { type: 'string', description: words(n, 4) } } },
    annotations: { readOnlyHint: true },
  }));

export const article = (sections) =>
  `<main>${joined(
    sections,
    (n) => `<section><h2 id="s${n}">Section ${n}</h2><p>${words(n, 30)} <a href="/page/${n}">Link ${n}</a></p>
      <table><tr><th>${words(n, 1)}<td>${n}</table><ul><li>${words(n + 1, 4)}<li><b>${words(n + 2, 3)}</b></ul></section>`,
  )}</main>`;

/** As themes write it: the real checkbox is hidden, and its label is drawn. */
const checkbox = (id) =>
  `<input type="checkbox" hidden id="${id}" name="${id}"><label for="${id}">${words(id.length, 2)}</label>`;

export const longForm = (fields) =>
  `<form method="post"><label>Note <input name="note"></label>${joined(fields, (n) =>
    n % 2 ? checkbox(`option${n}`) : `<p><label>${words(n, 2)} <input name="field${n}"></label></p>`,
  )}<button>Save</button></form>`;

/** A list of products with a form each, and one form of the page's own. */
export const productForms = (products) =>
  longForm(2) +
  joined(
    products,
    (
      n,
    ) => `<article><h2>${words(n, 2)}</h2><form method="post" action="/cart"><input type="hidden" name="id" value="${n}">
      <label>Quantity <input type="number" name="quantity" value="1"></label>
      <input type="checkbox" hidden id="gift${n}" name="gift"><label for="gift${n}">Gift</label><button>Add</button></form></article>`,
  );

export const chatHistory = (messages) =>
  times(messages, (n) => ({ role: n % 2 ? 'assistant' : 'user', content: words(n, 12) }));

export const csv = (rows) => `id,name,price\n${joined(rows, (n) => `${n},"${words(n, 4)}",${n % 97}.50\n`)}`;

export const formulas = (count) =>
  joined(
    count,
    (n) => `Step ${n} uses \\(x_{${n}}^2\\):\n\n$$\\sum_{k=1}^{${n}} \\frac{\\sqrt{k + ${n}}}{k^2}$$\n\n`,
  );

/** For Chromium to print as a PDF. */
export const report = (pages) =>
  joined(pages, (n) => `<h1>Page ${n}</h1><p style="break-after: page">${words(n, 250)}</p>`);

export function writeSite(folder, pages) {
  mkdirSync(folder, { recursive: true });
  for (let n = 0; n < pages; n++) {
    const sections = joined(
      3,
      (part) => `<h2 id="p${part}">${words(n + part, 2)}</h2><p>${words(n * 3 + part, 130)}</p>`,
    );
    writeFileSync(
      join(folder, `${n}.html`),
      `<html lang="en"><title>Page ${n}</title><h1>Page ${n}</h1>${sections}</html>`,
    );
  }
}
