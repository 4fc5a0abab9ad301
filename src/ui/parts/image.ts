import { css, html, nothing } from 'lit';
import { isMedia, type MediaPart } from '../../shared/media.js';
import type { Ui } from '../context.js';
import { adopt } from '../controls.js';
import { enCalls } from '../texts/en-calls.js';

const styles = css`
  .result-image {
    box-sizing: border-box;
    max-width: calc(100% - 1.6em);
    max-height: 16em;
    margin-block-end: 0.8em;
    margin-inline-start: 0.8em;
    border: 1px solid var(--_border);
    border-radius: 8px;
    /* A transparent QR code must scan in a dark theme too. */
    background: #fff;
    vertical-align: top;
  }
  .result-image:has(+ .result-image),
  .result-image + .result-image {
    max-width: calc(50% - 1.2em);
    max-height: 10em;
  }
`;

/** An image that a tool returned. */
export function partView(ui: Ui, part: MediaPart) {
  if (!isMedia(part)) return nothing;
  adopt(ui.root, styles);
  return html`<img class="result-image" part="result-image" src=${part.url} alt=${{ ...enCalls, ...ui.t }.result} />`;
}
