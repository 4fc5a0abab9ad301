export * from './edge.js';
export { createChatHandler } from './node-handler.js';
export { toNodeListener, type NodeListener } from './node-listener.js';
