/**
 * Goes to a page once the running tool has returned. A navigation that starts sooner can overtake the tool's
 * result, and then no agent can tell whether the tool worked.
 */
export function navigateAfterReturn(url) {
  setTimeout(() => location.assign(url));
}
