import { cart } from '../data/cart.js';
import { orders } from '../data/orders.js';
import { commonTools } from '../tools/common.js';
import { dumpState } from '../tools/debug.js';
import { register } from '../tools/register.js';
import { showCatalog } from '../views/catalog.js';
import { $ } from '../views/dom.js';

register([...commonTools({ onSearch: showCatalog() }), dumpState(cart, orders)]);

$('#ask').addEventListener('click', () => ($('webmcp-chat').open = true));
