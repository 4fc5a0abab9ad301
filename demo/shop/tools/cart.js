import { describeLine, MAX_QUANTITY } from '../data/cart.js';
import { findProduct, findSize, money, productsCalled } from '../data/catalog.js';
import { PRODUCT, unknownProduct } from './catalog.js';

const SIZE = { type: ['string', 'number'], description: 'For footwear and clothing' };
const QUANTITY = { type: 'integer', minimum: 1, maximum: MAX_QUANTITY };

const isQuantity = (value) => Number.isInteger(value) && value >= 1 && value <= MAX_QUANTITY;
const BAD_QUANTITY = { error: `quantity must be a whole number from 1 to ${MAX_QUANTITY}.` };

/** Every change returns the whole cart, with the sums done, so the model need not keep count. */
const contents = (cart) => ({
  cart: cart.lines().map((line) => `${describeLine(line)}: ${money(line.quantity * line.product.price)}`),
  subtotal: money(cart.subtotal()),
});

/** Calls `change` with the one line that the input means. "Shoes" is enough if the cart has one pair. */
function changeLine(cart, { product, size }, change) {
  const meant = productsCalled(product);
  const hasSize = (line) => !size || !line.size || line.size === findSize(line.product, size);
  const [line, another] = cart.lines().filter((line) => meant.includes(line.product) && hasSize(line));
  if (!line) return { error: 'That is not in the cart. Only add_to_cart adds a product.', ...contents(cart) };
  if (another) return { error: 'Several items fit. Give the full name and size.', ...contents(cart) };
  return { ...change(line), ...contents(cart) };
}

export const getCart = (cart) => ({
  name: 'get_cart',
  title: 'Check the cart',
  description: 'Get what is in the cart and what it costs.',
  annotations: { readOnlyHint: true },
  execute: () => contents(cart),
});

export const addToCart = (cart) => ({
  name: 'add_to_cart',
  title: 'Add to cart',
  description: 'Add a product that the visitor wants to the cart.',
  inputSchema: {
    type: 'object',
    properties: { product: PRODUCT, size: SIZE, quantity: { ...QUANTITY, default: 1 } },
    required: ['product'],
  },
  annotations: { readOnlyHint: false },
  execute({ product: wanted, size: wantedSize, quantity = 1 }) {
    const product = findProduct(wanted);
    if (!product) return unknownProduct(wanted);
    const size = product.sizes && findSize(product, wantedSize);
    if (product.sizes && !size) {
      const problem = wantedSize ? `does not come in size ${wantedSize}` : 'needs a size';
      return { error: `Not added: ${product.name} ${problem}.`, availableSizes: product.sizes };
    }
    if (!isQuantity(quantity)) return BAD_QUANTITY;
    if (!cart.add(product, size, quantity))
      return { error: `Not added: the cart holds at most ${MAX_QUANTITY} of an item.`, ...contents(cart) };
    return { added: describeLine({ product, size, quantity }), ...contents(cart) };
  },
});

export const removeFromCart = (cart) => ({
  name: 'remove_from_cart',
  title: 'Remove from cart',
  description: 'Remove a product from the cart.',
  inputSchema: { type: 'object', properties: { product: PRODUCT, size: SIZE }, required: ['product'] },
  annotations: { readOnlyHint: false },
  execute: (input) =>
    changeLine(cart, input, (line) => {
      cart.set(line.product, line.size, 0);
      return { removed: describeLine(line) };
    }),
});

export const setQuantity = (cart) => ({
  name: 'set_quantity',
  title: 'Change the quantity',
  description: 'Change the quantity of an item that is already in the cart.',
  inputSchema: {
    type: 'object',
    properties: { product: PRODUCT, size: SIZE, quantity: QUANTITY },
    required: ['product', 'quantity'],
  },
  annotations: { readOnlyHint: false },
  execute({ quantity, ...input }) {
    if (!isQuantity(quantity)) return BAD_QUANTITY;
    return changeLine(cart, input, (line) => {
      cart.set(line.product, line.size, quantity);
      return { changedTo: describeLine({ ...line, quantity }) };
    });
  },
});
