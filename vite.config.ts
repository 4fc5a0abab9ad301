import minifyHtmlLiterals from '@lit-labs/rollup-plugin-minify-html-literals';
import { defineConfig } from 'vite';
import { chunkLoader } from './scripts/chunk-loader.js';
import { classicScript } from './scripts/classic-script.js';
import { embedScript } from './scripts/embed-script.js';
import { digestOfInputs } from './scripts/inputs.js';
import { stageChunks } from './scripts/stage-chunks.js';

/** Chunks name each other often, and one hash for all of them compresses to almost nothing. */
const hash = digestOfInputs().slice(0, 8);
const output = { minify: true, comments: false, chunkFileNames: `chunks/[name]-${hash}.js` };

/** The files for a script tag. Bundlers get `dist/lib`, which `tsc` writes with every dependency external. */
export default defineConfig({
  plugins: [minifyHtmlLiterals({ exclude: /node_modules/ })],
  publicDir: false,
  builder: {},
  environments: {
    client: {
      build: {
        target: 'es2022',
        lib: { entry: { 'webmcp-chat': 'src/index.ts' }, formats: ['es'] },
        rolldownOptions: {
          preserveEntrySignatures: 'allow-extension',
          // `lit` also exports LitElement, which nothing here extends.
          treeshake: { moduleSideEffects: [{ test: /[\\/]lit-element[\\/]/, sideEffects: false }] },
          output: { ...output, codeSplitting: stageChunks(), plugins: [chunkLoader()] },
        },
      },
    },
    polyfill: {
      consumer: 'client',
      build: {
        target: 'es2022',
        emptyOutDir: false,
        lib: { entry: { polyfill: 'src/polyfill/index.ts' }, formats: ['es'] },
        rolldownOptions: {
          output: {
            ...output,
            chunkFileNames: `chunks/polyfill-[name]-${hash}.js`,
            plugins: [classicScript()],
          },
        },
      },
    },
    embed: {
      consumer: 'client',
      build: {
        target: 'es2022',
        emptyOutDir: false,
        lib: {
          entry: 'src/polyfill/older-api.ts',
          formats: ['iife'],
          name: 'unused',
          fileName: () => 'embed.js',
        },
        rolldownOptions: { output: { ...output, plugins: [embedScript('dist/webmcp-chat.js')] } },
      },
    },
  },
});
