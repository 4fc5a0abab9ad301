import { launcherStyles, mountLauncher } from '../../src/ui/launcher.js';
import { createLazy } from '../../src/ui/lazy.js';
import { loadReplyText } from '../../src/ui/loaders.js';
import '../../src/ui/log.js';
import { mountPanel } from '../../src/ui/panel.js';
import '../../src/ui/reply-text.js';
import { loadLog } from '../../src/ui/stage.js';

// Loaded up front, so that `show` draws a reply at once.
[loadLog, loadReplyText].forEach(createLazy(() => {}).need);

// The views with no agent behind them: a test sets any state with `show` and reads the commands in `sent`.
const root = document.querySelector('webmcp-chat').attachShadow({ mode: 'open' });
root.adoptedStyleSheets = [launcherStyles.styleSheet];

const sent = [];
function record(name, ...values) {
  if (!['setDraft', 'intend', 'listThreads'].includes(name)) sent.push([name, ...values]);
  return Promise.resolve(name === 'exportThread' ? '{"version":1}' : undefined);
}
const actions = new Proxy({}, { get: (_, name) => record.bind(null, name) });
const drawLauncher = mountLauncher(root, { toggle: () => actions.toggle(), intend() {} });
const panel = mountPanel(root, (command) => record(...Object.values(command)), actions);
const initial = {
  open: true,
  mode: 'floating',
  lang: 'en',
  dir: 'ltr',
  suggestions: [],
  imageOrigins: [],
  pageUrl: location.href,
  conversationId: 'first',
  messages: [],
  queue: [],
  status: 'idle',
  draft: { text: '', files: [] },
};
let state = initial;

function show(changes, base = state) {
  state = { ...base, ...changes };
  document.documentElement.dir = state.dir;
  drawLauncher({ unread: false, loading: 'idle', ...state });
  panel.update(state);
}

Object.assign(window, { root, sent, show, showOnly: (changes) => show(changes, initial) });
