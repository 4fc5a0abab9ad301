import type { Attachment } from '../../agent/conversation.js';
import { encodeImage, MAX_SIDE } from '../../shared/encode-image.js';
import { MAX_MODEL_IMAGE } from '../../shared/media.js';
import { sleep } from '../../shared/values.js';
import type { Refusal } from './refusal.js';

/** Of one picture's data URL, and of all the slices of one image. */
const MAX_CHARACTERS = { picture: MAX_MODEL_IMAGE, image: 1_500_000 };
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
      if (index) await sleep();
      urls.push(
        encodeImage(document, image, characters, Math.floor(index * step), Math.ceil(step) + OVERLAP),
      );
    }
    const [url, ...slices] = urls;
    return { type: 'image', name: file.name, url: url!, ...(slices.length && { slices }) };
  } finally {
    image.close();
  }
}
