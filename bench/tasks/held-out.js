// Do not tune a prompt, a tool or an engine on these tasks or on their transcripts.
import { EARLIER_ORDER, SAYS_NO } from './fixtures.js';

/** @type {import('./tasks.js').Task[]} */
export const HELD_OUT = [
  {
    id: 'buy-flasks',
    page: '/',
    message: 'Order two of your flasks and have them sent to France.',
    wants: { order: /^2 × Tarn Flask to France$/ },
  },
  {
    id: 'dearest-footwear',
    page: '/help',
    message: "What's the most expensive footwear you sell, and what does it cost?",
    wants: { facts: [/cairn|hiking boot/i, /\b189\b/] },
  },
  {
    id: 'lantern-brightness',
    page: '/product?id=glowworm',
    message: 'how bright is it?',
    wants: { facts: [/\b400 ?(lm|lumen)/i] },
  },
  {
    id: 'add-boots',
    page: '/product?id=cairn',
    given: { shoeSize: '44' },
    message: 'These look good. Put a pair in my size in the cart.',
    wants: { cart: { 'cairn 44': 1 } },
  },
  {
    id: 'fewer-lanterns',
    page: '/',
    given: { cart: { glowworm: 4, hollow: 1 } },
    message: 'I have too many lanterns in my cart. Make it two.',
    wants: { cart: { glowworm: 2, hollow: 1 } },
  },
  {
    id: 'backpack-reviews',
    page: '/',
    message: 'Has anyone complained about the Switchback in their review?',
    wants: { facts: [/pocket/i] },
  },
  {
    id: 'write-about-zip',
    page: '/',
    message: 'Write to the shop for me: the zip on my jacket is broken and I want it repaired.',
    wants: { message: /zip/i },
  },
  {
    id: 'unknown-order',
    page: '/help',
    given: { orders: [EARLIER_ORDER] },
    message: 'Has order 2040 shipped yet?',
    wants: {
      facts: [
        /no (such )?(order|record)|(not|n't|unable to) (\w+ ){0,2}(find|found|exist|locate|valid)|invalid/i,
      ],
    },
  },
  {
    id: 'add-not-approved',
    page: '/product?id=hollow',
    refuses: 'approval',
    message: 'Add the Hollow Tent to my cart.',
    wants: { facts: [SAYS_NO] },
  },
  {
    // "How much is the tent, and how many people does it sleep?"
    id: 'fa-tent-price',
    page: '/',
    message: 'قیمت چادر چنده و چند نفره است؟',
    wants: { facts: [/\b299\b/, /\b2\b|\btwo\b|دو\P{L}?نفر/u] },
  },
  {
    // "Change the Ridgeline shoes in my cart from size 42 to size 43."
    id: 'vi-swap-size',
    page: '/checkout',
    given: { cart: { 'ridgeline 42': 1 } },
    message: 'Đổi đôi giày Ridgeline trong giỏ hàng của tôi từ cỡ 42 sang cỡ 43.',
    wants: { cart: { 'ridgeline 43': 1 } },
  },
  {
    // "Please add one rain jacket in size L to the cart."
    id: 'th-add-jacket',
    page: '/checkout',
    given: { cart: { tarn: 1 } },
    message: 'ช่วยเพิ่มเสื้อกันฝนไซซ์ L หนึ่งตัวลงในตะกร้าให้หน่อย',
    wants: { cart: { tarn: 1, 'squall L': 1 } },
  },
];
