import { pageLine } from '../agent/page-line.js';
import { abortable, shorten } from '../shared/values.js';

/** What the model is told about where the visitor is. Query strings and fragments can hold secrets, and stay out. */
export interface PageFacts {
  title?: string;
  path?: string;
  lang?: string;
  /** What the site's `context()` gave. */
  context?: string;
}

const MAX_CONTEXT = 20_000;
const CONTEXT_TIMEOUT = 5000;

export async function factsOf(
  page: Document | undefined,
  lang: string | undefined,
  context?: () => unknown,
): Promise<PageFacts> {
  const facts = { title: page?.title, path: page?.location.pathname, lang };
  try {
    const value =
      context && (await abortable(Promise.resolve(context()), AbortSignal.timeout(CONTEXT_TIMEOUT)));
    return {
      ...facts,
      context: typeof value === 'string' || value == null ? (value ?? '') : JSON.stringify(value),
    };
  } catch (error) {
    console.error('webmcp-chat: context() failed, so the message goes without it.', error);
    return facts;
  }
}

export function describePage({ title = '', path, lang, context = '' }: PageFacts): string {
  const now = new Date();
  // Local time in ISO form, without the cost of loading a locale's formats.
  const local = new Date(+now - now.getTimezoneOffset() * 60_000).toISOString();
  const weekday = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'][
    now.getDay()
  ];
  // The first `DateTimeFormat` of a page takes about 20 ms.
  const { Temporal } = globalThis as { Temporal?: { Now: { timeZoneId(): string } } };
  const timeZone = Temporal?.Now.timeZoneId() ?? new Intl.DateTimeFormat().resolvedOptions().timeZone;
  return [
    `Now: ${weekday} ${local.slice(0, 10)} ${local.slice(11, 16)} (${timeZone})`,
    lang && `Language: ${lang}`,
    path && pageLine({ title, path }),
    shorten(context, MAX_CONTEXT),
  ]
    .filter(Boolean)
    .join('\n');
}
