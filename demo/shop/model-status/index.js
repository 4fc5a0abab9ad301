// Shows the local model's download and loading in the chat's footer. The server adds this script to each page.
import { describeStatus, SETTINGS } from './words.js';

const POLL_MS = 700;

/** With `frame-src`, the frame's own page shows the card. */
const findChat = () => document.querySelector('webmcp-chat:not([frame-src])');

const card = document.createElement('section');
card.slot = 'footer';
card.className = 'model-status';
card.innerHTML = `
  <header><strong role="status"></strong><span></span></header>
  <div class="working">
    <progress></progress>
    <p></p>
  </div>
  <div class="failed">
    <p>Set one of these in <code>.env</code>, then run <code>npm start</code> again.</p>
    <dl>${SETTINGS.map(([name, meaning]) => `<dt><code>${name}</code></dt><dd>${meaning}</dd>`).join('')}</dl>
    <details><summary>What went wrong</summary><pre tabindex="0"></pre></details>
  </div>`;

/** Only when it differs, so that a screen reader does not repeat it and a selection stays. */
function setText(selector, text = '') {
  const node = card.querySelector(selector);
  if (node.textContent !== text) node.textContent = text;
}

function show(status) {
  const { title, amount, note } = describeStatus(status);
  card.dataset.phase = status.phase;
  setText('strong', title);
  setText('span', amount);
  setText('.working p', note);
  setText('pre', status.reason);
  const bar = card.querySelector('progress');
  bar.ariaLabel = title;
  if (status.total) bar.value = status.done / status.total;
  else bar.removeAttribute('value');
  if (!card.isConnected) findChat()?.append(card);
}

let isReady = false;

/** A ready model is asked about only during a reply, when it may have the tools to read. */
async function poll() {
  if (!isReady || findChat()?.status === 'streaming') {
    const response = await fetch('/model-status').catch(() => undefined);
    const status = response?.ok ? await response.json() : undefined;
    isReady = !status || status.phase === 'ready';
    if (isReady) card.remove();
    else show(status);
  }
  setTimeout(poll, POLL_MS);
}
void poll();
