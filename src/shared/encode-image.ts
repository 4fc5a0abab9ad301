/** In pixels. Providers scale a longer side down to about this. */
export const MAX_SIDE = 1568;

/** The image, or a band of it, as a JPEG data URL of at most `characters`. */
export function encodeImage(
  page: Document,
  image: ImageBitmap,
  characters: number,
  top = 0,
  bandHeight = image.height,
): string {
  const canvas = page.createElement('canvas');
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
