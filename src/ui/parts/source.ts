import { css, html, nothing } from 'lit';
import type { Part } from '../../agent/conversation.js';
import { isSource, type SourcePart } from '../../shared/sources.js';
import type { Ui } from '../context.js';
import { adopt, icon } from '../controls.js';
import { enExtras } from '../texts/en-extras.js';

const PAGE = 'M14 3H6v18h12V7zv4h4M9 12h6m-6 4h6';

const styles = css`
  .sources {
    margin: 0.7em 0 0.3em;
    font-size: 0.9em;
  }
  .sources p {
    margin: 0 0 0.3em;
    color: var(--_muted);
    font-size: 0.93em;
    font-weight: 600;
  }
  .sources ul {
    margin: 0;
    padding: 0;
    overflow: hidden;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 0.6);
    list-style: none;
  }
  .sources li + li {
    border-top: 1px solid var(--_border);
  }
  .sources a {
    display: flex;
    align-items: center;
    gap: 0.6em;
    padding: 0.5em 0.7em;
    color: inherit;
    outline-offset: -2px;
    text-decoration: none;
  }
  .sources a:hover {
    background: var(--_surface);
  }
  .sources .icon,
  .sources .number,
  .sources small {
    flex: none;
    color: var(--_muted);
  }
  .sources .number {
    min-width: 1.2em;
    text-align: center;
  }
  .sources bdi {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .sources small {
    max-width: 70%;
    margin-inline-start: auto;
    font-size: 0.9em;
    overflow-wrap: anywhere;
  }
`;

function sourceView({ url, title, number }: SourcePart, pageUrl: string) {
  const { origin, host, pathname } = new URL(url);
  const isForeign = origin !== new URL(pageUrl).origin;
  const name = title || pathname;
  // Anyone can write a title, so another site's link shows where it really goes.
  return html`<li><a part="source" href=${url} title=${name} target=${isForeign ? '_blank' : nothing} rel=${isForeign ? 'noopener noreferrer' : nothing}>
    ${number ? html`<span class="number">${number}</span>` : icon(PAGE)}
    <bdi>${name}</bdi>
    ${isForeign ? html`<small>${host.replace(/^www\./, '')}</small>` : nothing}
  </a></li>`;
}

/** Under an answer: the pages that it drew on. The first of them draws the whole list. */
export function partView(ui: Ui, part: Part, parts: readonly Part[]) {
  const sources = parts.filter(isSource);
  if (part !== sources[0]) return nothing;
  const t = { ...enExtras, ...ui.t };
  adopt(ui.root, styles);
  return html`<div class="sources">
    <p aria-hidden="true">${t.sources}</p>
    <ul aria-label=${t.sources}>${sources.map((source) => sourceView(source, ui.state.pageUrl))}</ul>
  </div>`;
}
