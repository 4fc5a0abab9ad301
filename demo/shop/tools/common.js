import { cart } from '../data/cart.js';
import { addToCart, getCart, removeFromCart, setQuantity } from './cart.js';
import { getProductDetails, getReviews, openProduct, searchProducts } from './catalog.js';
import { getDeliveryQuote } from './checkout.js';

/** The tools that need no particular page. Every page registers them, so a question never moves the visitor. */
export const commonTools = ({ onSearch } = {}) => [
  searchProducts(onSearch),
  getProductDetails,
  getReviews,
  openProduct,
  getCart(cart),
  addToCart(cart),
  removeFromCart(cart),
  setQuantity(cart),
  getDeliveryQuote,
];
