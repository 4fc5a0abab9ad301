import type { Json, JsonObject, Outcome } from '../agent/conversation.js';
import { LIMITS } from '../agent/limits.js';
import type { Tool } from '../agent/tool.js';
import { walkSchema } from './schema-walk.js';

const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}_-]+/gu));

/** Values of the schema that a description spells out again. */
function repeatedIn(description: string, path: string, schema: JsonObject): string[] {
  const words = wordsOf(description);
  const isSaid = (value: Json | undefined) =>
    typeof value !== 'object' && words.has(String(value).toLowerCase());
  const limit = [schema.minimum, schema.maximum, schema.minLength, schema.maxLength, schema.maxItems];
  const repeats = [
    Array.isArray(schema.enum) && schema.enum.length > 1 && schema.enum.every(isSaid) && 'choices',
    /default/i.test(description) && schema.default !== undefined && isSaid(schema.default) && 'default',
    limit.some((value) => typeof value === 'number' && value > 1 && isSaid(value)) && 'limits',
    typeof schema.type === 'string' &&
      description.toLowerCase().includes(`${path} (${schema.type}`.toLowerCase()) &&
      'type',
  ];
  return repeats.flatMap((what) =>
    what ? `A description repeats the ${what} of "${path}", which the schema states.` : [],
  );
}

function patternFindings(
  path: string,
  { pattern, default: preset, examples, description }: JsonObject,
): string[] {
  if (typeof pattern !== 'string') return [];
  let expression: RegExp;
  try {
    expression = new RegExp(pattern, /\\[pu]\{/i.test(pattern) ? 'u' : '');
  } catch {
    return [`The pattern of "${path}" is not a valid regular expression.`];
  }
  const quoted =
    typeof description === 'string'
      ? /(?:e\.g\.|example)[:,]?\s*["'`]([^"'`]+)/i.exec(description)?.[1]
      : null;
  const samples = [['default', preset], ...[examples, quoted].flat().map((example) => ['example', example])];
  return samples.flatMap(([what, sample]) =>
    typeof sample === 'string' && !expression.test(sample)
      ? `The pattern of "${path}" refuses its own ${what as string}, "${sample}".`
      : [],
  );
}

/** Departures from the guide to writing tools, in a tool's definition and in the outcomes seen so far. */
export function findingsFor(tool: Tool, isAnnotated: boolean, outcomes: readonly Outcome[]): string[] {
  const findings: string[] = [];
  if (!tool.form && !isAnnotated) {
    findings.push(
      'No annotations. Set readOnlyHint if it only reads, and consequentialHint if it cannot be undone.',
    );
  }
  for (const [path, schema] of walkSchema(tool.inputSchema)) {
    const own = typeof schema.description === 'string' ? schema.description : '';
    if (path)
      findings.push(
        ...repeatedIn(`${tool.description} ${own}`, path, schema),
        ...patternFindings(path, schema),
      );
  }
  if (outcomes.some(({ code }) => code === 'execution_failed')) {
    findings.push('It threw, and the model cannot see why. Return { error: "…" } as a value.');
  }
  const longest = outcomes.reduce((most, { result }) => Math.max(most, result.length), 0);
  if (longest > LIMITS.result) {
    findings.push(
      `A result had ${longest} characters, and the model gets ${LIMITS.result} at most. Return less, or page it.`,
    );
  }
  return findings;
}
