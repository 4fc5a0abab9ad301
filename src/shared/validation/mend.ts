import { isObject, listOf, parseJson, type Json, type JsonObject } from '../values.js';
import type { Check } from './check.js';
import type { Fill } from './defaults.js';
import { kindFault, optionsOf } from './keywords.js';
import { faultsInText } from './parse.js';
import { childOf, entriesOf, withEntries, type Node, type Walk } from './walk.js';

/** A mended value, or `undefined` if it can be read in more than one way. */
type Reading = Json | undefined;

/** In much of the world "1.500" is fifteen hundred. */
const MAYBE_THOUSANDS = /^\s*-?[1-9]\d{0,2}\.\d{3}\s*$/;

/** The value that a string holds as JSON, if it holds one beyond doubt and without loss. */
function decode(value: Json): Json[] {
  if (typeof value !== 'string' || MAYBE_THOUSANDS.test(value)) return [];
  const decoded = parseJson(value);
  return decoded === undefined || faultsInText(value).length ? [] : [decoded];
}

/** The options that are spelled like the value, but for letter case or quotes. */
function lookalikes(node: JsonObject, value: Json): Json[] {
  if (typeof value === 'object') return [];
  const spelling = String(value).toLowerCase();
  return (optionsOf(node) ?? []).filter(
    (option) => typeof option === 'string' && option.toLowerCase() === spelling,
  );
}

/** Mends the slips that models make, where there is exactly one reading. A part that fits is never touched. */
export function createMend(walk: Walk, check: Check, fill: Fill): (node: Node, value: Json) => Reading {
  const accepts = (node: Node, value: Json) =>
    check(node, value).mayFit || check(node, fill(node, value)).mayFit;
  const mend = walk.once<Reading>(mendNode, (_node, value) => value);

  function mendNode(node: JsonObject, value: Json): Reading {
    if (accepts(node, value)) return value;
    const steps: ((value: Json) => Reading)[] = [
      (next) => mendKind(node, next),
      (next) => mendChildren(node, next),
      ...[walk.target(node), ...listOf(node.allOf)].map((part) => (next: Json) => mend(part, next)),
      (next) => mendUnion(listOf(node.anyOf), next),
      (next) => mendUnion(listOf(node.oneOf), next),
      (next) => (node.if === undefined ? next : mendConditional(node, next)),
    ];
    return steps.reduce<Reading>((next, step) => (next === undefined ? next : step(next)), value);
  }

  function mendKind(node: JsonObject, value: Json): Reading {
    if (!kindFault(node, value, walk)) return value;
    const readings = [...decode(value), ...lookalikes(node, value)];
    return only(
      readings.filter((reading) => !kindFault(node, reading, walk)),
      value,
    );
  }

  function mendChildren(node: JsonObject, value: Json): Reading {
    const entries: [string | number, Json][] = [];
    for (const [key, child] of entriesOf(value)) {
      const schema = childOf(node, key);
      const isLeftOut =
        child === null && isObject(value) && !listOf(node.required).includes(key) && !accepts(schema, null);
      if (isLeftOut) continue;
      const reading = mend(schema, child);
      if (reading === undefined) return undefined;
      entries.push([key, reading]);
    }
    return withEntries(value, entries);
  }

  function mendUnion(branches: Json[], value: Json): Reading {
    if (branches.some((branch) => accepts(branch, value))) return value;
    const readings: Json[] = [];
    for (const branch of branches) {
      const reading = mend(branch, value);
      if (reading === undefined) return undefined;
      if (accepts(branch, reading)) readings.push(reading);
    }
    return only(readings, value);
  }

  function mendConditional(node: JsonObject, value: Json): Reading {
    const { mayFit, surelyFits } = check(node.if, value);
    return mayFit === surelyFits ? mend(mayFit ? node.then : node.else, value) : value;
  }

  /** The one reading, however often it is listed. With none, the value stays as it was written. */
  function only(readings: Json[], written: Json): Reading {
    if (readings.length > 1 && new Set(readings.map((reading) => walk.fingerprint(reading))).size > 1)
      return undefined;
    return readings.length ? readings[0] : written;
  }

  return mend;
}
