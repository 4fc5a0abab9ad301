// The servers that are compared. Each starts in a process of its own, in front of the provider at `baseURL`.
import { execSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

const KEY = 'sk-benchmark-0123456789';
/** Linux counts a process's CPU in hundredths of a second. */
const TICK_MICROSECONDS = 10_000;
const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** The peers are a package of their own, which nothing else installs. */
export function installPeers() {
  if (!existsSync(pathOf('peers/node_modules/.package-lock.json')))
    execSync('npm ci --ignore-scripts', { cwd: pathOf('peers'), stdio: 'inherit' });
}

async function startNode(script, args, { baseURL, api = 'chat', heapMegabytes = 1024 }) {
  const child = fork(pathOf(script), args, {
    execArgv: [
      '--expose-gc',
      `--max-old-space-size=${heapMegabytes}`,
      `--import=${import.meta.resolve('./probe.js')}`,
    ],
    // Neither the developer's variables nor their .env, which may hold a real key.
    cwd: pathOf('servers'),
    env: {
      NODE_ENV: 'production',
      OPENAI_API_KEY: KEY,
      OPENAI_MODEL: 'm',
      OPENAI_BASE_URL: baseURL,
      RELAY_API: api,
      // The defaults would refuse this many streams. Both are still counted.
      RELAY_CONCURRENT: '20000',
      RELAY_TOKENS_PER_DAY: '10000000000',
    },
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  const crashed = exited.then(() => Promise.reject(new Error(`${script} ended.`)));
  const answer = async () => (await Promise.race([once(child, 'message'), crashed]))[0];
  const ask = (reading) => () => (child.send(reading), answer());
  return {
    url: await answer(),
    cpu: ask('cpu'),
    memory: ask('memory'),
    close: () => (child.kill('SIGKILL'), exited),
  };
}

async function startPortkey(options) {
  const gateway = 'peers/node_modules/@portkey-ai/gateway/build/start-server.js';
  const server = await startNode(gateway, ['--headless'], options);
  const headers = {
    authorization: `Bearer ${KEY}`,
    'x-portkey-provider': 'openai',
    'x-portkey-custom-host': options.baseURL,
  };
  return { ...server, url: `${server.url}/v1`, headers };
}

async function startLiteLlm({ baseURL }) {
  const { module } = await runnerImport(pathOf('../../test/live/servers.ts'), { configFile: false });
  const server = await module.startLiteLlm({ baseURL, model: 'm' });
  function cpu() {
    const [user, system] = readFileSync(`/proc/${server.pid}/stat`, 'utf8')
      .split(') ')[1]
      .split(' ')
      .slice(11);
    return (Number(user) + Number(system)) * TICK_MICROSECONDS;
  }
  const headers = { authorization: `Bearer ${server.apiKey}` };
  return { ...server, url: server.baseURL, headers, cpu };
}

const node =
  (script, ...args) =>
  (options) =>
    startNode(script, args, options);

export const SUBJECTS = {
  pipe: { label: 'Bare Node pipe', start: node('servers/pipe.js') },
  serve: { label: 'webmcp-chat serve', isRelay: true, start: node('../../dist/lib/server/cli.js', 'serve') },
  fetch: { label: 'Fetch handler on Hono', isRelay: true, start: node('servers/fetch-handler.js') },
  'fetch-pipe': { label: 'Bare Fetch pipe on Hono', start: node('servers/fetch-pipe.js') },
  portkey: { label: "Portkey's gateway", isPeer: true, start: startPortkey },
  litellm: { label: 'LiteLLM', isPeer: true, start: startLiteLlm },
};

export const startOnHttp2 = node('servers/http2.js');
