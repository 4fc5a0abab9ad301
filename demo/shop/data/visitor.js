import { COUNTRIES } from './delivery.js';
import { stored } from './stored.js';

/** Stands in for a signed-in visitor's profile. */
export const shoeSize = stored('shoe-size', '42');

export const deliveryCountry = stored('country', COUNTRIES[0]);

export const describeVisitor = () => `The visitor's shoe size is ${shoeSize.get()}.`;
