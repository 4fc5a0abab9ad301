import { basename } from 'node:path';

const STATIC_IMPORT = /\bimport(?:\{([^}]*)\}from)?"(\.[^"]+)";/g;
const DYNAMIC_IMPORT = /\bimport\(`(\.[^`]+)`\)/g;
const RELATIVE_SCRIPT = /(?<=["`])\.\.?\/[\w/-]+\.js(?=["`])/g;

/** One loader for each folder of chunks, found by the folder's URL. */
const loaderAt = (folder) => `self[Symbol.for(new URL("${folder}",import.meta.url))]`;

/** `$load(name, ...needs)` starts a chunk and all that it needs together. A retry gets a URL of its own. */
const LOADER =
  `var $tries={},$chunks={},$load=${loaderAt('chunks/')}??=(e,...t)=>(t.map(e=>Promise.allSettled([$load(e)])),` +
  '$chunks[e]??=import(`./chunks/${e}.js${$tries[e]??""}`).catch(t=>{throw delete $chunks[e],$tries[e]="?"+Date.now(),t}));';

/**
 * A Rolldown output plugin through which chunks load each other. Firefox and older Chromium remember that an
 * import failed, so a retry needs another URL, and a static import would still name the one that failed. The
 * same goes for the entry, which a site may rename or give a `?v=2`. So every import becomes a call of `$load`.
 */
export const chunkLoader = () => ({
  name: 'chunk-loader',
  generateBundle(_options, bundle) {
    const chunks = Object.values(bundle).filter((file) => file.type === 'chunk');
    const named = (path) => chunks.find(({ fileName }) => basename(fileName) === basename(path));
    const needsOf = (chunk) => [chunk, ...chunk.imports.map(named).flatMap(needsOf)];
    const nameOf = (chunk) => `"${chunk.isEntry ? '' : basename(chunk.fileName, '.js')}"`;
    const pairs = (list, write) =>
      list
        .split(',')
        .map((item) => write(...item.split(' as '), item))
        .join();

    for (const chunk of chunks) {
      const isHere = (other) => other.isEntry || needsOf(chunk).includes(other);
      const code = chunk.code
        .replace(STATIC_IMPORT, (_, list, path) => {
          const loaded = `await $load(${nameOf(named(path))});`;
          return list ? `var{${pairs(list, (from, to) => `${from}:${to}`)}}=${loaded}` : loaded;
        })
        .replace(DYNAMIC_IMPORT, (_, path) => {
          const [target, ...needs] = new Set(needsOf(named(path)));
          return `$load(${[target, ...needs.filter((need) => !isHere(need))].map(nameOf).join()})`;
        });
      if (code.match(RELATIVE_SCRIPT)?.some(named))
        this.error(`An import in ${chunk.fileName} has a form that is new to chunk-loader.`);

      if (chunk.isEntry) {
        const [, list] = /export\{([^}]*)\};\s*$/.exec(code);
        chunk.code = `${LOADER}${code}$chunks[""]={${pairs(list, (from, to) => `${to}:${from}`)}};`;
      } else if (code !== chunk.code) chunk.code = `var $load=${loaderAt('.')};${code}`;
    }
  },
});
