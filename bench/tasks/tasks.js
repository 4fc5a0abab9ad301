import { HELD_OUT } from './held-out.js';
import { TUNING } from './tuning.js';

/**
 * One message from a shopper. The tasks are model-written.
 *
 * @typedef {object} Task
 * @property {string} id
 * @property {string} page Where the visitor starts.
 * @property {string} message
 * @property {{ cart?: Cart, orders?: object[], shoeSize?: string }} [given] The shop's state at the start.
 * @property {'approval' | 'confirmation'} [refuses] Says no to the widget's cards, or to the shop's dialog.
 * @property {object} wants
 * @property {Cart} [wants.cart] The cart at the end. Without it, the cart must be as it was.
 * @property {RegExp} [wants.order] The one new order, as "items to country". Without it, there must be none.
 * @property {RegExp} [wants.message] A message that was sent to the shop.
 * @property {RegExp[]} [wants.facts] The answer must match each.
 *
 * @typedef {Record<string, number>} Cart Quantities by id, or by id and size: `{ tarn: 2, 'squall M': 1 }`.
 */

export const HALVES = { tuning: TUNING, 'held-out': HELD_OUT };

export const TASKS = Object.entries(HALVES).flatMap(([half, tasks]) =>
  tasks.map((task) => ({ ...task, half })),
);
