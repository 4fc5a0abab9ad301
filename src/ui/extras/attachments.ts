import { css, html, nothing } from 'lit';
import type { Attachment } from '../../agent/conversation.js';
import { LIMITS } from '../../agent/limits.js';
import type { Ui } from '../context.js';
import { adopt, CLOSE, icon, iconButton } from '../controls.js';
import { enExtras } from '../texts/en-extras.js';
import { fill } from '../texts/index.js';
import { readFile } from './read-file.js';

const FILE = 'M13 3H6v18h12V8zm0 0v5h5';
const THUMBNAIL = 96;

const styles = css`
  .files {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    width: 100%;
    margin: 0;
    padding: 4px;
    font-size: 0.87em;
  }
  .row .files {
    justify-content: end;
    padding: 0;
  }
  .files li {
    display: flex;
    align-items: center;
    gap: 6px;
    max-width: min(100%, 16em);
    height: 44px;
    padding: 0 8px;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 0.6);
  }
  .files bdi {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .files canvas {
    flex: none;
    width: 32px;
    border-radius: 6px;
  }
`;

/** Adds the files that can be sent to `attachments`, and tells the visitor about each of the others. */
export async function attach(ui: Ui, files: File[], attachments: Attachment[]): Promise<void> {
  const t = { ...enExtras, ...ui.t };
  const refusals: string[] = [];
  for (const file of files) {
    if (attachments.length >= LIMITS.attachments) {
      refusals.push(fill(t.tooManyFiles, { limit: LIMITS.attachments }, ui.state.lang));
      break;
    }
    const used = attachments.reduce((sum, other) => sum + (other.type === 'text' ? other.text.length : 0), 0);
    const read = await readFile(file, Math.max(0, LIMITS.attachedText - used));
    if ('refused' in read)
      refusals.push(fill(t[read.refused], { name: file.name, limit: read.limit ?? 0 }, ui.state.lang));
    else attachments.push(read);
  }
  if (refusals.length) ui.warn(refusals.slice(-LIMITS.attachments).join('\n'));
}

const thumbnails = new WeakMap<Attachment, HTMLCanvasElement>();

/** A canvas, because a strict Content Security Policy refuses `data:` and `blob:` images. */
async function paint(canvas: HTMLCanvasElement, url: string) {
  const bytes = Uint8Array.from(atob(url.slice(url.indexOf(',') + 1)), (byte) => byte.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes]));
  const side = Math.min(image.width, image.height);
  canvas
    .getContext('2d')!
    .drawImage(
      image,
      (image.width - side) / 2,
      (image.height - side) / 2,
      side,
      side,
      0,
      0,
      THUMBNAIL,
      THUMBNAIL,
    );
  image.close();
}

function preview(attachment: Attachment) {
  if (attachment.type === 'text') return icon(FILE);
  if (!thumbnails.has(attachment)) {
    const canvas = Object.assign(document.createElement('canvas'), { width: THUMBNAIL, height: THUMBNAIL });
    thumbnails.set(attachment, canvas);
    // An image that a site put in `messages` may not decode. Its name still shows.
    paint(canvas, attachment.url).catch(() => (canvas.hidden = true));
  }
  return thumbnails.get(attachment);
}

export function attachmentsView(ui: Ui, attachments: Attachment[], removable = false) {
  const remove = (index: number) => {
    attachments.splice(index, 1);
    ui.draft.setText(ui.draft.input.value);
  };
  adopt(ui.root, styles);
  return html`<ul class="files">
    ${attachments.map(
      (attachment, index) => html`<li part="attachment">
        ${preview(attachment)}<bdi>${attachment.name}</bdi>
        ${removable ? iconButton('remove-attachment', `${ui.t.remove}: ${attachment.name}`, CLOSE, () => remove(index)) : nothing}
      </li>`,
    )}
  </ul>`;
}
