import { shadowRootsIn } from '../../shared/forms/shadow-roots.js';

/** Our window and those around it, innermost first. */
export function ancestry(): Window[] {
  const chain: Window[] = [window];
  while (chain.at(-1)!.parent !== chain.at(-1)) chain.push(chain.at(-1)!.parent);
  return chain;
}

/** A window's document, unless it is another origin's. */
export function documentOf(view: Window | null | undefined): Document | undefined {
  try {
    return view?.document;
  } catch {
    return undefined;
  }
}

/** The outermost document that we can read: the page, when the assistant is in a frame of its own origin. */
export const pageDocument = (): Document => ancestry().map(documentOf).findLast(Boolean)!;

/** As `querySelectorAll`, in open shadow roots too. It reads every element. */
export function queryDeep<Found extends Element>(root: ParentNode | undefined, selector: string): Found[] {
  return (root ? [root, ...shadowRootsIn(root)] : []).flatMap((tree) => [
    ...tree.querySelectorAll<Found>(selector),
  ]);
}

/** Firefox makes no `WeakRef` of another origin's window, so closed ones are taken out by hand. */
const ids = new Map<Window, string>();

/**
 * Tells frames apart, since two may register one name. The id comes from the frame's place, so it is the
 * same after a page load, and then stays with the frame when its neighbours come and go.
 */
export function frameId(view: Window): string {
  let id = ids.get(view);
  if (id !== undefined) return id;
  const { parent } = view;
  let index = 0;
  if (parent && parent !== view) while (index < parent.length && parent[index] !== view) index++;
  id = parent && parent !== view ? `${frameId(parent)}/${index}` : '';
  for (const other of ids.keys()) if (other.closed) ids.delete(other);
  while ([...ids.values()].includes(id)) id += '+';
  ids.set(view, id);
  return id;
}
