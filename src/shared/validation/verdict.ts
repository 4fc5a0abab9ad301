import { MAX_FAULTS, nearestFaults, type Fault } from './issues.js';

/** Whether a value fits a schema: no, yes, or perhaps, where that hangs on something that is left to the tool. */
export class Verdict {
  readonly faults: Fault[] = [];
  /** The fields or items that some schema spoke of. `unevaluatedProperties` is about the others. */
  readonly covered = new Set<string | number>();
  inDoubt = false;

  get mayFit(): boolean {
    return !this.faults.length;
  }

  get surelyFits(): boolean {
    return this.mayFit && !this.inDoubt;
  }

  doubt(): this {
    this.inDoubt = true;
    return this;
  }

  refuse(problem: string): this {
    return this.addFaults([{ path: [], problem }]);
  }

  addFaults(faults: Fault[]): this {
    this.faults.push(...faults.slice(0, MAX_FAULTS - this.faults.length));
    return this;
  }

  /** Adds the verdict of another schema that the same value must fit. */
  add(other: Verdict): this {
    for (const key of other.covered) this.covered.add(key);
    this.inDoubt ||= other.inDoubt;
    return this.addFaults(other.faults);
  }

  /** Adds the verdict on one field or item. */
  addChild(key: string | number, child: Verdict): void {
    this.covered.add(key);
    this.inDoubt ||= child.inDoubt;
    if (this.faults.length < MAX_FAULTS)
      this.addFaults(child.faults.map((fault) => ({ ...fault, path: [key, ...fault.path] })));
  }

  /** The verdict on a value that must fit at least one of some schemas. */
  static any(branches: Verdict[]): Verdict {
    const verdict = new Verdict();
    const fitting = branches.filter((branch) => branch.mayFit);
    if (!fitting.length) return verdict.addFaults(nearestFaults(branches.map(({ faults }) => faults)));
    const sure = fitting.filter((branch) => branch.surelyFits);
    for (const branch of sure) verdict.add(branch);
    const surelyCovered = verdict.covered.size;
    for (const branch of fitting) verdict.add(branch);
    verdict.inDoubt = !sure.length || verdict.covered.size > surelyCovered;
    return verdict;
  }
}
