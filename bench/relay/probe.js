// Loaded into each Node server that is measured. It reports the server's port, CPU and memory.
import { Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

// Portkey's gateway has no option for its host, and would listen on every interface.
const listen = Reflect.get(Server.prototype, 'listen');
Server.prototype.listen = function (...args) {
  this.once('listening', () => process.send(`http://127.0.0.1:${this.address().port}`));
  const onListening = args.find((arg) => typeof arg === 'function');
  return listen.call(this, { port: 0, host: '127.0.0.1', backlog: 4096 }, onListening);
};

const readings = {
  cpu() {
    const { user, system } = process.cpuUsage();
    return user + system;
  },
  async memory() {
    // Finalizers run between collections, and let go of more.
    for (let pass = 0; pass < 4; pass++) await sleep(100, globalThis.gc());
    const { heapUsed, external, rss } = process.memoryUsage();
    return { live: heapUsed + external, rss };
  },
};
process.on('message', async (name) => process.send(await readings[name]()));
process.on('disconnect', () => process.exit());
