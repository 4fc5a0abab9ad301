import type { Attachment } from '../../agent/conversation.js';
import type { Refusal } from './refusal.js';

/** In pixels. Providers scale a longer side down to about this. */
const MAX_SIDE = 1568;
/** Of one picture's data URL, and of all the slices of one image. */
const MAX_CHARACTERS = { picture: 300_000, image: 1_500_000 };
const MAX_SLICES = 8;
/** Neighbouring slices share this many pixels, so that a line of text is whole in one of them. */
const OVERLAP = 60;
/** The slices of a taller image would be less than half its size. */
const MAX_HEIGHT = 25_000;

/** Photos and screenshots of one screen stay whole. */
function countSlices({ width, height }: ImageBitmap): number {
  if (height < width * 1.8 || height < 3300) return 1;
  return Math.min(MAX_SLICES, Math.ceil((height - OVERLAP) / (Math.max(width, MAX_SIDE) - OVERLAP)));
}

/** A band of the image as a JPEG data URL of at most `characters`. */
function encode(image: ImageBitmap, top: number, bandHeight: number, characters: number): string {
  const canvas = document.createElement('canvas');
  const context = canvas.getContext('2d')!;
  let scale = Math.min(1, MAX_SIDE / Math.max(image.width, bandHeight));
  // Text survives a lower quality better than a smaller size, so that goes first.
  for (let quality = 0.8; ; quality = 0.4) {
    const width = (canvas.width = Math.ceil(image.width * scale));
    const height = (canvas.height = Math.ceil(bandHeight * scale));
    // JPEG has no transparency, and would turn it black.
    context.fillStyle = '#fff';
    context.fillRect(0, 0, width, height);
    context.imageSmoothingQuality = 'high';
    context.drawImage(image, 0, top, image.width, bandHeight, 0, 0, width, height);
    const url = canvas.toDataURL('image/jpeg', quality);
    if (url.length <= characters) return url;
    if (quality < 0.8) scale *= 0.95 * Math.sqrt(characters / url.length);
  }
}

/** Scales an image down. A tall one, such as a screenshot of a whole page, is sliced so that it stays readable. */
export async function readImage(file: File): Promise<Attachment | Refusal> {
  const image = await createImageBitmap(file);
  try {
    if (image.height > MAX_HEIGHT) return { refused: 'imageTooTall', limit: MAX_HEIGHT };
    const count = countSlices(image);
    const step = (image.height - OVERLAP) / count;
    const characters = Math.min(MAX_CHARACTERS.picture, MAX_CHARACTERS.image / count);
    const urls: string[] = [];
    for (let index = 0; index < count; index++) {
      // The page gets a turn between two slices.
      if (index) await new Promise((resume) => setTimeout(resume));
      urls.push(encode(image, Math.floor(index * step), Math.ceil(step) + OVERLAP, characters));
    }
    const [url, ...slices] = urls;
    return { type: 'image', name: file.name, url: url!, ...(slices.length && { slices }) };
  } finally {
    image.close();
  }
}
