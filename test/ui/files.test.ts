import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ENGINES, useEngine } from '../support/engines.js';
import { html, startSite } from '../support/site.js';

let site;
beforeAll(async () => {
  site = await startSite({
    pages: { '/': html('<webmcp-chat mode="inline" history="off"></webmcp-chat>') },
    headers: { 'content-security-policy': "default-src 'self'; require-trusted-types-for 'script'" },
  });
});
afterAll(() => site.close());

/** Its text cannot be read without the character map that it names. */
const JAPANESE_FONT =
  '<< /Type /Font /Subtype /Type0 /BaseFont /Mincho /Encoding /90ms-RKSJ-H ' +
  '/DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Mincho /FontDescriptor << /FontName /Mincho >> >>] >>';

/** A PDF with one page for each list of lines. PDF.js rebuilds the missing cross-reference table. */
function pdf(pages, { catalog = '', trailer = '' } = {}) {
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, n) => `${5 + n * 2} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>',
    '<< /Type /Annot /Subtype /Widget /FT /Tx /T (Reason) /V (Too small) /Rect [0 0 99 20] >>',
    ...pages.flatMap((lines, n) => {
      const stream = `BT /F 8 Tf 10 TL 20 780 Td ${lines.map((line) => `(${line}) '`).join(' ')} ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F 3 0 R >> >> /Contents ${6 + n * 2} 0 R >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, n) => `${n + 1} 0 obj\n${object}\nendobj\n`).join('');
  return `%PDF-1.4\n${body}trailer\n<< /Root 1 0 R ${trailer} >>\n%%EOF`;
}

/** Runs in the page. `attach` gives the message that the model gets, or else the refusal. */
async function addHelpers() {
  await customElements.whenDefined('webmcp-chat');
  const chat = document.querySelector('webmcp-chat');
  const find = (selector) => chat.shadowRoot.querySelector(selector);
  const until = async (get) => {
    while (!get()) await new Promise((resolve) => setTimeout(resolve, 20));
    return get();
  };
  let content;
  chat.provider = {
    async *stream({ messages }) {
      content = messages.at(-1).content;
      yield { type: 'text', text: 'Read.' };
    },
  };
  window.violations = [];
  document.addEventListener('securitypolicyviolation', (event) => violations.push(event.violatedDirective));
  window.attach = async (name, data, type = '') => {
    const picker = await until(() => find('input[type=file]'));
    const transfer = new DataTransfer();
    transfer.items.add(new File([data], name, { type }));
    picker.files = transfer.files;
    picker.dispatchEvent(new Event('change'));
    const outcome = await until(() =>
      [find('[part=warning]'), find('[part=composer] [part=attachment]')].find((each) =>
        each?.textContent.includes(name),
      ),
    );
    if (outcome.matches('[part=warning]')) return outcome.textContent;
    content = undefined;
    await until(() => find('[part=send]')).then((send) => send.click());
    return until(() => content);
  };
}

/** Runs in the page. The screenshot gets lighter from top to bottom, which shows where each slice is from. */
async function attachScreenshot(width, height) {
  const context = Object.assign(document.createElement('canvas'), { width, height }).getContext('2d');
  const shades = context.createLinearGradient(0, 0, 0, height);
  shades.addColorStop(0, '#000');
  shades.addColorStop(1, '#fff');
  context.fillStyle = shades;
  context.fillRect(0, 0, width, height);
  const content = await attach(
    `${height}.png`,
    await new Promise((done) => context.canvas.toBlob(done)),
    'image/png',
  );
  if (typeof content === 'string') return content;
  const slices = [];
  for (const { url } of content.slice(1)) {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(url.split(',')[1]), (byte) => byte.charCodeAt(0))]),
    );
    const probe = Object.assign(document.createElement('canvas'), {
      width: 1,
      height: image.height,
    }).getContext('2d');
    probe.drawImage(image, 0, 0);
    const [top, bottom] = [0, image.height - 1].map((y) => probe.getImageData(0, y, 1, 1).data[0]);
    slices.push({ width: image.width, top, bottom });
  }
  return { text: content[0].text, slices };
}

describe.each(ENGINES.filter(({ native }) => !native))('$name', (engine) => {
  const openPage = useEngine(engine);

  async function open() {
    site.requested.length = 0;
    const page = await openPage(site.origin);
    await page.evaluate(addHelpers);
    return { page, attach: (name, data) => page.evaluate((...file) => attach(...file), name, data) };
  }
  const hasLoadedPdfjs = () => site.requested.some((path) => path.includes('pdfjs'));

  test("a PDF's text and fields reach the model, and the page's own PDF.js is left alone", async () => {
    const { page, attach } = await open();
    await page.evaluate(() => void (window.pdfjsLib = 'own'));
    await attach('note.txt', 'Hello');
    expect(hasLoadedPdfjs()).toBe(false);

    const form = pdf([['Invoice 42', 'Caf\\351: \\20019'], []], {
      catalog: '/AcroForm << /Fields [4 0 R] >>',
    });
    expect(await attach('Invoice.PDF', form)).toContain(
      'Invoice.PDF\n[Form fields]\nReason: Too small\n\n[Page 1]\nInvoice 42\nCafé: €19\n\n[Page 2]\n[No text.',
    );
    expect(await attach('next.pdf', pdf([['Second file']]))).toContain('Second file');
    expect(hasLoadedPdfjs()).toBe(true);
    expect(await page.evaluate(() => [pdfjsLib, 'pdfjsWorker' in window, violations])).toEqual([
      'own',
      false,
      [],
    ]);
  });

  test('a PDF that is a scan, only partly readable, damaged, locked or too long is refused by name', async () => {
    const { attach } = await open();
    const key = `<${'ab'.repeat(32)}>`;
    const trailer = `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;
    expect(await attach('scan.pdf', pdf([[]]))).toMatch(/^scan\.pdf has no text/);
    const japanese = pdf([['42'], ['ab']])
      .replace(/4 0 obj\n.*/, `4 0 obj\n${JAPANESE_FONT}`)
      .replace('/F 3 0 R >> >> /Contents 8', '/F 4 0 R >> >> /Contents 8');
    expect(await attach('partly.pdf', japanese)).toMatch(/^partly\.pdf has no text/);
    expect(await attach('broken.pdf', 'Not a PDF')).toMatch(/^broken\.pdf could not be opened/);
    expect(await attach('locked.pdf', pdf([['Secret']], { trailer }))).toMatch(/^locked\.pdf.*password/);
    expect(await attach('book.pdf', pdf(Array(40).fill(Array(70).fill('word '.repeat(20)))))).toMatch(
      /^book\.pdf is too long.*200,000/,
    );
  });

  test('a tall screenshot reaches the model at its full width, in slices that leave nothing out', async () => {
    const { page } = await open();
    const { text, slices } = await page.evaluate(attachScreenshot, 1080, 12_000);
    expect(text).toContain('in 8 overlapping slices');
    expect(slices.map(({ width }) => width)).toEqual(Array(8).fill(1080));
    const gaps = [...slices, { top: 255 }].map(({ top }, n) => Math.abs(top - (slices[n - 1]?.bottom ?? 0)));
    expect(Math.max(...gaps)).toBeLessThan(5);

    expect((await page.evaluate(attachScreenshot, 1170, 2532)).slices).toHaveLength(1);
    expect(await page.evaluate(attachScreenshot, 20, 26_000)).toMatch(/too tall.*25,000/);
  });
});
