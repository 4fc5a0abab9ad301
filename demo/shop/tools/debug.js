/** The model is offered it only when the element has `debug`. */
export const dumpState = (cart, orders) => ({
  name: 'dump_state',
  title: 'Dump the shop’s state',
  description: 'Get the raw cart and orders, to debug the shop.',
  annotations: { readOnlyHint: true, debugging: true },
  execute: () => ({ cart: cart.lines(), orders: orders.get() }),
});
