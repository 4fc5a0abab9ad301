import { css, html, nothing } from 'lit';
import { isMedia, mediaTypeOf, type MediaPart } from '../../shared/media.js';
import type { Ui } from '../context.js';
import { adopt, icon } from '../controls.js';
import { enCalls } from '../texts/en-calls.js';

const DOWNLOAD = 'M12 4v11m-5-4 5 5 5-5M5 20h14';
/** A stranger's tool must not be able to offer a program or a web page. */
const EXTENSIONS = new Map([
  ['application/pdf', 'pdf'],
  ['application/json', 'json'],
  ['application/zip', 'zip'],
  ['application/gzip', 'gz'],
  ['application/vnd.apple.pkpass', 'pkpass'],
  ['application/vnd.openxmlformats-officedocument.spreadsheetml.sheet', 'xlsx'],
  ['application/vnd.openxmlformats-officedocument.wordprocessingml.document', 'docx'],
  ['text/calendar', 'ics'],
  ['text/csv', 'csv'],
  ['text/plain', 'txt'],
  ['video/mp4', 'mp4'],
]);

const styles = css`
  .result-file {
    display: flex;
    align-items: center;
    gap: 0.5em;
    box-sizing: border-box;
    width: calc(100% - 1.6em);
    margin: 0 0.8em 0.8em;
  }
  a.result-file {
    padding: 0.5em 0.75em;
    border-radius: 8px;
    background: var(--_surface);
    color: inherit;
    text-decoration: none;
  }
  a.result-file:hover {
    text-decoration: underline;
  }
`;

/** A file that a tool returned: a player for audio, and otherwise a link that saves it. */
export function partView(ui: Ui, part: MediaPart) {
  if (!isMedia(part)) return nothing;
  adopt(ui.root, styles);
  const { result } = { ...enCalls, ...ui.t };
  const type = mediaTypeOf(part.url);
  if (type.startsWith('audio/'))
    return html`<audio class="result-file" part="result-file" controls preload="none" aria-label=${result} src=${part.url}></audio>`;
  const name = `${result}.${EXTENSIONS.get(type) ?? 'bin'}`;
  return html`<a class="result-file" part="result-file" href=${part.url} download=${name}>${icon(DOWNLOAD)}<bdi>${name}</bdi></a>`;
}
