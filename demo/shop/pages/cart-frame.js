import { cart } from '../data/cart.js';
import { findProduct, products } from '../data/catalog.js';
import { addToCart, getCart, removeFromCart, setQuantity } from '../tools/cart.js';
import { register, registerWhileFilled } from '../tools/register.js';
import { showCart } from '../views/cart.js';
import { $ } from '../views/dom.js';

const exposedTo = [document.body.dataset.shopOrigin];
register([addToCart(cart), getCart(cart)], { exposedTo });
registerWhileFilled(cart, [removeFromCart(cart), setQuantity(cart)], { exposedTo });

const { product, size } = $('#add').elements;

function drawSizes() {
  const { sizes = [] } = findProduct(product.value);
  size.replaceChildren(...sizes.map((value) => new Option(value)));
  size.hidden = sizes.length === 0;
}

product.append(...products.map(({ id, name }) => new Option(name, id)));
product.addEventListener('change', drawSizes);
$('#add').addEventListener('submit', (event) => {
  event.preventDefault();
  cart.add(findProduct(product.value), size.value || undefined, 1);
});
drawSizes();
showCart(cart);
