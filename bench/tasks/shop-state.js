// The shop's localStorage, which has the same form in both builds.

const lineOf = ([item, quantity]) => {
  const [id, size] = item.split(' ');
  return { id, size, quantity };
};

/** A task's starting state, as Playwright's `storageState`. */
export function storageFor(origin, { cart = {}, orders = [], shoeSize = '42' } = {}) {
  const values = { cart: Object.entries(cart).map(lineOf), orders, 'shoe-size': shoeSize };
  const localStorage = Object.entries(values).map(([name, value]) => ({
    name: `shop.${name}`,
    value: JSON.stringify(value),
  }));
  return { cookies: [], origins: [{ origin, localStorage }] };
}

/** The cart in the form that tasks use, and the orders that were placed since the start. */
export async function readShop(page, given = {}) {
  const [lines, orders] = await page.evaluate(() =>
    ['cart', 'orders'].map((name) => JSON.parse(localStorage.getItem(`shop.${name}`))),
  );
  return {
    cart: Object.fromEntries(lines.map(({ id, size, quantity }) => [size ? `${id} ${size}` : id, quantity])),
    newOrders: orders
      .slice(given.orders?.length)
      .map(({ items, country }) => `${items.join('; ')} to ${country}`),
  };
}
