import { cart } from '../data/cart.js';
import { money } from '../data/catalog.js';
import { COUNTRIES, quoteDelivery, RATES } from '../data/delivery.js';
import * as orders from '../data/orders.js';
import { deliveryCountry } from '../data/visitor.js';
import { navigateAfterReturn } from '../navigate.js';
import { placeOrder } from '../tools/checkout.js';
import { commonTools } from '../tools/common.js';
import { register } from '../tools/register.js';
import { showCart } from '../views/cart.js';
import { $, h } from '../views/dom.js';

const destination = $('#country');
const dialog = $('#confirm');
let quoting;

function drawSummary() {
  quoting?.abort();
  $('#quote').value = '';
  $('#summary').hidden = cart.count() === 0;
  $('#delivery').textContent = money(RATES[destination.value].price);
  $('#total').textContent = money(orders.draftOrder(destination.value).total);
}

function confirmOrder({ items, country, total }, signal) {
  $('#confirm-items').replaceChildren(...items.map((item) => h('li', {}, item)));
  $('#confirm-total').textContent = `${money(total)}, delivered to ${country}`;
  dialog.returnValue = '';
  dialog.showModal();
  signal?.addEventListener('abort', () => dialog.close());
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'confirm'), { once: true }),
  );
}

/** The button and the tool both end here. Resolves to the order, if the visitor confirmed it. */
async function checkOut({ country = destination.value, signal } = {}) {
  signal?.throwIfAborted();
  if (dialog.open) return undefined;
  deliveryCountry.set(country);
  const draft = orders.draftOrder(country);
  if (!(await confirmOrder(draft, signal))) return undefined;
  const order = orders.placeOrder(draft);
  navigateAfterReturn(`/order?number=${order.number}`);
  return order;
}

async function showQuote() {
  quoting?.abort();
  quoting = new AbortController();
  $('#quote').value = 'Asking the carrier…';
  const quote = await quoteDelivery(destination.value, quoting.signal).catch(() => undefined);
  if (quote) $('#quote').value = `${quote.days} working days`;
}

destination.append(...COUNTRIES.map((country) => new Option(country)));
destination.addEventListener('change', () => deliveryCountry.set(destination.value));
deliveryCountry.watch((country) => {
  destination.value = country;
  drawSummary();
});
$('#get-quote').addEventListener('click', showQuote);
$('#place-order').addEventListener('click', () => checkOut());
showCart(cart);
cart.watch(drawSummary);
// A confirmation is for the cart that it showed.
cart.watch(() => dialog.close());

// Registered even with an empty cart: the site's list promises it, and its error says more than its absence.
register([...commonTools(), placeOrder(cart, checkOut)]);
