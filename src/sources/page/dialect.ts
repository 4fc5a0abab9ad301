/** The differences between WebMCP runtimes are absorbed here, and for a call's input in `execute-once.ts`. */

type Context = WebMCP.ModelContext;

export const isOurPolyfill = (context: Context): boolean => Symbol.for('webmcp-chat.polyfill') in context;

/** `window` became `source` in Chrome 160. */
export const windowOf = (handle: WebMCP.Tool): Window => handle.source ?? handle.window ?? window;

/** A schema as JSON text, which is how it comes before Chrome 155. Empty if there is none. */
export const schemaText = (schema: unknown): string =>
  typeof schema === 'string' ? schema : schema ? JSON.stringify(schema) : '';

/** A runtime with `waitForToolsUntil` holds a listing back on purpose while a page prepares its tools. */
export const listingTimeout = (context: Context): number => ('waitForToolsUntil' in context ? 10_000 : 2000);

/** The polyfill of Google's demos hands back a tool's annotations as the page wrote them. */
const isDemoPolyfill = () => '__webmcp_registered_tools' in window;

const readsHint = new WeakMap<Context, boolean>();

export function dropsHints(context: Context, { annotations }: Pick<WebMCP.Tool, 'annotations'>): boolean {
  if (isOurPolyfill(context) || isDemoPolyfill()) return false;
  if (annotations) return !('consequentialHint' in annotations);
  if (!readsHint.has(context)) {
    readsHint.set(context, false);
    // A browser reads the members that it knows before it refuses the empty name, so nothing is registered.
    const probe = {
      get consequentialHint() {
        return !!readsHint.set(context, true);
      },
    };
    const tool = { name: '', description: '', execute() {}, annotations: probe };
    (async () => context.registerTool(tool))().catch(() => {});
  }
  return !readsHint.get(context);
}
