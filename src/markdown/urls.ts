import { MAX_SHOWN_URL } from './limits.js';

export function parseUrl(address: string, base?: string): URL | undefined {
  try {
    return address ? new URL(address, base) : undefined;
  } catch {
    return undefined;
  }
}

export const isWeb = (url?: URL): url is URL => /^https?:$/.test(url?.protocol ?? '');

export const shownUrl = ({ href }: URL): string =>
  href.length > MAX_SHOWN_URL ? `${href.slice(0, MAX_SHOWN_URL)}…` : href;
