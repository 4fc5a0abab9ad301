/** Unguessable. `randomUUID` would do, but plain HTTP pages lack it. */
export const newId = (): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join('');
