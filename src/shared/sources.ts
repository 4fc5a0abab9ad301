/** A page that a tool returned or a provider cited. */
export type SourcePart = {
  type: 'source';
  url: string;
  title?: string;
  /** What the answer calls it, as in "[2]". */
  number?: number;
  /** The provider showed it to the model, so no tool's result says that strangers' text was read. */
  untrusted?: boolean;
};

/** Only a web page counts, whoever made the part. */
export const isSource = (part: { type: string; url?: unknown }): part is SourcePart =>
  part.type === 'source' &&
  typeof part.url === 'string' &&
  /^https?:\/\//i.test(part.url) &&
  URL.canParse(part.url);
