import { cart } from '../data/cart.js';
import { describeVisitor } from '../data/visitor.js';
import { addToCart, getCart, removeFromCart } from '../tools/cart.js';
import { searchProducts } from '../tools/catalog.js';
import { register } from '../tools/register.js';
import { showCatalog } from '../views/catalog.js';
import { $ } from '../views/dom.js';

const chat = $('webmcp-chat');
chat.context = describeVisitor;

const chatOrigin = new URL(chat.frameSrc).origin;
register([searchProducts(showCatalog()), getCart(cart), addToCart(cart), removeFromCart(cart)], {
  exposedTo: [chatOrigin],
});
