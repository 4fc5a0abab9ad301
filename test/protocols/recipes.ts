import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { tokensOf } from '../package/docs.js';

export const RECIPES = tokensOf('docs/backends.md', 'code');

/** The manual's tag for a protocol. */
export const tagFor = (protocol: string) =>
  RECIPES.find(({ text }) => text.includes(`protocol="${protocol}"`)).text;

/** Imports the manual's block that exports `name`, from a folder where its own imports resolve. */
export async function importRecipe(name: string) {
  mkdirSync('node_modules/.cache', { recursive: true });
  const folder = mkdtempSync(resolve('node_modules/.cache/recipe-'));
  try {
    writeFileSync(
      `${folder}/recipe.mjs`,
      RECIPES.find(({ text }) => text.includes(`export const ${name}`)).text,
    );
    return (await import(/* @vite-ignore */ `${folder}/recipe.mjs`))[name];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
