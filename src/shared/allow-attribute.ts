/** Whether an iframe's `allow` attribute gives the `tools` feature to a document of `origin` inside it. */
export function allowsTools(iframe: Element, parentOrigin: string, origin: string): boolean {
  const directive = (iframe.getAttribute('allow') ?? '')
    .split(';')
    .map((text) => text.trim().split(/\s+/))
    .find(([feature]) => feature === 'tools');
  if (!directive) return origin === parentOrigin;

  const src = !iframe.hasAttribute('srcdoc') && iframe.getAttribute('src');
  const allowlist = directive.length > 1 ? directive.slice(1) : ["'src'"];
  return allowlist.some((entry) => {
    switch (entry.toLowerCase()) {
      case '*':
        return true;
      case "'self'":
        return origin === parentOrigin;
      case "'src'":
        return origin === ((src && originOf(src, iframe.baseURI)) || parentOrigin);
      default:
        return origin === originOf(entry);
    }
  });
}

/** Nothing for a URL such as `about:blank`, whose document takes its parent's origin. */
function originOf(url: string, base?: string) {
  try {
    const { origin } = new URL(url, base);
    return origin === 'null' ? undefined : origin;
  } catch {
    return undefined;
  }
}
