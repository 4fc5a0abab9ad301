import { money } from '../data/catalog.js';
import { findOrder } from '../data/orders.js';
import { commonTools } from '../tools/common.js';
import { register } from '../tools/register.js';
import { $, h } from '../views/dom.js';

const order = findOrder(new URLSearchParams(location.search).get('number') ?? '');

$(order ? '#missing' : '#found').remove();
if (order) {
  // The model is told a page's title, but not its query string.
  document.title = `Order ${order.number} · Larch & Lichen`;
  $('#number').append(order.number);
  $('#items').append(...order.items.map((item) => h('li', {}, item)));
  $('#total').append(`${money(order.total)}, delivered to ${order.country}`);
}

// The help page's track_order form leads here, and this JSON-LD is its result.
const result = order
  ? {
      '@context': 'https://schema.org',
      '@type': 'Order',
      orderNumber: order.number,
      orderStatus: 'OrderProcessing',
      description: `Being packed. ${money(order.total)}, to be delivered to ${order.country}.`,
      orderedItem: order.items.map((name) => ({ '@type': 'OrderItem', name })),
    }
  : { error: 'There is no order with that number.' };
document.head.append(h('script', { type: 'application/ld+json' }, JSON.stringify(result)));

register(commonTools());
