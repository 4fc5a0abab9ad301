import { isObject, listOf, type Json, type JsonObject } from '../values.js';
import type { Check } from './check.js';
import { childOf, entriesOf, mapOf, withEntries, type Node, type Walk } from './walk.js';

export type Fill = (node: Node, value: Json) => Json;

/** Adds the schema's defaults to a value, at any depth. */
export function createFill(walk: Walk, check: Check): Fill {
  const fill: Fill = walk.once(fillNode, (_node, value) => value);

  function fillNode(node: JsonObject, value: Json): Json {
    if (typeof value !== 'object' || !value) return value;
    const entries = [...entriesOf(value), ...(isObject(value) ? missingDefaults(node, value) : [])];
    const filled = withEntries(
      value,
      entries.map(([key, child]) => [key, fill(childOf(node, key), child)]),
    );
    const parts = [walk.target(node), onlyBranch(node, value), ...listOf(node.allOf)];
    return parts.reduce<Json>((result, part) => fill(part, result), filled);
  }

  function missingDefaults(node: JsonObject, value: JsonObject): [string, Json][] {
    return Object.entries(mapOf(node.properties)).flatMap(([name, property]) => {
      walk.spend(1);
      if (Object.hasOwn(value, name) || !isObject(property)) return [];
      const given = ('default' in property ? property : mapOf(walk.target(property))).default;
      // Generators give every optional field the default `null`, which a tool that updates would read as "erase".
      if (given === undefined || (given === null && !listOf(node.required).includes(name))) return [];
      // A default that its own schema refuses is the page's slip.
      return check(property, given).mayFit ? [[name, given] as [string, Json]] : [];
    });
  }

  /** Where several branches fit, one's defaults would make a choice that the model did not make. */
  function onlyBranch(node: JsonObject, value: Json): Node {
    const options = listOf(node.anyOf ?? node.oneOf);
    let branches = options.filter((option) => check(option, value).mayFit);
    if (!branches.length) branches = options.filter((option) => check(option, fill(option, value)).mayFit);
    return branches.length === 1 ? branches[0] : undefined;
  }

  return fill;
}
