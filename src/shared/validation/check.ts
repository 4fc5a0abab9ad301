import { isObject, listOf, type Json, type JsonObject } from '../values.js';
import { dependents, ownFaults, sizeProblem } from './keywords.js';
import { Verdict } from './verdict.js';
import { childOf, entriesOf, mapOf, type Node, type StringCheck, type Walk } from './walk.js';

export type Check = (node: Node, value: Json) => Verdict;

/**
 * Checks values against a schema. A page's regular expression can run for ever, so `pattern`, `patternProperties` and
 * `format` are left to the tool, and a value is refused only if it would be whichever way they came out.
 * The relay trusts its owner's schemas, and gives `checkString` for them.
 */
export function createCheck(walk: Walk, checkString?: StringCheck): Check {
  const check: Check = walk.once(checkNode, (node) => {
    if (node === false) return new Verdict().refuse('is not a known argument');
    return node === true || node === undefined ? new Verdict() : new Verdict().doubt();
  });

  function checkNode(node: JsonObject, value: Json): Verdict {
    const verdict = new Verdict();
    // OpenAPI 3.0's way to allow `null`.
    if (value === null && node.nullable === true) return verdict;
    verdict.addFaults(ownFaults(node, value, walk));
    if (verdict.faults[0]?.wrongType) return verdict;
    if (typeof value === 'string' && !verdict.faults.length && (node.pattern || node.format)) {
      const problem = checkString?.(node, value);
      if (problem) verdict.refuse(problem);
      else if (!checkString) verdict.doubt();
    }
    if (node.$ref && walk.target(node) === undefined) verdict.doubt();

    const parts = [
      walk.target(node),
      ...listOf(node.allOf),
      ...dependents(node.dependentSchemas, value),
      ...dependents(node.dependencies, value),
    ];
    for (const part of parts) if (part !== undefined && !Array.isArray(part)) verdict.add(check(part, value));
    checkUnions(node, value, verdict);
    checkConditions(node, value, verdict);
    if (Array.isArray(value)) checkContains(node, value, verdict);
    checkChildren(node, value, verdict);
    return verdict;
  }

  function checkUnions(node: JsonObject, value: Json, verdict: Verdict): void {
    if (node.anyOf) verdict.add(Verdict.any(listOf(node.anyOf).map((branch) => check(branch, value))));
    if (!node.oneOf) return;
    const branches = listOf(node.oneOf).map((branch) => check(branch, value));
    verdict.add(Verdict.any(branches));
    if (branches.filter((branch) => branch.surelyFits).length > 1)
      verdict.refuse('must match only one of the alternatives');
    else if (branches.filter((branch) => branch.mayFit).length > 1) verdict.doubt();
  }

  function checkConditions(node: JsonObject, value: Json, verdict: Verdict): void {
    if (node.not !== undefined) {
      const forbidden = check(node.not, value);
      if (forbidden.surelyFits) verdict.refuse('must not match the schema under "not"');
      else if (forbidden.mayFit) verdict.doubt();
    }
    if (node.if === undefined) return;
    const condition = check(node.if, value);
    const outcomes: Verdict[] = [];
    if (condition.mayFit) outcomes.push(new Verdict().add(condition).add(check(node.then, value)));
    if (!condition.surelyFits) outcomes.push(check(node.else, value));
    verdict.add(Verdict.any(outcomes));
    if (outcomes.length > 1) verdict.doubt();
  }

  function checkContains(node: JsonObject, items: Json[], verdict: Verdict): void {
    if (node.contains === undefined) return;
    const matches = [...items.keys()].filter((index) => check(node.contains, items[index]!).mayFit);
    for (const index of matches) verdict.addChild(index, check(node.contains, items[index]!));
    const max = verdict.inDoubt ? undefined : node.maxContains;
    const problem = sizeProblem(matches.length, node.minContains ?? 1, max, 'items that match "contains"');
    if (problem) verdict.refuse(problem);
  }

  function checkChildren(node: JsonObject, value: Json, verdict: Verdict): void {
    const patterns = isObject(value) ? Object.values(mapOf(node.patternProperties)) : [];
    const unevaluated = isObject(value) ? node.unevaluatedProperties : node.unevaluatedItems;
    for (const [key, child] of entriesOf(value)) {
      const own = childOf(node, key);
      if (own !== undefined) verdict.addChild(key, check(own, child));
      else if (patterns.length) {
        const possible =
          node.additionalProperties === false ? patterns : [...patterns, node.additionalProperties];
        verdict.addChild(key, Verdict.any(possible.map((schema) => check(schema, child))));
      } else if (unevaluated !== undefined && !verdict.covered.has(key))
        verdict.addChild(key, check(unevaluated, child));

      if (patterns.length) verdict.doubt();
      if (typeof key !== 'string' || node.propertyNames === undefined) continue;
      const name = check(node.propertyNames, key);
      if (!name.mayFit) verdict.addFaults([{ path: [key], problem: 'is not an allowed name' }]);
      else if (name.inDoubt) verdict.doubt();
    }
  }

  return check;
}
