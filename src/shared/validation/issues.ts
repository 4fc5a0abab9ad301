export interface Issue {
  /** A JSON Pointer into the arguments. */
  path: string;
  message: string;
}

export const MAX_FAULTS = 10;
const MAX_MESSAGE = 600;

export interface Fault {
  /** From the value that was checked down to the part that is wrong. */
  path: (string | number)[];
  /** Ends a sentence about that part: "must be a number". */
  problem: string;
  /** The value is of another type altogether. */
  wrongType?: boolean;
}

/** Explains a union that no branch fits by the branches that came nearest, which are the ones the model meant. */
export function nearestFaults(branches: Fault[][]): Fault[] {
  const distance = (faults: Fault[]) =>
    faults.some(({ wrongType, path }) => wrongType && !path.length) ? Infinity : faults.length;
  const least = Math.min(...branches.map(distance));
  const nearest = branches.filter((faults) => distance(faults) === least).flat();
  const [first] = nearest;
  const isChoice = ({ path, problem }: Fault) =>
    problem.startsWith('must be ') && String(path) === String(first?.path);
  if (!first || !nearest.every(isChoice)) return nearest;
  const choices = new Set(nearest.map(({ problem }) => problem.slice('must be '.length)));
  return [{ ...first, problem: `must be ${[...choices].join(' or ')}`.slice(0, MAX_MESSAGE) }];
}

/** Puts faults in words from which a model can correct its call. */
export function toIssues(faults: Fault[]): Issue[] {
  const issues = faults.map(({ path, problem }) => ({
    path: path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join(''),
    message: `${path.join('.') || 'The arguments'} ${problem}.`.slice(0, MAX_MESSAGE),
  }));
  return [...new Map(issues.map((issue) => [issue.message, issue])).values()];
}
