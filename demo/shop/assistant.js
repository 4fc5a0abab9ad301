import { describeVisitor } from './data/visitor.js';
import { renderers } from './views/chat-cards.js';

const chat = document.querySelector('webmcp-chat');

// Read for each message, so "my size" is always the one in the header.
chat.context = describeVisitor;
chat.renderers = renderers;
// These only change the page, which is not read-only, but is not worth a question either.
chat.toolPolicy = { open_product: 'allow', track_order: 'allow' };
