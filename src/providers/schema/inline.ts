import type { Json, JsonObject } from '../../agent/conversation.js';
import { isObject, listOf } from '../../shared/values.js';

/** A schema without references, `allOf` or `oneOf`, whose structural keywords have the right shapes. */
export interface Inlined {
  /** Every other keyword, as it came. */
  keywords: JsonObject;
  properties: Map<string, Inlined>;
  required: string[];
  anyOf: Inlined[];
  items?: Inlined;
  tuple?: Inlined[];
  /** The schema of properties that are not named. */
  values?: Inlined;
}

/** References may add this many characters, or twice the schema's own size if that is more. */
const INLINING_BUDGET = 20_000;
const DEEPEST_REFERENCE = 16;

const leaf = (keywords: JsonObject = {}): Inlined => ({
  keywords,
  properties: new Map(),
  required: [],
  anyOf: [],
});

/** Follows references as deep as the budget allows, so that one vast property leaves room for the others. */
export function inlineSchema(root: JsonObject): Inlined {
  const budget = Math.max(INLINING_BUDGET, 2 * JSON.stringify(root).length);
  let best = inlineToDepth(root, 1, budget);
  for (let depth = 2; best.cut && best.fits && depth <= DEEPEST_REFERENCE; depth++) {
    const deeper = inlineToDepth(root, depth, budget);
    if (!deeper.fits) break;
    best = deeper;
  }
  return best.node;
}

function inlineToDepth(root: JsonObject, depth: number, budget: number) {
  let cut = false;

  function follow(reference: string, ancestors: JsonObject[]): Inlined {
    const target = resolve(root, reference);
    if (!isObject(target)) return leaf();
    const type = typeof target.type === 'string' ? target.type : target.properties ? 'object' : null;
    if (ancestors.includes(target))
      return leaf({ type, description: 'Recursive: the same shape as the value that holds it.' });
    if (ancestors.length > depth) {
      cut = true;
      return leaf({ type });
    }
    if (budget < 0) return leaf({ type });
    budget -= JSON.stringify(target).length;
    return inline(target, [...ancestors, target]);
  }

  function inline(schema: Json | undefined, ancestors: JsonObject[]): Inlined {
    if (!isObject(schema)) return leaf();
    const child = (value: Json) => inline(value, ancestors);
    const { $ref, allOf, anyOf, oneOf, properties, required, items, prefixItems, additionalProperties } =
      schema;
    const tuple = listOf(prefixItems ?? items);
    const node: Inlined = {
      keywords: schema,
      properties: new Map(
        Object.entries(isObject(properties) ? properties : {})
          .filter(([, value]) => value !== false)
          .map(([key, value]) => [key, child(value)]),
      ),
      required: listOf(required).filter((key) => typeof key === 'string'),
      anyOf: [...listOf(anyOf), ...listOf(oneOf)].filter((branch) => branch !== false).map(child),
      items: isObject(items) ? child(items) : undefined,
      tuple: tuple.length ? tuple.map(child) : undefined,
      values: isObject(additionalProperties) ? child(additionalProperties) : undefined,
    };
    if (typeof $ref === 'string') absorb(node, follow($ref, ancestors));
    for (const part of listOf(allOf)) absorb(node, child(part));
    return node;
  }

  const node = inline(root, [root]);
  return { node, cut, fits: budget >= 0 };
}

/** Adds what `other` says to `node`. Where they disagree `node` wins, and validation has the last word. */
function absorb(node: Inlined, other: Inlined) {
  node.keywords = { ...other.keywords, ...node.keywords };
  for (const [key, property] of other.properties) {
    const own = node.properties.get(key);
    if (own) absorb(own, property);
    else node.properties.set(key, property);
  }
  node.required.push(...other.required);
  node.anyOf.push(...other.anyOf);
  node.items ??= other.items;
  node.tuple ??= other.tuple;
  node.values ??= other.values;
}

/** Follows a JSON pointer into the same document. Nothing is ever fetched. */
export function resolve(root: JsonObject, reference: string): Json | undefined {
  const [base, ...steps] = reference.split('/');
  let found: Json | undefined = base === '#' ? root : undefined;
  for (const step of steps) {
    // Unlike decodeURIComponent, this lets a stray percent sign pass.
    const decoded = new URLSearchParams(`k=${step.replace(/[+&]/g, encodeURIComponent)}`).get('k')!;
    found = (found as JsonObject | undefined)?.[decoded.replaceAll('~1', '/').replaceAll('~0', '~')];
  }
  return found;
}
