/** The site's own word on a part of its page: `data-webmcp-chat="private"` or `"trusted"`. */
import { readKeyword } from '../../shared/keyword.js';

const ATTRIBUTE = 'data-webmcp-chat';

/** A misspelt mark counts as `private`. */
export function markOf(element: Element): 'trusted' | 'private' | undefined {
  const value = element.getAttribute(ATTRIBUTE)?.trim();
  return value ? readKeyword(ATTRIBUTE, value, ['trusted', 'private']) : undefined;
}

/** The mark that applies to an element, from it or from those around it. `private` wins. */
export function markAround(element: Element): ReturnType<typeof markOf> {
  let found: 'trusted' | undefined;
  for (let at: Element | null | undefined = element; at;) {
    const mark = markOf(at);
    if (mark === 'private') return mark;
    found ??= mark;
    at = at.assignedSlot ?? at.parentElement ?? (at.parentNode as ShadowRoot | null)?.host;
  }
  return found;
}

/** The page's JSON-LD scripts that may be read. One in the head is as private or as trusted as the body. */
export const jsonLdOf = (page: Document): { element: Element; trusted: boolean }[] =>
  [...page.querySelectorAll('script[type="application/ld+json"]')].flatMap((element) => {
    const marks = [element, page.body].map((at) => at && markAround(at));
    return marks.includes('private') ? [] : { element, trusted: marks.includes('trusted') };
  });
