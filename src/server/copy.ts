import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CliError } from '../shared/cli-error.js';

/** Chunks go first, so that a live site never has an entry whose chunks are missing. */
const BROWSER_FILES = ['chunks', 'polyfill.js', 'webmcp-chat.js', 'embed.js'];

/** Copies the browser files. Older chunks stay, for the pages that are still open. */
export function copy(folder: string): void {
  const dist = fileURLToPath(new URL('../..', import.meta.url));
  const missing = BROWSER_FILES.find((name) => !existsSync(join(dist, name)));
  if (missing) throw new CliError(`${join(dist, missing)} is missing. Run "npm run build" in webmcp-chat.`);
  for (const name of BROWSER_FILES) cpSync(join(dist, name), join(folder, name), { recursive: true });
  console.log(
    `Copied the browser files to ${resolve(folder)}. Load embed.js from there in your pages' <head>.`,
  );
}
