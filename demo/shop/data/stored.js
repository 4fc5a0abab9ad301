/** A JSON value in localStorage, which every page and tab of the shop shares. */
export function stored(name, initial) {
  const key = `shop.${name}`;
  const changes = new EventTarget();
  const get = () => JSON.parse(localStorage.getItem(key)) ?? initial;

  return {
    get,
    set(value) {
      localStorage.setItem(key, JSON.stringify(value));
      changes.dispatchEvent(new Event('change'));
    },
    /** Calls back now, and after each change. */
    watch(callback) {
      const notify = () => callback(get());
      changes.addEventListener('change', notify);
      addEventListener('storage', (event) => event.key === key && notify());
      addEventListener('pageshow', (event) => event.persisted && notify());
      notify();
    },
  };
}
