// Writes dist/. With `--if-changed`, does nothing when dist/ was built from the same files.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { digestOfInputs } from './inputs.js';
import { minifyTemplates } from './minify-templates.js';

/** Vite empties dist/ first, so a build that fails leaves no stamp. */
const STAMP = 'dist/.inputs';

const digest = digestOfInputs();
const isCurrent = existsSync(STAMP) && readFileSync(STAMP, 'utf8') === digest;
const ifChanged = process.argv.includes('--if-changed');
if (!isCurrent || !ifChanged) {
  // Any other NODE_ENV would bundle Lit's development build.
  const env = { ...process.env, NODE_ENV: 'production' };
  try {
    execSync(`vite build --logLevel ${ifChanged ? 'warn' : 'info'} && tsc -p tsconfig.build.json`, {
      env,
      stdio: 'inherit',
    });
  } catch {
    // The tool has said what is wrong.
    process.exit(1);
  }
  await minifyTemplates('dist/lib');
  writeFileSync(STAMP, digest);
}
