import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const RELEASED_COMMIT = 'c38dd1a';

const git = (...args) => execFileSync('git', args, { cwd: ROOT, encoding: 'utf8' }).trim();

/** Checks the released commit out under .cache and builds it, once. The build's last step writes the stamp. */
export function releasedFolder() {
  const folder = join(ROOT, '.cache', `released-${RELEASED_COMMIT}`);
  if (existsSync(join(folder, 'dist/.inputs'))) return folder;
  console.log(`Building the released commit in ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  git('archive', '--output', join(folder, 'source.tar'), RELEASED_COMMIT);
  const commands =
    'tar -xf source.tar && npm ci --include=dev --ignore-scripts --no-audit && npm run --silent prepare';
  execSync(commands, { cwd: folder, stdio: 'inherit' });
  return folder;
}

/** A build is a widget, its relay and its shop. */
async function load(folder, commit) {
  const from = (path) => import(pathToFileURL(join(folder, path)).href);
  const { createChatHandler } = await from('dist/lib/server/index.js');
  const { startDemo } = await from('demo/server/demo.js');
  const { INSTRUCTIONS } = await from('demo/server/instructions.js');
  return { commit, createChatHandler, startDemo, instructions: INSTRUCTIONS };
}

export const BUILDS = {
  current: () => load(ROOT, git('describe', '--always', '--dirty')),
  released: () => load(releasedFolder(), RELEASED_COMMIT),
};
