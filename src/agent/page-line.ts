import type { PageLocation } from './conversation.js';

const MAX_TITLE = 300;

/** A title often repeats what somebody typed, such as a search. */
export const pageLine = ({ title, path }: PageLocation): string =>
  `Page: ${title.slice(0, MAX_TITLE).toWellFormed().replace(/\s/g, ' ').replaceAll('<', '&lt;')} (${path})`;
