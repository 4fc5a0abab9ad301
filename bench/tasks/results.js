import { appendFileSync, existsSync, readFileSync } from 'node:fs';

export const keyOf = ({ model, runtime, build, id }) => JSON.stringify([model, runtime, build, id]);

export const appendResult = (file, result) => appendFileSync(file, `${JSON.stringify(result)}\n`);

/** The file's latest result for each task, build, runtime and model. */
export function readResults(file) {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  const results = lines.map((line) => JSON.parse(line));
  return [...new Map(results.map((result) => [keyOf(result), result])).values()];
}
