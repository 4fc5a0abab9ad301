import type { JsonObject } from '../values.js';
import { createCheck } from './check.js';
import { createFill } from './defaults.js';
import { toIssues, type Issue } from './issues.js';
import { createMend } from './mend.js';
import { indexSchema, Walk, type IndexedSchema, type StringCheck } from './walk.js';

export interface Validation {
  input: JsonObject;
  issues: Issue[];
}

/** Mends the arguments, adds the defaults, and checks the result. With no issue, `input` is what the tool gets. */
export function validate(
  schema: JsonObject | undefined,
  written: JsonObject,
  checkString?: StringCheck,
): Validation {
  const indexed = schema && indexSchema(schema);
  // The model cannot mend a broken schema, so the tool decides.
  if (!indexed) return { input: written, issues: [] };
  try {
    return validateIndexed(indexed, written, checkString);
  } catch {
    // The walk ran out of steps, or of stack.
    const issues = toIssues([{ path: [], problem: 'are too large to check. Send less in one call' }]);
    return { input: written, issues };
  }
}

function validateIndexed(
  { root, lookup }: IndexedSchema,
  written: JsonObject,
  checkString?: StringCheck,
): Validation {
  const walk = new Walk(lookup);
  const check = createCheck(walk, checkString);
  const fill = createFill(walk, check);
  const mended = (createMend(walk, check, fill)(root, written) ?? written) as JsonObject;
  const filled = fill(root, mended) as JsonObject;
  // Defaults that hold further defaults can multiply, so their size counts as work too.
  if (filled !== mended) walk.fingerprint(filled);
  const { faults } = check(root, filled);
  // A default can clash with what was written, as where only one of two fields may be given.
  if (faults.length && check(root, mended).mayFit) return { input: mended, issues: [] };
  return { input: filled, issues: toIssues(faults) };
}
