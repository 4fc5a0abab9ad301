/** `forms`: the page's ordinary forms as tools. */
import type { Execution, ToolSource } from '../../agent/source.js';
import type { Tool } from '../../agent/tool.js';
import { validate } from '../../shared/validation/validate.js';
import { messageOf } from '../../shared/values.js';
import { warnOnce } from '../../shared/warn.js';
import { builtinTool, type BuiltinContext } from '../builtin/builtin.js';
import { stoppable } from '../builtin/stopping.js';
import type { Definition } from './definition.js';
import { inPage } from './in-page.js';

export { inPage };

const UNAVAILABLE: Execution = { type: 'unavailable' };

export function createSource(context: BuiltinContext<typeof inPage>): ToolSource {
  let known: Tool[] = [];

  const toolFor = ({ isSearch, ...definition }: Definition): Tool =>
    known.find(({ version }) => version === definition.version) ??
    builtinTool(context.page, {
      ...definition,
      ...(isSearch ? { form: 'auto', navigates: true } : { form: 'manual', readOnly: false }),
    });

  return {
    async listSettled() {
      try {
        known = (await context.inPage('list')).map(toolFor);
      } catch (error) {
        warnOnce(`The page's forms could not be read: ${messageOf(error)}`);
        known = [];
      }
      return known;
    },

    async validate(tool, written) {
      const losesInput = tool.navigates && (await context.page.hasTypedInput());
      return { ...validate(tool.inputSchema, written), ask: losesInput ? 'typed-input' : undefined };
    },

    replacesTyping: ({ version }, input) => context.inPage('replacesTyping', version, input),

    depart: async ({ version }, input, isApproved, signal) =>
      (await stoppable(context, signal, () => context.inPage('search', version, input, isApproved))) ??
      UNAVAILABLE,

    execute: async ({ version, navigates }, input) =>
      navigates
        ? context.inPage('results')
        : ((await context.inPage('draft', version, input)) ?? UNAVAILABLE),
  };
}
