import { findProduct, money, products, productsCalled, productUrl, search, SORTS } from '../data/catalog.js';
import { reviewsOf } from '../data/reviews.js';
import { navigateAfterReturn } from '../navigate.js';

export const PRODUCT = { type: 'string', description: 'Its English name or id' };

const nameAndPrice = ({ name, price }) => `${name}, ${money(price)}`;

/** An error is a returned value, with what the model needs to correct itself. A thrown one loses its message. */
export function unknownProduct(wanted) {
  const matches = productsCalled(wanted);
  return matches.length > 0
    ? { error: `"${wanted}" fits several products. Name one.`, availableItems: matches.map(nameAndPrice) }
    : { error: `No product is called "${wanted ?? ''}".`, availableItems: products.map(nameAndPrice) };
}

/** All that a comparison or a purchase needs, so that neither takes a second call or a guess. */
const describe = ({ id, name, category, price, sizes, summary, facts }) => ({
  id,
  name,
  category,
  price: money(price),
  sizes: sizes?.join(' '),
  summary,
  ...facts,
});

/** `onSearch` lets the page show the search that the assistant made. */
export const searchProducts = (onSearch) => ({
  name: 'search_products',
  title: 'Search the shop',
  description: 'Find or compare products, with their prices, sizes and details.',
  inputSchema: {
    type: 'object',
    properties: {
      query: { type: 'string', description: 'A name, or a kind of product, in English' },
      sort: { type: 'string', enum: SORTS, default: 'featured' },
    },
    required: ['query'],
  },
  annotations: { readOnlyHint: true },
  // The browser neither validates input nor applies defaults, and other agents may not either.
  execute({ query, sort = 'featured' }) {
    if (!SORTS.includes(sort)) return { error: `Cannot sort by "${sort}".`, availableSorts: SORTS };
    const text = String(query ?? '');
    const found = search(text, sort);
    onSearch?.(text, sort);
    if (found.length === 0) return { products: [], availableItems: search('', sort).map(nameAndPrice) };
    return { products: found.map(describe) };
  },
});

/** The product is an argument, and not the one on show, so these tools work on any page. */
const aboutProduct = (answer) => ({
  inputSchema: { type: 'object', properties: { product: PRODUCT }, required: ['product'] },
  execute({ product: wanted }) {
    const product = findProduct(wanted);
    return product ? answer(product) : unknownProduct(wanted);
  },
});

export const getProductDetails = {
  name: 'get_product_details',
  title: 'Look up a product',
  description: "Get one product's price, sizes, weight and other details.",
  annotations: { readOnlyHint: true },
  ...aboutProduct(describe),
};

export const getReviews = {
  name: 'get_reviews',
  title: 'Read reviews',
  description: 'Get what customers say about a product.',
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  ...aboutProduct((product) => ({ product: product.name, reviews: reviewsOf(product) })),
};

export const openProduct = {
  name: 'open_product',
  title: 'Open a product',
  description: "Open a product's page, when the visitor asks to go there.",
  annotations: { readOnlyHint: false },
  ...aboutProduct((product) => {
    navigateAfterReturn(productUrl(product));
    return { opened: product.name };
  }),
};
