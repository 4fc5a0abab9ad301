import type { LazySources, ToolSource } from '../../agent/source.js';
import { messageOf } from '../../shared/values.js';
import { warnOnce } from '../../shared/warn.js';

/** `server-tools`: the relay's own tools. `endpoint` gives nothing unless the site asks for them. */
export function relaySources(endpoint: () => URL | undefined, headers: () => Promise<Headers>): LazySources {
  let current: { href: string; source: ToolSource } | undefined;
  return async () => {
    try {
      const url = endpoint();
      if (!url) return [];
      if (current?.href !== url.href)
        current = { href: url.href, source: (await import('./source.js')).relaySource(url, headers) };
      return [current.source];
    } catch (error) {
      // The next step tries again.
      warnOnce(`server-tools could not be used: ${messageOf(error)}`);
      return [];
    }
  };
}
