import { providerOfKey } from './upstream/presets.js';

type Variables = Record<string, string | undefined>;

const ACCOUNT = ['OPENAI_API_KEY', 'OPENAI_BASE_URL', 'RELAY_PROVIDER'];

function accountOf({ OPENAI_API_KEY: key, OPENAI_BASE_URL, RELAY_PROVIDER }: Variables) {
  const provider = OPENAI_BASE_URL ?? RELAY_PROVIDER?.toLowerCase();
  /** Where this account's secrets would go. An unknown key stands for a provider of its own. */
  const destination = provider ?? (key && (providerOfKey(key) ?? key));
  return { key, provider, destination };
}

/**
 * Takes the key and its provider from one place, and deletes them from the other, so that a key left in a shell
 * never goes to the file's provider, nor the other way round. The shell is that place if it sets as much as the file.
 */
export function keepOneAccount(file: Variables, shell: Variables): void {
  const [inFile, inShell] = [accountOf(file), accountOf(shell)];
  const isSameProvider = inFile.destination === inShell.destination;
  // The shell may supply a missing key, if that key would go to the file's provider anyway.
  if (!inFile.key && isSameProvider) return;
  const useShell = (inShell.key || !inFile.key) && (inShell.provider || !inFile.provider);
  const [ignored, place] = useShell ? [file, 'file'] : [shell, 'environment'];
  // Extra headers often hold a second credential, so they go with the account beside them.
  const dropHeaders =
    accountOf(ignored).destination && !isSameProvider && !(inFile.key && inFile.key === inShell.key);
  for (const name of dropHeaders ? [...ACCOUNT, 'RELAY_EXTRA_HEADERS'] : ACCOUNT) {
    if (name in ignored && file[name] !== shell[name])
      console.warn(`${name} in the ${place} is ignored: set a key and its provider in one place.`);
    delete ignored[name];
  }
}
