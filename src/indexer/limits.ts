/** Each has a line in docs/limits.md. */
export const LIMITS = {
  /** The default of `--max-pages`. */
  pages: 20_000,
  /** Of one page or sitemap. */
  megabytes: 50,
  secondsPerRequest: 30,
  sitemaps: 500,
} as const;
