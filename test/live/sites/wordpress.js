// Debian's WordPress with its stock theme, on a database and in a folder of its own, with the tag and an index.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { request as httpRequest } from 'node:http';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { ANY_SITE, runIndexer, startFront, tagWith, withTag } from './front.js';

const WORDPRESS = '/usr/share/wordpress';
const MARIADB = '/usr/sbin/mariadbd';
const NEEDED = [`${WORDPRESS}/wp-content/themes/twentytwentyone`, MARIADB, '/usr/bin/php'];
const PACKAGES = 'wordpress wordpress-theme-twentytwentyone php-cli php-mysql mariadb-server';

const run = promisify(execFile);
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Starts a server, and gives the match once its log matches `ready`. How to stop it is added to `cleanups`. */
function startProgram(program, args, ready, cleanups) {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = new Promise((resolve) => child.on('close', resolve));
  cleanups.push(() => child.kill() && closed);
  return new Promise((resolve, reject) => {
    let log = '';
    child.stderr.on('data', (data) => {
      const match = ready.exec((log = (log + data).slice(-5000)));
      if (match) resolve(match);
    });
    child.on('error', reject).on('close', () => reject(new Error(`${program} ended early:\n${log}`)));
  });
}

/** A MariaDB that listens on a socket in `folder` alone. */
async function startDatabase(folder, cleanups) {
  const socket = join(folder, 'db.sock');
  const options = ['--no-defaults', `--datadir=${join(folder, 'db')}`, `--user=${userInfo().username}`];
  await run('mariadb-install-db', [...options, '--auth-root-authentication-method=normal', '--skip-test-db']);
  await startProgram(
    MARIADB,
    [...options, `--socket=${socket}`, '--skip-networking'],
    /ready for conn/,
    cleanups,
  );
  const query = async (sql) =>
    (await run('mariadb', ['--no-defaults', `--socket=${socket}`, '--user=root', '-Ne', sql])).stdout;
  await query('CREATE DATABASE blog');
  return { socket, query };
}

const configFor = (origin, socket) => `<?php
define('DB_NAME', 'blog');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:${socket}');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '${origin}');
define('WP_SITEURL', '${origin}');
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
`;

/** Passes a request to PHP with the visitor's Host header, and adds the tag to a page. */
async function forward(request, response, port, tag) {
  const { method, url: path, headers } = request;
  const outgoing = request.pipe(httpRequest({ host: '127.0.0.1', port, method, path, headers }));
  const [answer] = await once(outgoing, 'response');
  const body = await buffer(answer);
  const { 'content-length': _length, ...kept } = answer.headers;
  const isPage = kept['content-type']?.startsWith('text/html');
  response.writeHead(answer.statusCode, kept).end(isPage ? withTag(body.toString(), tag) : body);
}

export async function startWordPress(attributes = ANY_SITE) {
  if (!NEEDED.every((path) => existsSync(path)))
    throw new Error(`Install WordPress first: apt-get install --no-install-recommends ${PACKAGES}`);
  const folder = await mkdtemp(join(tmpdir(), 'wordpress-'));
  const [root, index] = [join(folder, 'site'), join(folder, 'index')];
  const cleanups = [() => rm(folder, { recursive: true })];
  async function close() {
    while (cleanups.length) await cleanups.pop()();
  }

  try {
    const { socket, query } = await startDatabase(folder, cleanups);
    // Debian's own wp-config.php reads /etc, so the blog runs from a copy.
    await cp(WORDPRESS, root, { recursive: true, dereference: true, filter: existsSync });
    await cp(here('wordpress-offline.php'), join(root, 'wp-content/mu-plugins/offline.php'));
    const [, port] = await startProgram(
      'php',
      ['-S', '127.0.0.1:0', '-t', root],
      /:(\d+)\) started/,
      cleanups,
    );
    const site = await startFront(index, (request, response) =>
      forward(request, response, port, tagWith(attributes)),
    );
    cleanups.push(site.close);
    await writeFile(join(root, 'wp-config.php'), configFor(site.origin, socket));
    await run('php', [here('wordpress-install.php')], { cwd: root });
    await runIndexer(site.origin, '--out', index);

    /** The text of every comment that has been sent, approved or not. */
    const comments = async () =>
      (await query('SELECT comment_content FROM blog.wp_comments')).split('\n').filter(Boolean);
    return Object.assign(site, { index, comments, close });
  } catch (error) {
    await close();
    throw error;
  }
}
