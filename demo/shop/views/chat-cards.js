import { cart } from '../data/cart.js';
import { findProduct, money } from '../data/catalog.js';
import { RATES } from '../data/delivery.js';
import { draftOrder } from '../data/orders.js';
import { deliveryCountry } from '../data/visitor.js';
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

const lines = (texts, total) =>
  h('div', {}, ...texts.map((text) => h('div', {}, text)), h('strong', {}, total));

function describeAddition({ input: { product: name, quantity = 1 } }) {
  const product = findProduct(name);
  return (
    product &&
    lines(
      [`${quantity} × ${product.name} at ${money(product.price)}`],
      `Total ${money(quantity * product.price)}`,
    )
  );
}

function describeOrder({ input: { country = deliveryCountry.get() }, origin }) {
  // The framed assistant is on another origin, and cannot see the cart.
  if (origin !== location.origin || cart.count() === 0) return undefined;
  const { items, total } = draftOrder(country);
  return lines([...items, `Delivery to ${country}: ${money(RATES[country].price)}`], `Total ${money(total)}`);
}

/** By tool name. Returning nothing, as for an error, keeps the standard card. */
export const renderers = {
  add_to_cart: { approval: describeAddition },
  place_order: { approval: describeOrder },
  search_products: ({ result, origin }) =>
    result.products?.length ? cardsOf(result.products, origin) : undefined,
};
