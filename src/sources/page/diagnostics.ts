import { allowsTools } from '../../shared/allow-attribute.js';
import { warnOnce } from '../../shared/warn.js';
import { dropsHints, isOurPolyfill } from './dialect.js';
import type { Discovery } from './discovery.js';
import { documentOf, queryDeep } from './frames.js';
import type { ParsedOrigins } from './origins.js';
import { onlyRegisters } from './runtime.js';

const FAILURES: Record<string, string> = {
  NotAllowedError: 'This frame may not use tools. Add allow="tools" to its <iframe>.',
  NotSupportedError: "This page's WebMCP runtime cannot reach other origins, so from-origins has no effect.",
  TimeoutError: 'A frame did not answer in time, so tools from other origins are left out for now.',
};

const originOf = (url: string | undefined) => (url && URL.canParse(url) ? new URL(url).origin : undefined);

/** What another origin's page does cannot be seen from here. */
const candidates = () =>
  `check that its page loads (no 404 or redirect), that it loads polyfill.js for browsers without WebMCP, and that it registers them with exposedTo: ["${origin}"].`;

function whySilent(frame: HTMLIFrameElement, other: string): string {
  const blocked = ['allow-scripts', 'allow-same-origin'].filter((flag) => !frame.sandbox.contains(flag));
  if (frame.hasAttribute('sandbox') && blocked.length) return `its sandbox needs ${blocked.join(' and ')}.`;
  if (!allowsTools(frame, origin, other))
    return `its <iframe> needs allow="tools"${frame.allow && `, and allow="${frame.allow}" does not cover that origin`}.`;
  if (documentOf(frame.contentWindow)?.URL !== 'about:blank') return candidates();
  return `its <iframe> has not loaded yet${frame.loading === 'lazy' ? '. Remove loading="lazy"' : ''}.`;
}

/**
 * For each tool that is probably wanted and cannot be seen, the piece that is most likely missing. `isThorough`
 * also names what is normal on some pages, such as a listed origin that has no frame here.
 */
export function diagnose(
  { listing, failure }: Discovery,
  { origins, refused }: ParsedOrigins,
  isThorough = false,
): string[] {
  if (!document.modelContext) {
    return [
      isSecureContext
        ? "This browser has no WebMCP, so there are no tools. Import 'webmcp-chat/polyfill' first."
        : 'WebMCP needs a secure context (HTTPS or localhost, in every frame up to the top), so there are no tools.',
    ];
  }
  const problems = [
    ...refused.map(
      (entry) =>
        `"${entry}" in from-origins is skipped: write an origin such as https://shop.example (plain HTTP works for localhost only).`,
    ),
    ...listing.leftOut.map(({ name, reason }) => `The tool "${name}" is left out: ${reason}.`),
  ];
  if (failure) return [...problems, FAILURES[failure] ?? `The tools could not be listed (${failure}).`];

  const heard = new Set(Array.from(listing.entries.values(), ({ tool }) => tool.origin));
  const framed = new Set<string>();
  const isSilent = (other: string | undefined): other is string =>
    !!other && other !== origin && !heard.has(other);
  const notListed = (other: string) => `To use the tools of ${other}, add it to from-origins.`;
  for (const frame of queryDeep<HTMLIFrameElement>(document, 'iframe')) {
    const other = originOf(frame.src);
    if (!isSilent(other)) continue;
    framed.add(other);
    if (origins.includes(other)) problems.push(`No tools from ${other}: ${whySilent(frame, other)}`);
    else if (allowsTools(frame, origin, other)) problems.push(notListed(other));
  }
  const embedder =
    parent === window ? undefined : originOf(location.ancestorOrigins?.[0] ?? document.referrer);
  if (isSilent(embedder)) {
    framed.add(embedder);
    if (origins.includes(embedder)) problems.push(`No tools from ${embedder}: ${candidates()}`);
    else if (!heard.size) problems.push(notListed(embedder));
  }
  for (const other of isThorough ? origins : []) {
    if (!heard.has(other) && !framed.has(other))
      problems.push(`No tools from ${other}, and no <iframe> of this page has that origin.`);
  }
  return [...new Set(problems)];
}

export function report(discovery: Discovery, fromOrigins: ParsedOrigins): void {
  for (const problem of diagnose(discovery, fromOrigins)) warnOnce(problem);
}

export function describeRuntime(): string {
  const context = document.modelContext;
  if (!context) return 'None: this is not a secure context.';
  if (isOurPolyfill(context)) return "webmcp-chat's polyfill.";
  if (onlyRegisters(context))
    return 'One that can only register tools. The chat uses those that are registered after its script has run.';
  const maker = String(Reflect.get(context, 'getTools')).includes('[native code]')
    ? "The browser's own WebMCP"
    : 'Another polyfill';
  return `${maker}${dropsHints(context, { annotations: null }) ? ', which does not report consequentialHint' : ''}.`;
}
