import * as z from 'zod';
import { indexSchema } from '../../shared/validation/walk.js';
import { isObject, type JsonObject } from '../../shared/values.js';
import type { ServerTool } from './options.js';

const name = z.string('must be text.').regex(/^[\w.-]{1,128}$/, 'must be letters, digits, _, - or a dot.');
const text = z.string('must be text.');
const texts = z.record(z.string(), text, 'must be an object of texts.');

const tool = z.object(
  {
    name,
    title: text.optional(),
    description: text,
    inputSchema: z
      .custom<JsonObject>(
        (value) => isObject(value) && typeof value.parse !== 'function' && !!indexSchema(value),
        'must be a valid JSON Schema.',
      )
      .optional(),
    annotations: z.record(z.string(), z.boolean('must be true or false.').optional()).optional(),
    execute: z.custom<ServerTool['execute']>((value) => typeof value === 'function', 'must be a function.'),
  },
  'must be an object with a name, a description and execute.',
);

const LIST_THEM = 'must list the tools that visitors may call, such as ["search"].';

const mcpServer = z
  .strictObject({
    tools: z.array(name, LIST_THEM).min(1, LIST_THEM),
    type: text.regex(/^(stdio|(streamable[-_]?)?http)$/i, 'must be http or stdio.').optional(),
    url: z
      .url({ protocol: /^https?$/, abort: true, error: 'must be a URL such as https://example.com/mcp.' })
      .refine((url) => !new URL(url).username, 'must not hold a login. Use headers.')
      .optional(),
    headers: texts.optional(),
    command: text.optional(),
    args: z.array(text, 'must be a list of texts.').optional(),
    env: texts.optional(),
    cwd: text.optional(),
  })
  .refine(({ url, command }) => !url !== !command, 'must have either a url or a command.');

export type McpSettings = z.infer<typeof mcpServer>;

export const toolSettings = {
  tools: z
    .array(
      // A tool may be an instance of a class, whose `execute` needs its `this`.
      z.preprocess(
        (given: ServerTool) =>
          typeof given?.execute === 'function'
            ? (Object.create(given, { execute: { value: given.execute.bind(given) } }) as unknown)
            : given,
        tool,
      ),
      'must be a list of tools.',
    )
    .default([]),
  mcpServers: z.record(z.string(), mcpServer, 'must be an object of servers by name.').default({}),
};
