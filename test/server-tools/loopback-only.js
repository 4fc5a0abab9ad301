// The reference MCP server has no setting for its address, and would listen on every interface.
import { Server } from 'node:http';

Server.prototype.listen = function (port, callback) {
  return Object.getPrototypeOf(Server.prototype).listen.call(this, port, '127.0.0.1', callback);
};
