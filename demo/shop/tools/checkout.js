import { money } from '../data/catalog.js';
import { COUNTRIES, quoteDelivery } from '../data/delivery.js';

const COUNTRY = { type: 'string', enum: COUNTRIES };
const unknownCountry = (country) => ({
  error: `We do not deliver to "${country}".`,
  availableCountries: COUNTRIES,
});

export const getDeliveryQuote = {
  name: 'get_delivery_quote',
  title: 'Get a delivery quote',
  description: 'Get what delivery to a country costs and how long it takes.',
  inputSchema: { type: 'object', properties: { country: COUNTRY }, required: ['country'] },
  annotations: { readOnlyHint: true },
  async execute({ country }, { signal } = {}) {
    if (!COUNTRIES.includes(country)) return unknownCountry(country);
    const { price, days } = await quoteDelivery(country, signal);
    return { country, price: money(price), workingDays: days };
  },
};

/** `checkOut` is what the page's own button runs, confirmation included. Not every agent asks first. */
export const placeOrder = (cart, checkOut) => ({
  name: 'place_order',
  title: 'Place the order',
  description: 'Check out: buy what is in the cart.',
  inputSchema: {
    type: 'object',
    properties: { country: { ...COUNTRY, description: 'Only if the visitor named one' } },
  },
  annotations: { consequentialHint: true },
  async execute({ country }, { signal } = {}) {
    if (country !== undefined && !COUNTRIES.includes(country)) return unknownCountry(country);
    if (cart.count() === 0) return { error: 'The cart is empty, so nothing was bought.' };
    const order = await checkOut({ country, signal });
    if (!order)
      return { error: 'The visitor did not confirm the order. Nothing was bought.', code: 'denied' };
    return {
      status: 'Checkout is complete. Nothing is left to do.',
      orderNumber: order.number,
      items: order.items,
      country: order.country,
      total: money(order.total),
    };
  },
});
