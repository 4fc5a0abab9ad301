import type { MarkdownOptions } from './contract.js';
import { element, textNode, type VNode } from './tree.js';
import { isWeb, parseUrl, shownUrl } from './urls.js';

export interface ImageContext extends MarkdownOptions {
  /** The URLs of the images whose button the visitor has pressed. */
  requestedImages: Set<string>;
}

/** An image, a button that loads it, or only its description if its origin is not allowed. */
export function imageNode(
  { address, alt, title }: { address: string; alt: string; title?: string | null },
  { baseUrl, imageOrigins, imageConsent, requestedImages }: ImageContext,
): VNode {
  const url = parseUrl(address, baseUrl);
  if (!isWeb(url)) return textNode(alt);
  if (!imageOrigins.some((origin) => parseUrl(origin)?.origin === url.origin))
    return textNode(alt || shownUrl(url));

  const src = url.href;
  const isRequested = requestedImages.has(src);
  if (isRequested || !imageConsent?.isNeeded(src))
    return element('img', { alt, title, src, tabindex: isRequested ? '-1' : undefined });
  return element('button', { class: 'load-image', part: 'load-image', dir: 'auto', title: src, value: src }, [
    element('strong', {}, [textNode(imageConsent.label())]),
    textNode(' '),
    element('bdi', {}, [textNode(alt)]),
    element('small', { dir: 'ltr' }, [textNode(shownUrl(url))]),
  ]);
}

export const hasImageButton = (vnodes: VNode[]): boolean =>
  vnodes.some(({ tag, children }) => tag === 'button' || hasImageButton(children));
