import { MAX_MODEL_IMAGE, type MediaPart } from '../../shared/media.js';
import { blobOf } from '../../shared/data-url.js';
import { encodeImage } from '../../shared/encode-image.js';

/** Adds a copy of each image that a model can take. One that the browser cannot decode stays the visitor's alone. */
export async function fitImages(images: MediaPart[]): Promise<void> {
  for (const image of images) {
    try {
      const bitmap = await createImageBitmap(blobOf(image.url));
      image.modelUrl = encodeImage(document, bitmap, MAX_MODEL_IMAGE);
      bitmap.close();
    } catch {
      // The model has its label.
    }
  }
}
