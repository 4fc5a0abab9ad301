/** Tools that this page probably meant to have, and that no runtime lists. */
import type { Tool } from '../agent/tool.js';
import { isOurPolyfill } from '../sources/page/dialect.js';
import { queryDeep } from '../sources/page/frames.js';
import { refusals } from '../sources/page/returned-values.js';

const NAME_RULE = 'a name has 1 to 128 letters, digits, "_", "-" or ".", and no spaces';
const isValidName = (name: string) => /^[\w.-]{1,128}$/.test(name);

function formProblem(form: Element): string | undefined {
  const name = form.getAttribute('toolname');
  if (!name) return 'A form has a tooldescription, but no toolname.';
  if (!isValidName(name)) return `The form "${name}" is not a tool: ${NAME_RULE}.`;
  return form.getAttribute('tooldescription') ? undefined : `The form "${name}" needs a tooldescription.`;
}

/** Classic scripts run before a module script, so before the polyfill unless one of them loads it. */
function earlyScripts(hasTools: boolean): string[] {
  if (!document.modelContext || !isOurPolyfill(document.modelContext)) return [];
  const classic = [...document.scripts].filter(({ type }) => /^(\w+\/javascript)?$/i.test(type));
  const ours = classic.findIndex(({ src }) => /\/(embed|polyfill)\.js(\?|$)/.test(src));
  const early = ours < 0 ? classic : classic.slice(0, ours);
  const suspects = early.flatMap(({ src, text }) => {
    if (src) return hasTools ? [] : src;
    return text.includes('registerTool') ? `the inline script "${text.trim().slice(0, 40)}…"` : [];
  });
  return suspects.length
    ? [
        `These may have run before there was a document.modelContext: ${suspects.join(', ')}. Load embed.js first.`,
      ]
    : [];
}

export function unregisteredTools(listed: readonly Tool[]): string[] {
  const refused = Array.from(
    refusals,
    ([name, message]) => `registerTool refused "${name}": ${isValidName(name) ? message : `${NAME_RULE}.`}`,
  );
  const forms = queryDeep(document, 'form[toolname], form[tooldescription]').flatMap(
    (form) => formProblem(form) ?? [],
  );
  return [...refused, ...forms, ...earlyScripts(listed.some((tool) => !tool.form))];
}
