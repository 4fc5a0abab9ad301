import { documentOf } from './frames.js';

const NOT_TYPED = /^(button|checkbox|color|hidden|image|radio|range|reset|search|submit)$/;
/** What sites call a search box. */
export const QUERY_NAME = /^(?:q|s|query|search|keywords?|terms?)$/i;

export function holdsTyping(element: Element): boolean {
  if (element.matches('[contenteditable]:read-write')) return !!element.textContent.trim();
  if (!element.matches('textarea, input') || element.closest('search, [role=search]')) return false;
  const { type, name, value, defaultValue } = element as HTMLInputElement;
  if (type === 'text' && QUERY_NAME.test(name)) return false;
  // React keeps `defaultValue` equal to `value`, but the browser knows which fields a person has changed.
  return (
    !NOT_TYPED.test(type) &&
    !!value.trim() &&
    (value !== defaultValue || element.matches(':user-valid, :user-invalid'))
  );
}

/** Whether the page holds text or files of the visitor's. A search and the chat's own draft are not lost. */
export function hasTypedInput(root: ParentNode | null | undefined): boolean {
  return Array.from(root?.querySelectorAll(':not(webmcp-chat)') ?? []).some(
    (element) =>
      holdsTyping(element) ||
      hasTypedInput(element.shadowRoot ?? documentOf((element as HTMLIFrameElement).contentWindow)),
  );
}
