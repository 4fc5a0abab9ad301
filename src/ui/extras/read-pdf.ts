import { extractFormFields } from 'unpdf';
import type { Attachment } from '../../agent/conversation.js';
import { sleep } from '../../shared/values.js';
import { pageText } from './pdf-lines.js';
import type { Refusal } from './refusal.js';

type Pdfjs = typeof import('unpdf/pdfjs');
type Pdf = Awaited<ReturnType<Pdfjs['getDocument']>['promise']>;

/** PDF.js sets these as it loads, which would break a site's own copy of another version. */
const GLOBALS = ['pdfjsLib', 'pdfjsWorker'];

async function openPdf(data: ArrayBuffer, onMissingCharacterMap: () => void) {
  /** PDF.js asks this for data that it does not bundle, and goes on without it. */
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }) {
      if (kind === 'cMapUrl') onMissingCharacterMap();
      return Promise.reject(new Error('Not bundled.'));
    }
  }
  const before = GLOBALS.map((name) => Object.getOwnPropertyDescriptor(globalThis, name));
  try {
    const { getDocument } = await import('unpdf/pdfjs');
    // Nothing is drawn, so it needs no fonts and no image decoders.
    return getDocument({
      data,
      BinaryDataFactory,
      disableFontFace: true,
      useSystemFonts: true,
      useWasm: false,
      verbosity: 0,
    });
  } finally {
    GLOBALS.forEach((name, index) =>
      before[index]
        ? Reflect.defineProperty(globalThis, name, before[index])
        : Reflect.deleteProperty(globalThis, name),
    );
  }
}

/** What was typed into a form is not part of its pages' text. */
async function filledFields(pdf: Pdf): Promise<string> {
  const lines = (await extractFormFields(pdf))
    .filter(({ value }) => value?.length)
    .map(({ name, value }) => `${name}: ${String(value)}`);
  return lines.length ? `[Form fields]\n${lines.join('\n')}` : '';
}

async function textOf(pdf: Pdf, name: string, limit: number): Promise<Attachment | Refusal> {
  let text = await filledFields(pdf);
  let hasText = !!text;
  for (let page = 1; page <= pdf.numPages && text.length <= limit; page++) {
    // PDF.js runs on the page's thread, which gets a turn between two pages.
    await sleep();
    const { items } = await (await pdf.getPage(page)).getTextContent();
    const content = pageText(items.filter((item) => 'str' in item));
    hasText ||= !!content;
    text += `\n\n[Page ${page}]\n${content || '[No text. It may be a picture.]'}`;
  }
  if (!hasText) return { refused: 'pdfWithoutText' };
  return text.length > limit ? { refused: 'fileTooLong', limit } : { type: 'text', name, text: text.trim() };
}

/** A PDF's text, page by page. It rejects only if PDF.js does not load. */
export async function readPdf(file: File, limit: number): Promise<Attachment | Refusal> {
  // Some East Asian fonts need a character map. Their text would be left out, with only the rest sent.
  let isPartial = false;
  const task = await openPdf(await file.arrayBuffer(), () => (isPartial = true));
  try {
    const read = await textOf(await task.promise, file.name, limit);
    return isPartial ? { refused: 'pdfWithoutText' } : read;
  } catch {
    return { refused: 'pdfUnreadable' };
  } finally {
    await task.destroy();
  }
}
