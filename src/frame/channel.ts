import { messageOf } from '../shared/values.js';

type Packet = { id: number } & ({ method: string; args: unknown[] } | { result?: unknown; error?: string });

/** The other side's methods, each now asynchronous. */
export type Remote<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface Channel<Methods> {
  remote: Remote<Methods>;
  /** Calls that are still waiting resolve with nothing. */
  close(): void;
}

/** Calls in both directions over a port. Whoever holds the other end has been checked already. */
export function openChannel<Methods>(port: MessagePort, local: object): Channel<Methods> {
  const waiting = new Map<number, (answer: { result?: unknown; error?: string }) => void>();
  let lastId = 0;

  port.onmessage = async ({ data }: MessageEvent<Packet>) => {
    const { id } = data;
    if (!('method' in data)) {
      waiting.get(id)?.(data);
      return void waiting.delete(id);
    }
    try {
      if (!Object.hasOwn(local, data.method)) throw new Error(`The other side has no "${data.method}".`);
      const method = (local as Record<string, (...args: unknown[]) => unknown>)[data.method]!;
      port.postMessage({ id, result: await method(...data.args) });
    } catch (error) {
      port.postMessage({ id, error: messageOf(error) });
    }
  };

  const call = (method: string, args: unknown[]) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, ({ result, error }) =>
        error === undefined ? resolve(result) : reject(new Error(error)),
      );
      port.postMessage({ id: lastId, method, args });
    });
  return {
    remote: new Proxy(
      {},
      {
        get:
          (_, method: string) =>
          (...args: unknown[]) =>
            call(method, args),
      },
    ) as Remote<Methods>,
    close() {
      port.close();
      for (const answer of waiting.values()) answer({});
      waiting.clear();
    },
  };
}
