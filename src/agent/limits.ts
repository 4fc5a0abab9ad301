/** Each has a line in docs/limits.md. Sizes are in characters. */
export const LIMITS = {
  message: 100_000,
  attachments: 5,
  /** Of all the text files in one message. */
  attachedText: 200_000,
  /** Of a tool result, as the model gets it. */
  result: 40_000,
  /** Images and other files in one result, and their `data:` URLs together. */
  resultFiles: 100,
  resultFilesSize: 10_000_000,
  /** Of the images in one step's results, those that the model gets. */
  modelImages: 8,
  reply: 500_000,
  callsPerReply: 128,
  /** Of a tool's description, as the model gets it. */
  description: 16_000,
  schemaSize: 100_000,
  schemaDepth: 64,
  /** Past this many tools, the model gets a selection and a search tool. */
  offeredTools: 48,
  /** Entries in the list at `site-tools`. */
  siteTools: 5000,
} as const;
