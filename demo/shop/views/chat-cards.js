import { findProduct } from '../data/catalog.js';
import { h } from './dom.js';
import { productCard } from './product.js';

const styles = new CSSStyleSheet();
styles.replaceSync(`
  :host { display: grid; grid-template-columns: repeat(auto-fill, minmax(120px, 1fr)); gap: 12px; }
  .card { display: grid; align-content: start; gap: 2px; color: inherit; text-decoration: none; font-size: 14px; }
  .card:hover strong { text-decoration: underline; }
  .art { margin-block-end: 4px; border-radius: 12px; background: light-dark(hsl(var(--tone) 38% 90%), hsl(var(--tone) 16% 36%)); }
  img { display: block; inline-size: 100%; block-size: auto; }
  strong { font-weight: 600; line-height: 1.3; }
  small { display: none; }
`);

/** A renderer's node lands in the widget's shadow root, out of the page's CSS, so it brings its own styles. */
function cardsOf(results, origin) {
  const cards = results.map(({ id }) => productCard(findProduct(id)));
  // In the framed assistant, a link has to move the shop's page and not the frame.
  for (const card of cards) Object.assign(card, { href: origin + card.getAttribute('href'), target: '_top' });
  const host = h('div');
  host.attachShadow({ mode: 'open' }).append(...cards);
  host.shadowRoot.adoptedStyleSheets = [styles];
  return host;
}

/** By tool name. Returning nothing, as for an error, keeps the standard card. */
export const renderers = {
  search_products: ({ result, origin }) =>
    result.products?.length ? cardsOf(result.products, origin) : undefined,
};
