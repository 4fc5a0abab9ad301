import { html, nothing, render } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { Outcome } from '../agent/conversation.js';
import { invalidArguments } from '../agent/outcomes.js';
import { parseArguments } from '../shared/validation/parse.js';
import type { Tool } from '../agent/tool.js';
import { downloadJson } from '../shared/download.js';
import { shorten } from '../shared/values.js';
import { inspectorStyles } from './inspector.styles.js';
import type { Report, RunTool, TimelineEntry, ToolReport } from './report.js';

const MAX_TOOLS_SHOWN = 60;
const MAX_RESULT_SHOWN = 5000;
const HINTS = ['readOnly', 'consequential', 'untrusted', 'debugging', 'foreign', 'form'] as const;

const list = (items: string[], className = '') =>
  items.length ? html`<ul class=${className}>${items.map((item) => html`<li>${item}</li>`)}</ul>` : nothing;

const timelineRow = ({ label, outcome, duration, tokens }: TimelineEntry) =>
  html`<tr><td>${label}</td><td>${outcome}</td><td>${duration ?? '…'}</td><td>${tokens}</td></tr>`;

/** The pane that answers "why did it not call my tool?". It is for developers, and in English. */
export function createInspector(read: () => Promise<Report>, runTool: RunTool) {
  const element = Object.assign(document.createElement('div'), { lang: 'en', dir: 'ltr' });
  const root = element.attachShadow({ mode: 'open' });
  root.adoptedStyleSheets = [inspectorStyles.styleSheet!];
  const runs = new Map<string, AbortController | Outcome>();
  let filter = '';
  let isShown = false;

  async function refresh() {
    if (isShown) render(view(await read()), root);
  }

  async function runByHand(event: SubmitEvent, tool: Tool) {
    event.preventDefault();
    const running = runs.get(tool.key);
    if (running instanceof AbortController) return running.abort();
    const { input, issues } = parseArguments(
      (event.target as HTMLFormElement).querySelector('textarea')!.value,
    );
    const controller = new AbortController();
    runs.set(tool.key, controller);
    void refresh();
    runs.set(
      tool.key,
      issues.length ? invalidArguments(issues) : await runTool(tool, input, controller.signal),
    );
    await refresh();
  }

  function toolView({ tool, consent, withheld, definition, changes, findings }: ToolReport) {
    const run = runs.get(tool.key);
    return html`<details data-tool=${tool.name}>
      <summary>
        <code>${tool.name}</code>${HINTS.map((hint) => (tool[hint] ? html` <small>${hint}</small>` : nothing))}
        ${withheld ? html`<small class="warning">not offered</small>` : nothing}
        ${findings.length ? html`<small class="warning">${findings.length} to check</small>` : nothing}
      </summary>
      <p>From ${tool.origin}${tool.framed ? ', in a frame' : ''}. ${consent}</p>
      ${withheld ? html`<p class="warning">${withheld}</p>` : nothing} ${list(findings, 'warning')}
      ${definition ? html`<h4>Sent to the model</h4>${list(changes)}<pre>${JSON.stringify(definition, null, 2)}</pre>` : nothing}
      ${tool.outputSchema ? html`<h4>Output schema</h4><pre>${JSON.stringify(tool.outputSchema, null, 2)}</pre>` : nothing}
      <h4>Run by hand</h4>
      <form @submit=${(event: SubmitEvent) => runByHand(event, tool)}>
        <textarea aria-label="Arguments as JSON" placeholder="{}" spellcheck="false"></textarea>
        <button>${run instanceof AbortController ? 'Cancel' : 'Run'}</button>
      </form>
      <div role="status">
        ${run && 'result' in run ? html`<pre class=${run.state === 'done' ? '' : 'warning'}>${shorten(run.result, MAX_RESULT_SHOWN)}</pre>` : nothing}
      </div>
    </details>`;
  }

  function view({ runtime, problems, tools, siteTools, timeline }: Report) {
    const matching = tools.filter(({ tool }) => tool.name.toLowerCase().includes(filter));
    const onFilter = (event: InputEvent) => {
      filter = (event.target as HTMLInputElement).value.trim().toLowerCase();
      void refresh();
    };
    return html`<h3>Runtime</h3>
      <p>${runtime}</p>
      ${problems.length ? html`<h3>Left out or out of reach</h3>${list(problems, 'warning')}` : nothing}
      <h3>Tools (${tools.length})</h3>
      ${tools.length > 10 || filter ? html`<input type="search" aria-label="Filter by name" placeholder="Filter by name" @input=${onFilter} />` : nothing}
      ${repeat(matching.slice(0, MAX_TOOLS_SHOWN), ({ tool }) => tool.key, toolView)}
      ${matching.length > MAX_TOOLS_SHOWN ? html`<p>Filter to see the other ${matching.length - MAX_TOOLS_SHOWN}.</p>` : nothing}
      <h3>The whole site</h3>
      <p>Visit each page that has tools, then serve this list as <code>site-tools</code>. Tools so far: ${siteTools.length}.</p>
      <button @click=${() => downloadJson(document, 'site-tools.json', JSON.stringify(siteTools, null, 2))}>Download site-tools.json</button>
      <h3>Timeline</h3>
      ${
        timeline.length
          ? html`<table><tr><th>What</th><th>Outcome</th><th>ms</th><th>Tokens</th></tr>${timeline.map(timelineRow)}</table>`
          : html`<p>No requests on this page yet.</p>`
      }`;
  }

  // It has a size only while the panel shows it, and only then is it kept up to date.
  new ResizeObserver(([entry]) => {
    const wasShown = isShown;
    isShown = entry!.contentRect.width > 0;
    if (!wasShown) void refresh();
  }).observe(element);

  return { element, refresh: () => void refresh(), forget: () => runs.clear() };
}
