import { readFileSync } from 'node:fs';
import { create, ts } from '@custom-elements-manifest/analyzer';
import { readSettings } from './settings.js';
import { readTheming } from './theming.js';

const SOURCE = 'src/element/element.ts';
/** Where users find the class. */
const ENTRY = 'dist/lib/index.js';
const LIFECYCLE = /Callback$/;

const isPublic = ({ name, privacy = 'public', static: isStatic }) =>
  privacy === 'public' && !isStatic && !LIFECYCLE.test(name);

/** The custom-elements manifest of the public surface. */
export function createManifest() {
  const modules = [ts.createSourceFile(SOURCE, readFileSync(SOURCE, 'utf8'), ts.ScriptTarget.ES2022, true)];
  const analysed = create({ modules });
  const element = analysed.modules.flatMap((module) => module.declarations).find(({ tagName }) => tagName);
  const settings = readSettings();
  const declaration = { name: element.name, module: ENTRY };
  return {
    schemaVersion: analysed.schemaVersion,
    modules: [
      {
        kind: 'javascript-module',
        path: ENTRY,
        declarations: [
          {
            ...element,
            superclass: { name: 'ReactiveElement', package: '@lit/reactive-element' },
            members: [...element.members.filter(isPublic), ...settings.members],
            attributes: settings.attributes,
            ...readTheming(),
          },
        ],
        exports: [
          { kind: 'js', name: element.name, declaration },
          { kind: 'custom-element-definition', name: element.tagName, declaration },
        ],
      },
    ],
  };
}
