/** How long the browser may take to start reading the file. */
const URL_LIFETIME = 60_000;

export function downloadJson(page: Document, name: string, json: string): void {
  const href = URL.createObjectURL(new Blob([json], { type: 'application/json' }));
  Object.assign(page.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFETIME);
}
