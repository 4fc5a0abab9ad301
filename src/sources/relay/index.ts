import type { LazySources, ToolSource } from '../../agent/source.js';
import { messageOf } from '../../shared/values.js';
import { warnOnce } from '../../shared/warn.js';
import type { RelayOptions } from './source.js';

/** `server-tools`: the relay's own tools. `routes` gives nothing unless the site asks for them. */
export function relaySources(
  routes: () => ((path: string) => URL) | undefined,
  options: RelayOptions,
): LazySources {
  let current: { href: string; source: ToolSource } | undefined;
  return async () => {
    try {
      const urlOf = routes();
      if (!urlOf) return [];
      const { href } = urlOf('');
      if (current?.href !== href)
        current = { href, source: (await import('./source.js')).relaySource(urlOf, options) };
      return [current.source];
    } catch (error) {
      // The next step tries again.
      warnOnce(`server-tools could not be used: ${messageOf(error)}`);
      return [];
    }
  };
}
