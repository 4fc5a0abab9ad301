export interface ParsedOrigins {
  origins: string[];
  /** Entries that name no trustworthy origin. One of them would make the browser refuse the whole listing. */
  refused: string[];
}

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;

/** Splits a list as people type it: by spaces, commas, semicolons or line breaks, with or without quotes. */
export function parseOrigins(
  list: string | readonly string[] | null | undefined,
  allowHttp = false,
): ParsedOrigins {
  const origins = new Set<string>();
  const refused: string[] = [];
  for (const entry of String(list ?? '').match(/[^\s,;"'“”‘’\u200b]+/g) ?? []) {
    const url = /^https?:\/\/[^*]+$/i.test(entry) && URL.canParse(entry) && new URL(entry);
    if (url && (allowHttp || url.protocol === 'https:' || LOOPBACK.test(url.hostname)))
      origins.add(url.origin);
    else refused.push(entry);
  }
  return { origins: [...origins], refused };
}
