/** An image or another file from a tool's result. The result's text has `label` in its place. */
export type MediaPart = {
  type: 'image' | 'file';
  /** A `data:` URL. */
  url: string;
  label: string;
  /** A smaller copy for the model, where `url` is too large or of a type that models refuse. */
  modelUrl?: string;
};

/** The longest `data:` URL that a model is sent. */
export const MAX_MODEL_IMAGE = 300_000;

/** Only data counts, whoever made the part: any other URL would be a request that the visitor did not agree to. */
export const isMedia = (part: { type: string; url?: unknown; label?: unknown }): part is MediaPart =>
  (part.type === 'image' || part.type === 'file') &&
  typeof part.label === 'string' &&
  typeof part.url === 'string' &&
  part.url.startsWith('data:');

export const mediaTypeOf = (url: string): string => /^data:([^;,]*)/.exec(url)?.[1]!.toLowerCase() ?? '';

/** The image as a model can take it, if it can. */
export const urlForModel = ({ url, modelUrl }: MediaPart): string | undefined =>
  modelUrl ??
  (url.length <= MAX_MODEL_IMAGE && /^data:image\/(png|jpeg|gif|webp);base64,/.test(url) ? url : undefined);

/** A result's JSON with its files back in place of their labels. */
export const withMedia = (text: string, media: MediaPart[]): string =>
  media.reduce(
    (whole, { label, url }) => whole.replaceAll(label, () => JSON.stringify(url).slice(1, -1)),
    text,
  );
