import * as z from 'zod';
import { DEFAULT_LIMITS, MIN_VISITOR_TOKENS, type ChatHandlerOptions, type Limits } from './options.js';
import { toolSettings, type McpSettings } from './tools/settings.js';
import { APIS, PRESETS, PROVIDER_NAMES, recogniseProvider } from './upstream/presets.js';

const VISITOR_SHARE = DEFAULT_LIMITS.tokensPerVisitorPerDay / DEFAULT_LIMITS.tokensPerDay;

/** A setting that the relay cannot start with. */
export class SettingError extends TypeError {
  override readonly name = 'SettingError';

  constructor(
    readonly setting: string,
    readonly problem: string,
  ) {
    super(`webmcp-chat: ${setting} ${problem}`);
  }
}

const trimmed = (value: unknown) => (typeof value === 'string' ? value.trim() || undefined : value);
const lowered = (value: unknown) => trimmed(typeof value === 'string' ? value.toLowerCase() : value);
const optional = <T extends z.ZodType>(type: T, clean = trimmed) => z.preprocess(clean, type.optional());
const oneOf = <T extends string>(names: T[]) =>
  optional(z.enum(names, `must be one of ${names.join(', ')}.`), lowered);
const callback = <Name extends keyof ChatHandlerOptions>() =>
  z
    .custom<ChatHandlerOptions[Name]>((value) => typeof value === 'function', 'must be a function.')
    .optional();

const webURL = (example: string) =>
  z
    .url({ protocol: /^https?$/, abort: true, error: `must be a URL such as ${example}.` })
    .transform((text) => new URL(text))
    .refine((url) => !url.username && !url.password, 'must not hold a user name or password.');

const origin = z.union(
  [
    z.literal('*'),
    webURL('https://example.com')
      .refine((url) => !/\*|%2A/.test(url.host), 'must name each origin in full, with no wildcard.')
      .transform((url) => url.origin),
  ],
  { error: ({ input }) => `must list origins such as https://example.com, not "${String(input)}".` },
);

const limit = z.custom<number>(
  (value) => value === Infinity || (Number.isSafeInteger(value) && (value as number) > 0),
  'must be a positive whole number, or Infinity.',
);
const price = z.number('must be a number.').nonnegative('must not be negative.');

const schema = z.strictObject({
  apiKey: optional(
    z.string('must be text.').regex(/^[!-~]+$/, 'holds a space or a character that no key has.'),
  ),
  model: z.preprocess(trimmed, z.string("is required: the model's name at your provider.")),
  baseURL: optional(webURL('https://api.example.com/v1')),
  provider: oneOf(PROVIDER_NAMES),
  api: oneOf([...APIS]),
  instructions: optional(z.union([z.string(), callback<'instructions'>()], 'must be text or a function.')),
  ...toolSettings,
  allowedOrigins: z.preprocess(
    (value) =>
      [value ?? []]
        .flat()
        .flatMap((item) => (typeof item === 'string' ? (item.match(/[^\s,;]+/g) ?? []) : [item])),
    z.array(origin),
  ),
  limits: z
    .partialRecord(z.enum(Object.keys(DEFAULT_LIMITS) as (keyof Limits)[]), limit.optional())
    .default({}),
  trustProxy: optional(
    z.union(
      [
        z
          .union([z.boolean(), z.stringbool(), z.int().nonnegative(), z.string().regex(/^\d+$/)])
          .transform(Number),
        z.string().regex(/^[a-z]\w*(-\w+)+$/, 'must be a number of proxies, or a header such as x-real-ip.'),
      ],
      'must be a number of proxies, or a header such as x-real-ip.',
    ),
    lowered,
  ),
  redis: z
    .custom<object>(
      (value) => typeof Object(value).multi === 'function',
      'must be an ioredis or redis client.',
    )
    .optional(),
  tracing: optional(
    z.union([z.boolean(), z.literal('content'), z.stringbool()], 'must be true, false or content.'),
    lowered,
  ),
  prices: z
    .strictObject(
      { input: price, output: price, cachedInput: price.optional(), cacheWrite: price.optional() },
      'must be a JSON object such as {"input":2,"output":8}.',
    )
    .optional(),
  extraBody: z.record(z.string(), z.unknown(), 'must be a JSON object.').optional(),
  extraHeaders: z
    .record(z.string().regex(/^[\w-]+$/), z.string().regex(/^[ -~]*$/), 'must be a JSON object of headers.')
    .optional(),
  authorize: callback<'authorize'>(),
  onUsage: callback<'onUsage'>(),
  onEvent: callback<'onEvent'>(),
  log: callback<'log'>(),
  fetch: callback<'fetch'>(),
});

export type Settings = ReturnType<typeof readSettings>;

/** Checks the owner's options and fills in the defaults. */
export function readSettings(options: ChatHandlerOptions) {
  const { data, error } = schema.safeParse(options ?? {});
  if (error) throw settingError(error.issues[0]!);

  const provider = data.provider ?? recogniseProvider(data.baseURL, data.apiKey);
  if (!provider) {
    const problem = `or baseURL is required, because apiKey does not show which provider it is for. The providers are ${PROVIDER_NAMES.join(', ')}.`;
    throw new SettingError('provider', problem);
  }
  // The address of one Azure deployment serves only Chat Completions.
  const api = data.api ?? (data.baseURL?.pathname.includes('/deployments/') ? 'chat' : undefined);
  const rules = { ...PRESETS[provider], ...(api && { api }) };
  const baseURL = data.baseURL ?? (rules.baseURL && new URL(rules.baseURL));
  if (!baseURL) throw new SettingError('baseURL', `is required for the provider "${provider}".`);
  if (!data.apiKey && provider !== 'ollama' && rules.host?.test(baseURL.host)) {
    throw new SettingError('apiKey', `is required for the provider "${provider}".`);
  }
  // People paste the address of the route, or of an Azure or Ollama server, as often as the base.
  const path = baseURL.pathname.replace(/(\/chat\/completions|\/responses|\/messages)?\/*$/, '');
  baseURL.pathname = path || (provider === 'azure' ? '/openai/v1' : presetPath(rules.baseURL));

  const servers = Object.values(data.mcpServers);
  const names = [...data.tools.map(({ name }) => name), ...servers.flatMap(({ tools }) => tools)];
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated)
    throw new SettingError(
      servers.length ? 'mcpServers' : 'tools',
      `must not give two tools the name "${repeated}".`,
    );

  const redact = redactor([
    data.apiKey ?? '',
    ...credentialsIn(data.extraHeaders),
    ...servers.flatMap(secretsOf),
  ]);
  const log = data.log ?? console.warn;
  return {
    ...data,
    provider,
    api,
    rules,
    baseURL,
    limits: withDefaultLimits(data.limits),
    chosenLimits: data.limits,
    redact,
    // Shortened last, or the start of a key could be left at the cut.
    log: (message: string) =>
      log(
        redact(`webmcp-chat: ${message}`)
          .slice(0, 1000)
          .replace(/[\s\p{Cc}]+/gu, ' '),
      ),
  };
}

function withDefaultLimits(given: { [Name in keyof Limits]?: number | undefined }): Limits {
  const chosen: Partial<Limits> = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== undefined),
  );
  const { tokensPerDay = Infinity } = chosen;
  const share = Math.max(Math.ceil(tokensPerDay * VISITOR_SHARE), MIN_VISITOR_TOKENS);
  return { ...DEFAULT_LIMITS, ...(share < Infinity && { tokensPerVisitorPerDay: share }), ...chosen };
}

const presetPath = (baseURL: string | undefined) => (baseURL ? new URL(baseURL).pathname : '');

function settingError(issue: z.core.$ZodIssue): SettingError {
  const path = issue.path.filter((part) => typeof part === 'string' || issue.path[0] === 'tools');
  return issue.code === 'unrecognized_keys'
    ? new SettingError([...path, issue.keys[0]].join('.'), 'is not a known setting.')
    : new SettingError(path.join('.'), issue.message);
}

/** The values of headers or variables that hold a secret, by their name or as a URL with a password. */
const credentialsIn = (values: Record<string, string> = {}) =>
  Object.entries(values).flatMap(([name, value]) =>
    /auth|key|token|secret|passw|cookie/i.test(name) || /^[\w+]+:\/\/[^/]*:[^/]*@/.test(value)
      ? value.trim().replace(/^\w+ +/, '')
      : [],
  );

function secretsOf({ url, headers, env }: McpSettings): string[] {
  const address = url ? new URL(url) : undefined;
  const query = address && Object.fromEntries(address.searchParams);
  // A bare origin may be the site's own, which results are free to name.
  const place = address && address.pathname !== '/' ? [address.href, address.origin + address.pathname] : [];
  return [...place, ...[headers, env, query].flatMap((values) => credentialsIn(values))];
}

/** Local servers take a stand-in such as "anything" for a key, and removing that would garble ordinary text. */
function redactor(given: string[]): (text: string) => string {
  const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
  const secrets = new Set(
    given
      .filter((secret) => !/^(.{0,7}|[a-z_-]{0,11})$/i.test(secret))
      // A tool's result is JSON, whose text is often JSON again.
      .flatMap((secret) => [secret, escaped(secret), escaped(escaped(secret))]),
  );
  return (text) => {
    for (const secret of secrets) text = text.replaceAll(secret, '[key]');
    return text;
  };
}
