import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const FOLDERS = ['src', 'scripts'];
const FILES = ['package.json', 'package-lock.json', 'tsconfig.json', 'tsconfig.build.json', 'vite.config.ts'];

/** A hash of every file that dist/ is built from. */
export function digestOfInputs() {
  const inputs = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  ).filter((path) => statSync(path).isFile());
  const hash = createHash('sha256');
  for (const path of [...FILES, ...inputs].sort()) hash.update(`${path}\0`).update(readFileSync(path));
  return hash.digest('hex');
}
