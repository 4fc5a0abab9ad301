import { dereference, validate as check, type Schema } from '@cfworker/json-schema';
import type { Json, JsonObject } from '../conversation.js';
import type { Issue } from '../tool.js';
import { fits, withDefaults, type Lookup } from './defaults.js';
import { toIssues } from './issues.js';
import { loosen } from './loosen.js';

const prepared = new WeakMap<JsonObject, { schema: Schema; lookup: Lookup }>();

export function validate(
  original: JsonObject | undefined,
  written: JsonObject,
): { input: JsonObject; issues: Issue[] } {
  const asWritten = { input: written, issues: [] };
  if (!original) return asWritten;
  try {
    if (!prepared.has(original)) {
      const text = JSON.stringify(original);
      const schema = loosen(JSON.parse(text) as Json, /"(pattern|format)":"/.test(text)) as Schema;
      prepared.set(original, { schema, lookup: dereference(schema) });
    }
    const { schema, lookup } = prepared.get(original)!;
    const input = withDefaults(written, schema, lookup) as JsonObject;
    const { errors } = check(input, schema, undefined, lookup, false);
    // A default can clash with what was written, as where only one of two fields may be given.
    return errors.length && fits(written, schema, lookup) ? asWritten : { input, issues: toIssues(errors) };
  } catch {
    // The schema itself is broken, say by a `$ref` to nowhere. The model cannot mend that, so the tool decides.
    return asWritten;
  }
}
