/** `ask`: the tool `ask_visitor`. */
import type { QuestionPart } from '../../../agent/question.js';
import type { ToolSource } from '../../../agent/source.js';
import { builtinTool, type BuiltinContext } from '../builtin.js';

export function createSource({ page }: BuiltinContext): ToolSource {
  const tool = builtinTool(page, {
    name: 'ask_visitor',
    title: 'Ask a question',
    description: 'Ask the visitor to choose, when you cannot go on without their choice.',
    inputSchema: {
      type: 'object',
      properties: {
        question: { type: 'string', minLength: 1, maxLength: 1000 },
        choices: { type: 'array', items: { type: 'string', minLength: 1, maxLength: 200 }, maxItems: 12 },
      },
      required: ['question', 'choices'],
    },
    internal: true,
  });
  return {
    listSettled: async () => [tool],
    async execute(_, input) {
      const { question, choices } = input as Omit<QuestionPart, 'type'>;
      const part: QuestionPart = { type: 'question', question, choices: [...new Set(choices)] };
      return {
        type: 'result',
        text: "Asked. The visitor's next message answers.",
        failed: false,
        parts: [part],
      };
    },
  };
}
