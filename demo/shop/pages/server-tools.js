import { navigateAfterReturn } from '../navigate.js';
import { searchProducts } from '../tools/catalog.js';
import { register } from '../tools/register.js';
import { $ } from '../views/dom.js';

const KEY = 'shop.visit';
const notes = JSON.parse(localStorage.getItem(KEY) ?? '[]');
if (notes.length > 0)
  $('#visit').replaceChildren(
    ...notes.map((note) => Object.assign(document.createElement('p'), { textContent: note })),
  );

register([
  searchProducts(),
  {
    name: 'save_visit',
    title: 'Save my visit',
    description: "Save a note of the visitor's reservation or fitting in this browser, and show it.",
    inputSchema: { type: 'object', properties: { note: { type: 'string' } }, required: ['note'] },
    execute({ note }) {
      localStorage.setItem(KEY, JSON.stringify([...notes, String(note)]));
      navigateAfterReturn(`/server-tools?saved=${notes.length + 1}`);
      return { saved: true };
    },
  },
]);
