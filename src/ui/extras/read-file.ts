import type { Attachment } from '../../agent/conversation.js';
import { readImage } from './read-image.js';
import type { Refusal } from './refusal.js';

/** Of an image or a PDF. */
const MAX_MEGABYTES = 40;

/** What decoding leaves of a binary file or a legacy encoding. Sending it on would be a silent misread. */
// oxlint-disable-next-line no-control-regex
const GARBLED = /[\0-\x08\x0e-\x19\ufffd]/;

async function readText(file: File, limit: number): Promise<Attachment | Refusal> {
  // No character takes more than four bytes, so the rest of a larger file is never needed.
  const head = file.slice(0, (limit + 2) * 4);
  // Unlike `Blob.text`, FileReader honours the byte-order mark of the UTF-16 that Windows programs write.
  const text = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error!);
    reader.readAsText(head);
  });
  if (GARBLED.test(text.slice(0, limit))) return { refused: 'fileUnreadable' };
  if (text.length > limit) return { refused: 'fileTooLong', limit };
  return text.trim() ? { type: 'text', name: file.name, text } : { refused: 'fileEmpty' };
}

/** `room` is how many characters of text the message can still take. */
export async function readFile(file: File, room: number): Promise<Attachment | Refusal> {
  const isImage = file.type.startsWith('image/') && file.type !== 'image/svg+xml';
  const isPdf = file.type === 'application/pdf' || /\.pdf$/i.test(file.name);
  if (!isImage && !isPdf) return readText(file, room).catch(() => ({ refused: 'fileUnreadable' }));
  if (file.size > MAX_MEGABYTES * 1e6) return { refused: 'imageTooLarge', limit: MAX_MEGABYTES };
  if (isImage) return readImage(file).catch(() => ({ refused: 'imageUnreadable' }));
  return import('./read-pdf.js')
    .then(({ readPdf }) => readPdf(file, room))
    .catch(() => ({ refused: 'loadFailed' }));
}
