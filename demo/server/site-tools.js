import { placeOrder } from '../shop/tools/checkout.js';
import { commonTools } from '../shop/tools/common.js';

/** The browser derives these from the forms in help.html. A test checks that the two agree. */
const HELP_FORMS = [
  {
    name: 'track_order',
    title: 'Track an order',
    description: 'Get the status of an order.',
    inputSchema: {
      type: 'object',
      properties: { number: { type: 'string', description: 'Order number' } },
      required: ['number'],
    },
  },
  {
    name: 'contact_shop',
    title: 'Write to the shop',
    description: 'Draft a message to the shop, for the visitor to send.',
    inputSchema: {
      type: 'object',
      properties: {
        topic: {
          type: 'string',
          anyOf: ['Sizing', 'Returns', 'Repairs'].map((topic) => ({
            type: 'string',
            const: topic,
            title: topic,
          })),
          enum: ['Sizing', 'Returns', 'Repairs'],
          description: 'Topic',
        },
        message: { type: 'string', description: 'Message' },
      },
      required: ['message'],
    },
  },
];

const on = (page, tools) => tools.map(({ execute: _execute, ...definition }) => ({ ...definition, page }));

/** What `site-tools` points to, made from the definitions that the pages register. */
export const SITE_TOOLS = [
  ...on('/', commonTools()),
  ...on('/checkout', [placeOrder()]),
  ...on('/help', HELP_FORMS),
];
