import { LIMITS } from '../../agent/limits.js';
import { mediaTypeOf, type MediaPart } from '../../shared/media.js';
import { parseJson } from '../../shared/values.js';

/** A shorter one, such as a placeholder pixel, does no harm as text. */
const MIN_LENGTH = 256;
const HEAD = String.raw`data:[\w.+-]{1,64}\\?/[\w.+-]{1,128}(?:;[\w.=-]{1,64}){0,4}`;
/** Some encoders break base64 into lines. Here and below, JSON may have escaped a slash. */
const LINES = String.raw`(?:[\w+/\\-]{60,152}?(?:\r?\n|(?:\\r)?\\n)){2,}`;
const BASE64_URL = String.raw`${HEAD};base64,(?:${LINES})?[\w+/=-]*(?:\\/[\w+/=-]*)*`;
/** Without base64, only the end of a JSON string shows where the data ends. */
const PLAIN_URL = String.raw`(?<=(?<!\\)")${HEAD},[^"\\]*(?:\\.[^"\\]*)*(?=")`;
const DATA_URL = new RegExp(`${BASE64_URL}|${PLAIN_URL}`, 'g');

/** Takes the files out of one result, so that their data neither floods the model nor pushes out the rest. */
export class MediaCollector {
  readonly parts: MediaPart[] = [];
  #size = 0;

  /** Gives the label that stands for the file. */
  add(url: string): string {
    const known = this.parts.find((part) => part.url === url);
    if (known) return known.label;
    const mediaType = mediaTypeOf(url);
    if (this.parts.length >= LIMITS.resultFiles || this.#size + url.length > LIMITS.resultFilesSize)
      return `[${mediaType} left out: the result has too much data]`;
    const type = mediaType.startsWith('image/') ? 'image' : 'file';
    const label = `[Attachment ${this.parts.length + 1}: ${mediaType}]`;
    this.#size += url.length;
    this.parts.push({ type, url, label });
    return label;
  }

  /** The text with a label for each `data:` URL. JSON stays JSON, and the rest of it stays as it was written. */
  takeFrom(text: string): string {
    return text.replace(DATA_URL, (written) => {
      if (written.length < MIN_LENGTH) return written;
      const url = (parseJson(`"${written}"`) as string | undefined) ?? written;
      return this.add(url.replace(/[\r\n]/g, url.includes(';base64,') ? '' : ' '));
    });
  }
}
