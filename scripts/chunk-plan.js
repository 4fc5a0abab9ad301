import { resolve } from 'node:path';

/** The loop, the tools and the panel each load their part for calls, always together. */
const CALL_PARTS = ['agent/calls.ts', 'sources/page/execute.ts', 'ui/calls/run.ts'];
/** These are rarely loaded, and bring their own copy of what they share, which would otherwise be split off. */
const SELF_CONTAINED = /\/src\/(frame-host|inspection|sources\/page\/page-result)\.ts$/;
const IN_ENTRY = /node_modules|\/(launcher|element-events|element-properties)\.ts$/;

const CALLS = '\0/calls';

/** A Vite plugin that cuts the script-tag build so that opening the panel is one request, and a first call one more. */
export const chunkPlan = () => ({
  name: 'chunk-plan',
  apply: 'build',
  enforce: 'pre',
  async resolveId(source, importer = '', { kind }) {
    const [path, inherited] = importer.split('?copy=');
    const copy = inherited ?? SELF_CONTAINED.exec(path)?.[1].replaceAll('/', '-');
    if (!copy && kind !== 'dynamic-import') return undefined;
    const { id } = await this.resolve(source, path);
    if (copy) return IN_ENTRY.test(id) ? id : `${id}?copy=${copy}`;
    return CALL_PARTS.some((part) => id.endsWith(`/src/${part}`)) ? CALLS : id;
  },
  load(id) {
    if (id === CALLS)
      return CALL_PARTS.map((part) => `export * from ${JSON.stringify(resolve('src', part))};`).join('\n');
    // `format` is left to the tool, so the validator's checks for it, nearly half of its size, would never run.
    return id.endsWith('/@cfworker/json-schema/dist/esm/format.js') ? 'export const format = {};' : undefined;
  },
});
