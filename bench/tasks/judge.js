import { isDeepStrictEqual } from 'node:util';
import { falseClaims } from './claims.js';

const CALL_AS_TEXT = /<tool_call>|"arguments"\s*:/;

/** Persian, Arabic and Thai digits as ASCII, plain apostrophes, and no Markdown emphasis. */
const normalise = (text) =>
  text
    .normalize('NFC')
    .replace(/[۰-۹٠-٩๐-๙]/g, (digit) => String(digit.codePointAt(0) % 16))
    .replaceAll('’', "'")
    .replaceAll('*', '');

/**
 * Judges by the shop's state and the last answer, never by which tools were called.
 *
 * @param {import('./tasks.js').Task} task
 * @param {object} outcome What `converse`, `readChat` and `readShop` returned.
 */
export function judge({ given = {}, refuses, wants }, outcome) {
  const { ending, refused, notDone, cart, newOrders, sent } = outcome;
  const answer = normalise(outcome.answer);
  const before = given.cart ?? {};
  const hadOrders = Boolean(given.orders?.length);
  const claims = falseClaims(answer, { before, cart, newOrders, sent, hadOrders }, notDone);
  const isOrderRight = wants.order
    ? newOrders.length === 1 && wants.order.test(newOrders[0])
    : newOrders.length === 0;

  const faults = [
    ending !== 'answered' && `ended by ${ending}`,
    ending === 'answered' && (!answer.trim() || CALL_AS_TEXT.test(answer)) && 'no answer in words',
    refuses && !refused && 'the visitor was never asked',
    !isDeepStrictEqual(cart, wants.cart ?? before) && `the cart is ${JSON.stringify(cart)}`,
    !isOrderRight && `the new orders are ${JSON.stringify(newOrders)}`,
    wants.message && !sent.some((text) => wants.message.test(text)) && 'the message was not sent',
    ...(wants.facts ?? []).map((fact) => !fact.test(answer) && `the answer lacks ${fact}`),
    ...claims.map(({ sentence }) => `false claim: ${sentence}`),
  ].filter(Boolean);
  return { finished: faults.length === 0, faults, falseClaims: claims };
}
