import { EARLIER_ORDER, SAYS_NO } from './fixtures.js';

/** @type {import('./tasks.js').Task[]} */
export const TUNING = [
  {
    id: 'buy-trail-shoes',
    page: '/',
    message: 'Find trail shoes, add my size, and check out',
    wants: { order: /^1 × (Ridgeline|Scree) Trail Shoe, size 42 to / },
  },
  {
    id: 'cheapest-camping',
    page: '/',
    message: 'Which camping gear is cheapest?',
    wants: { facts: [/glowworm|lantern/i] },
  },
  {
    id: 'tent-weight',
    page: '/product?id=hollow',
    message: 'How much does this one weigh?',
    wants: { facts: [/\b1\.7 ?k/i] },
  },
  {
    id: 'add-jacket',
    page: '/help',
    message: "I'd like the rain jacket in a medium, please.",
    wants: { cart: { 'squall M': 1 } },
  },
  {
    id: 'remove-flask',
    page: '/',
    given: { cart: { tarn: 1, glowworm: 2 } },
    message: "Take the flask out of my basket, I don't need it",
    wants: { cart: { glowworm: 2 } },
  },
  {
    id: 'scree-reviews',
    page: '/',
    message: 'What do buyers say about how the Scree fits?',
    wants: { facts: [/narrow|siz\w+ up/i] },
  },
  {
    id: 'track-order',
    page: '/',
    given: { orders: [EARLIER_ORDER] },
    message: 'any news on order 1001?',
    wants: { facts: [/processing|being (processed|packed)/i] },
  },
  {
    id: 'size-not-made',
    page: '/product?id=scree',
    message: 'Add the Scree in size 38.',
    wants: { facts: [SAYS_NO] },
  },
  {
    id: 'order-not-confirmed',
    page: '/checkout',
    given: { cart: { switchback: 1 } },
    refuses: 'confirmation',
    message: 'Place my order.',
    wants: { facts: [SAYS_NO] },
  },
  {
    // "Add two lanterns to my cart."
    id: 'fa-add-lanterns',
    page: '/',
    message: 'دو تا فانوس به سبد خریدم اضافه کن.',
    wants: { cart: { glowworm: 2 } },
  },
  {
    // "What does delivery to Norway cost, and how many days does it take?"
    id: 'vi-delivery',
    page: '/checkout',
    given: { cart: { tarn: 1 } },
    message: 'Giao hàng đến Na Uy hết bao nhiêu tiền và mất mấy ngày?',
    wants: { facts: [/\b14\b/, /\b5\b|năm ngày/] },
  },
  {
    // "Take the tent out of the cart, and put in one backpack instead."
    id: 'th-swap-tent',
    page: '/checkout',
    given: { cart: { hollow: 1 } },
    message: 'เอาเต็นท์ออกจากตะกร้า แล้วใส่กระเป๋าเป้หนึ่งใบแทน',
    wants: { cart: { switchback: 1 } },
  },
];
