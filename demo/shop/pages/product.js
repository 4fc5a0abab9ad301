import { cart, MAX_QUANTITY } from '../data/cart.js';
import { findProduct, money } from '../data/catalog.js';
import { reviewsOf } from '../data/reviews.js';
import { shoeSize } from '../data/visitor.js';
import { commonTools } from '../tools/common.js';
import { register } from '../tools/register.js';
import { $, h } from '../views/dom.js';
import { productArt } from '../views/product.js';

const sizeChoice = (size) =>
  h(
    'label',
    {},
    h('input', {
      type: 'radio',
      name: 'size',
      value: size,
      required: true,
      autocomplete: 'off',
    }),
    size,
  );

const review = ({ stars, text }) =>
  h(
    'li',
    { className: 'panel' },
    h(
      'span',
      { className: 'stars', role: 'img', ariaLabel: `${stars} of 5 stars` },
      '★'.repeat(stars).padEnd(5, '☆'),
    ),
    h('p', {}, text),
    h('small', {}, 'Sample review'),
  );

function show(product) {
  document.title = `${product.name} · ${document.title}`;
  $('#product').prepend(productArt(product));
  $('#category').append(product.category);
  $('#name').append(product.name);
  $('#price').append(money(product.price));
  $('#summary').append(product.summary);
  $('#sizes').hidden = !product.sizes;
  $('#sizes').append(...(product.sizes ?? []).map(sizeChoice));
  shoeSize.watch((size) => {
    if (product.sizes?.includes(size)) $('#buy').elements.size.value = size;
  });
  for (const [name, value] of Object.entries(product.facts))
    $('#facts').append(h('div', {}, h('dt', {}, name), h('dd', {}, value)));
  $('#reviews').append(...reviewsOf(product).map(review));

  $('#buy').addEventListener('submit', (event) => {
    event.preventDefault();
    const added = cart.add(product, event.target.elements.size?.value, 1);
    $('#added').value = added ? 'Added to your cart.' : `The cart holds at most ${MAX_QUANTITY} of an item.`;
  });
}

const product = findProduct(new URLSearchParams(location.search).get('id'));
$(product ? '#missing' : '#found').remove();
if (product) show(product);

register(commonTools());
