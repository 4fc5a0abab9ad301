import { searchProducts } from '../tools/catalog.js';
import { register } from '../tools/register.js';

// The cart's tools come from the frame; see cart-frame.js.
register([searchProducts()]);
