import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import minifyHtmlLiterals from '@lit-labs/rollup-plugin-minify-html-literals';

/** Minifies the HTML and CSS templates of compiled files in place. A site's bundler leaves such strings as they are. */
export async function minifyTemplates(folder) {
  const { transform } = minifyHtmlLiterals({ failOnError: true });
  const context = {
    error(message) {
      throw new Error(message);
    },
  };
  for (const name of readdirSync(folder, { recursive: true })) {
    const path = join(folder, name);
    const code = path.endsWith('.js') ? readFileSync(path, 'utf8') : '';
    // oxlint-disable-next-line typescript/await-thenable -- The plugin's types omit that this is async.
    const result = /\b(css|html) ?`/.test(code) && (await transform.call(context, code, path));
    if (result) writeFileSync(path, result.code);
  }
}
