import type { Json } from '../../shared/values.js';

export const KEY = 'aiSdk';

/** Where a part stood. One step may be several of our messages, and models need it back as one. */
export type Place = { step?: string; messageId?: string };

/** A text or reasoning part, kept in its message's `opaque`. */
export type Block = Place & { type: 'text' | 'reasoning'; text: string; providerMetadata?: Json };

/** Kept in a call's `opaque`. */
export type CallFields = Place & {
  dynamic?: boolean;
  providerExecuted?: boolean;
  callProviderMetadata?: Json;
  resultProviderMetadata?: Json;
  approval?: { id: string; signature?: Json; inputSchemaInput?: Json };
  /** The result is the JSON text of the tool's output, which was not a string. */
  isJson?: boolean;
};
