/** A tab stores one user's chat at a time. `widget` and `own` are the key prefixes of the widget and of that user. */

/** By widget: the records that a page without a user took out of `sessionStorage`. */
const heldInMemory = new Map<string, [key: string, value: string][]>();

function removeOthers(widget: string, own: string) {
  const others = Object.entries<string>(sessionStorage).filter(
    ([key]) => key.startsWith(`${widget}:`) && !key.startsWith(own),
  );
  for (const [key] of others) sessionStorage.removeItem(key);
  return others;
}

export function eraseOtherUsers(widget: string, own: string): void {
  removeOthers(widget, own);
  heldInMemory.delete(widget);
}

/**
 * A page without a user may follow a logout, or may name its user late. So it moves the previous user's records
 * into memory, where they end with the page, and puts them back if it names that user after all.
 */
export function prepareTabFor(widget: string, own: string, hasUser: boolean): void {
  const held = heldInMemory.get(widget) ?? [];
  if (hasUser) {
    eraseOtherUsers(widget, own);
    for (const [key, value] of held) if (key.startsWith(own)) sessionStorage.setItem(key, value);
    return;
  }
  heldInMemory.set(widget, [...held, ...removeOthers(widget, own)]);
  addEventListener('pagehide', () => heldInMemory.delete(widget), { once: true });
}
