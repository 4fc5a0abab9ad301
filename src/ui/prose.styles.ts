import { css } from 'lit';

// Blocks are spaced from above, so that a new one never restyles the one before it. Long text that is out of
// sight is skipped, or it would cost on every frame; that needs scroll anchoring to hide the changes of height.
// The side padding keeps containment from clipping a list's long numbers.
// A table's shadows show on the side where it has more: covers that scroll with it hide them at each end.
// On a page without a doctype, a table inherits neither colour nor font.
export const proseStyles = css`
  .prose,
  .group {
    margin: 0 -16px;
    padding: 0 16px;
    contain-intrinsic-block-size: auto 900px;
  }
  .prose {
    padding-bottom: 4px;
    contain: content;
  }
  @supports (overflow-anchor: auto) {
    .group:not(:last-child),
    .row:not(:last-child) > .long {
      content-visibility: auto;
    }
  }
  .prose :where(p, ul, ol, blockquote, hr, .code, .table, .loose > li) {
    margin: 0.65em 0 0;
  }
  .prose :where(h1, h2, h3, h4, h5, h6) {
    margin: 1em 0 0;
    font-size: 1.07em;
    font-weight: 620;
    line-height: 1.35;
  }
  .prose :where(h1, h2) {
    font-size: 1.2em;
  }
  .prose :where(li, li > p, li > ul, li > ol):where(:not(.loose > *)) {
    margin-top: 0.2em;
  }
  .prose > :first-child,
  .continued > :first-child,
  blockquote > :first-child,
  .continues + p {
    margin-top: 0;
  }
  .prose sup {
    padding: 0 0.12em;
    color: var(--_link);
    font-size: 0.75em;
    font-weight: 620;
    line-height: 0;
  }
  .footnotes {
    color: var(--_muted);
    font-size: 0.87em;
  }
  .prose p:empty {
    display: none;
  }
  .prose :where(strong, th) {
    font-weight: 620;
  }
  .prose :where(ul, ol) {
    padding-inline-start: 1.7em;
  }
  .prose li:nth-child(n + 1000) {
    margin-inline-start: 0.7em;
  }
  .task {
    list-style: none;
  }
  .prose a {
    color: var(--_link);
    text-underline-offset: 0.15em;
  }
  .prose img {
    max-width: 100%;
    border-radius: 8px;
  }
  .prose .load-image {
    max-width: 100%;
    margin: 0.15em 0;
    padding: 0.45em 0.8em;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 0.5);
    text-align: start;
    white-space: normal;
  }
  .prose .load-image:hover {
    border-color: var(--_link);
    background: var(--_surface);
  }
  .load-image strong {
    margin-inline-end: 0.2em;
    color: var(--_link);
  }
  .load-image small {
    display: block;
    color: var(--_muted);
  }
  .plain {
    white-space: pre-wrap;
  }
  .prose blockquote {
    padding-inline-start: 0.9em;
    border-inline-start: 3px solid var(--_border);
    color: var(--_muted);
  }
  .prose hr {
    border: solid var(--_border);
    border-width: 1px 0 0;
  }
  .prose code {
    padding: 0.1em 0.35em;
    border-radius: 5px;
    background: var(--_surface);
    font: 0.87em / 1.55 ui-monospace, Menlo, Consolas, monospace;
  }
  .prose code:not(pre *) {
    unicode-bidi: plaintext;
  }
  .code,
  .table {
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 0.5);
    contain: content;
  }
  .code {
    background: var(--_surface);
  }
  .code::before {
    content: attr(data-lang);
    display: block;
    height: 2.9em;
    margin: 0 3em -0.4em 1.1em;
    overflow: hidden;
    color: var(--_muted);
    font-size: 0.8em;
    line-height: 2.9;
  }
  .code pre {
    margin: 0;
    padding: 0.35em 0.9em 0.7em;
    overflow-x: auto;
    font: inherit;
    outline-offset: -2px;
  }
  .code code,
  .lines {
    display: block;
    padding: 0;
    background: none;
  }
  .table {
    overflow-x: auto;
    font-size: 0.93em;
    overflow-wrap: normal;
    --_shade: color-mix(in srgb, currentColor 28%, #0000);
    background:
      linear-gradient(to right, var(--_bg) 40%, #0000) left / 50px 100% no-repeat local,
      linear-gradient(to left, var(--_bg) 40%, #0000) right / 50px 100% no-repeat local,
      linear-gradient(to right, var(--_shade), #0000) left / 18px 100% no-repeat,
      linear-gradient(to left, var(--_shade), #0000) right / 18px 100% no-repeat;
  }
  .table table {
    min-width: 100%;
    border-spacing: 0;
    color: inherit;
    font: inherit;
  }
  .table :where(th, td) {
    padding: 0.4em 0.7em;
    vertical-align: top;
  }
  .table td:not([class]) {
    white-space: nowrap;
  }
  .phrase {
    min-width: 8em;
  }
  .sentence {
    min-width: 13em;
  }
  .table td {
    border-top: 1px solid var(--_border);
  }
  .table th:not([class]) {
    word-break: keep-all;
  }
  .table th {
    background: color-mix(in srgb, currentColor 5%, #0000);
  }
  .prose :where(p, td, th):not([dir]) {
    unicode-bidi: plaintext;
  }
  .prose :where(p:not([dir]), li > p, blockquote > p, td, th):not([align]) {
    text-align: -webkit-match-parent;
    text-align: match-parent;
  }
`;
