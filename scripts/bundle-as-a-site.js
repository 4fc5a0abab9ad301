import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Builds `import 'webmcp-chat'` as a site would, with Vite's defaults. Gives its script tags, and each file by its URL's path. */
export async function bundleAsASite() {
  await mkdir('.cache', { recursive: true });
  // Inside the package, its name resolves through its own `exports`.
  const root = await mkdtemp('.cache/site-');
  try {
    await writeFile(join(root, 'index.html'), `<script type="module">import 'webmcp-chat';</script>`);
    const env = { ...process.env, NODE_ENV: 'production' };
    await promisify(execFile)(process.execPath, ['node_modules/vite/bin/vite.js', 'build', root], { env });
    const files = {};
    for (const name of await readdir(join(root, 'dist/assets')))
      files[`/assets/${name}`] = await readFile(join(root, 'dist/assets', name), 'utf8');
    return { tags: await readFile(join(root, 'dist/index.html'), 'utf8'), files };
  } finally {
    await rm(root, { recursive: true });
  }
}
