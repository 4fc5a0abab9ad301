import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from 'vitest';
import { run } from './processes.js';

export const skipRedis = spawnSync('redis-server', ['--version']).status !== 0 && !process.env.CI;

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Runs until the test ends. It saves to `cwd` on SIGTERM, and loses everything on SIGKILL. */
export async function runRedis(port, cwd) {
  const redis = run('redis-server', ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '3600 1'], {
    cwd,
  });
  await expect.poll(() => redis.output).toContain('Ready to accept');
  return redis;
}
