/** `builtin-tools`: tools of our own, for a site that has few or none. Each loads only if the site asks for it. */
import type { LazySources, ToolSource } from '../../agent/source.js';
import { messageOf } from '../../shared/values.js';
import { warnOnce } from '../../shared/warn.js';
import type { PageTools } from '../page/page-tools.js';
import type { Builtin, BuiltinContext, VisitorPage } from './builtin.js';
import type { BuiltinName } from './names.js';

const BUILTINS: Record<BuiltinName, () => Promise<Builtin>> = {
  read: () => import('./read/index.js'),
  navigate: () => import('./navigate/index.js'),
  ask: () => import('./ask/index.js'),
  forms: () => import('../forms/index.js'),
};

/** A call to one of a built-in's `inPage` functions. */
export interface PageCall {
  name: BuiltinName;
  method: string;
  args: unknown[];
}

/** Runs the call if this page's own tag allows it, whoever asks. */
export async function runInPage(
  page: VisitorPage,
  allowed: readonly BuiltinName[] | undefined,
  { name, method, args }: PageCall,
): Promise<unknown> {
  const { inPage = {} } = (allowed?.includes(name) && (await BUILTINS[name]())) || {};
  if (!Object.hasOwn(inPage, method)) throw new Error(`The page's builtin-tools does not allow "${name}".`);
  return inPage[method]!(page, ...(args as never[]));
}

export function builtinSources(
  wanted: () => readonly BuiltinName[] | undefined,
  page: PageTools,
  callPage: (call: PageCall) => Promise<unknown>,
): LazySources {
  const sources = new Map<BuiltinName, ToolSource | undefined>();
  async function load(name: BuiltinName) {
    const inPage = (method: string, ...args: unknown[]) => callPage({ name, method, args });
    try {
      const builtin = sources.has(name) ? undefined : await BUILTINS[name]();
      if (!sources.has(name)) sources.set(name, builtin?.createSource({ page, inPage } as BuiltinContext));
    } catch (error) {
      // The next step tries again.
      warnOnce(`The built-in "${name}" could not be loaded: ${messageOf(error)}`);
    }
    return sources.get(name) ?? [];
  }
  return async () => (await Promise.all((wanted() ?? []).map(load))).flat();
}
