import type { OutputUnit } from '@cfworker/json-schema';
import type { Issue } from '../tool.js';

const MAX_ISSUES = 10;
const MAX_MESSAGE = 600;

/** These only say that something inside them failed, and that has an error of its own. */
const CONTAINERS =
  /^(\$ref|allOf|anyOf|if|(prefix|additional|unevaluated)?items|(pattern|additional|unevaluated)?properties)$/i;

function toIssue({ keyword, instanceLocation, error }: OutputUnit): Issue {
  const missing = keyword === 'required' ? `/${/"(.*)"/s.exec(error)?.[1]}` : '';
  const path = decodeURI(instanceLocation.slice(1)) + missing;
  const name = path.slice(1).replaceAll('/', '.') || 'The arguments';
  const say = (text: string) => ({ path, message: `${name} ${text}`.slice(0, MAX_MESSAGE) });
  if (missing) return say('is required.');
  if (keyword === 'false') return say('is not a known argument.');
  if (keyword === 'enum') return say(error.replace('Instance does not match any of', 'must be one of'));
  if (keyword === 'const') return say(error.replace('Instance does not match', 'must be'));
  if (keyword !== 'type') return say(`is not valid: ${error}`);
  const types = error.slice(error.indexOf('Expected')).match(/(?<=")\w+/g) ?? [];
  return say(
    `must be ${types.map((type) => (type === 'null' ? type : `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`)).join(' or ')}.`,
  );
}

/** The validator's errors, in words from which a model can correct its call. */
export function toIssues(errors: OutputUnit[]): Issue[] {
  const causes = errors.filter(({ keyword }) => !CONTAINERS.test(keyword)).slice(0, MAX_ISSUES * 10);
  // The validator also counts a known property that failed as an additional one.
  const isEcho = ({ keyword, instanceLocation }: OutputUnit) =>
    keyword === 'false' &&
    causes.some(
      (other) => other.keyword !== 'false' && `${other.instanceLocation}/`.startsWith(`${instanceLocation}/`),
    );
  const issues = (causes.length ? causes : errors).filter((error) => !isEcho(error)).map(toIssue);
  return [...new Map(issues.map((issue) => [issue.message, issue])).values()].slice(0, MAX_ISSUES);
}
