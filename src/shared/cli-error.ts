/** A mistake in how the command was run or set up. It is printed without a stack. */
export class CliError extends Error {
  override readonly name = 'CliError';
}
