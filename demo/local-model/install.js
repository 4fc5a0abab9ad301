import { exec } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';

export const usesMetal = process.platform === 'darwin' && process.arch === 'arm64';

const system = { darwin: 'mac', win32: 'win' }[process.platform] ?? process.platform;
const binaries = `@node-llama-cpp/${system}-${process.arch}${usesMetal ? '-metal' : ''}`;

const here = (path) => new URL(path, import.meta.url);
const readManifest = (folder) => JSON.parse(readFileSync(here(`${folder}/package.json`), 'utf8'));

function hasPackage([name, version]) {
  const folder = `node_modules/${name}`;
  return existsSync(here(`${folder}/package.json`)) && readManifest(folder).version === version;
}

/** Installs node-llama-cpp with this computer's build alone. A plain install adds CUDA and Vulkan builds. */
export async function installEngine({ signal, report } = {}) {
  const { dependencies } = readManifest('.');
  const version = dependencies['node-llama-cpp'];
  // npm writes this file last, so an interrupted install runs again.
  const finished = existsSync(here('node_modules/.package-lock.json'));
  if (finished && Object.entries({ ...dependencies, [binaries]: version }).every(hasPackage)) return;

  report?.({ phase: 'installing' });
  const flags = '--no-save --omit=optional --ignore-scripts --no-audit --no-fund';
  try {
    await promisify(exec)(`npm install ${flags} ${binaries}@${version}`, { cwd: here('.'), signal });
  } catch (cause) {
    throw new Error(`Could not install ${binaries}.\n${cause.stderr?.trim() || cause.message}`, { cause });
  }
}
