import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';

/** Runs the demo as a process of its own, and resolves once the shop is up. */
export async function runDemo([program, ...args]: string[], options: { cwd?: string; env: object }) {
  // In a process group of its own, so that `stop` also reaches what npm starts.
  const detached = process.platform !== 'win32';
  const child = spawn(program, args, { ...options, env: { ...options.env, PORT: '0' }, detached });
  const closed = once(child, 'close');
  let output = '';
  const shop = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        output += stripVTControlCharacters(String(text));
        const address = /Shop +(http\S+)\/\n/.exec(output)?.[1];
        if (address) resolve(address);
      });
    }
    closed.then(() => reject(new Error(`The demo ended:\n${output}`)), reject);
  });
  return {
    shop,
    output: () => output,
    status: async () => (await fetch(`${shop}/model-status`)).json(),
    async stop(signal = 'SIGTERM') {
      if (child.exitCode === null && !child.signalCode)
        process.kill(detached ? -Number(child.pid) : child.pid, signal);
      await closed;
    },
  };
}
