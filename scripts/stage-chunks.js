import { resolve } from 'node:path';
import { normalizePath } from 'vite';

/** What starts to load at each point of a visit. */
const ROOTS = {
  closed: ['index', 'polyfill/forms/index', 'polyfill/frames/index', 'sources/builtin/read/selection'],
  chat: ['element/connect-local'],
  replies: ['ui/log', 'agent/conclusion', 'providers/chat-completions/response'],
  calls: ['agent/calls', 'sources/page/execute', 'ui/calls/run'],
  // A `frame-src` host has no chat of its own.
  host: [
    'element/connect-frame',
    'sources/builtin/navigate/index',
    'sources/builtin/read/index',
    'sources/forms/index',
  ],
  // A site that uses these needs them for its first request.
  optional: ['agent/backend', 'agent/page-view', 'providers/backend/reply', 'sources/relay/source'],
};

/** A module that is also wanted earlier or elsewhere must not bring a whole stage with it. */
function chunkOf(isIn) {
  if (isIn('closed')) return null;
  if (isIn('chat')) return isIn('host') ? 'shell' : 'chat';
  if (isIn('host')) return null;
  if (isIn('replies')) return 'replies';
  return isIn('calls') && !isIn('optional') ? 'calls' : null;
}

function withImports(paths, graph) {
  const ids = new Set(paths.map((path) => normalizePath(resolve('src', `${path}.ts`))));
  for (const id of ids) for (const imported of graph.getModuleInfo(id).importedIds) ids.add(imported);
  return ids;
}

/**
 * Rolldown's `codeSplitting`, with one chunk for each stage of a visit. Left alone, it cuts a chunk wherever an
 * optional feature shares a module, and many small chunks compress badly.
 */
export function stageChunks() {
  const modules = {};
  const name = (id, graph) =>
    chunkOf((point) => (modules[point] ??= withImports(ROOTS[point], graph)).has(id));
  return { includeDependenciesRecursively: false, groups: [{ name, debugName: 'stages' }] };
}
