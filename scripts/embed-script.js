import { readFileSync } from 'node:fs';

/** A classic script is decoded in the page's encoding, unless its server names one. */
const toAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * A Rolldown output plugin that puts the widget's built ES entry, as a classic script, in front of this build's
 * code. Both scripts then share one folder of chunks. A classic script has no `import.meta`, and from another
 * origin its `import()` has no base URL, so the script's own URL stands in for both.
 */
export const embedScript = (entryPath) => ({
  name: 'embed-script',
  generateBundle(_options, bundle) {
    let widget = readFileSync(entryPath, 'utf8');
    const replaceOnce = (pattern, replacement) => {
      const parts = widget.split(pattern);
      if (parts.length !== 2) this.error(`${entryPath} should have ${pattern} exactly once.`);
      widget = parts.join(replacement);
    };
    replaceOnce('import.meta.url', '$src');
    replaceOnce('import(`./chunks/', 'import(`${new URL("chunks/",$src)}');
    replaceOnce(/export\{[^}]*\};/, '');
    const entry = Object.values(bundle).find((file) => file.isEntry);
    const source = 'document.currentScript.src||document.baseURI';
    entry.code = toAscii(`"use strict";($src=>{${widget}})(${source});${entry.code}`);
  },
});
