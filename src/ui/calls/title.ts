import { html } from 'lit';
import { humanize, reveal } from './values.js';

interface Named {
  name: string;
  title?: string;
}

/** A title keeps its other invisible characters: Persian spelling and emoji need them. */
const REORDERING = /([\u202a-\u202e\u2066-\u2069])/;

export const titleOf = ({ title, name }: Named): string => title || humanize(name);

export const titleView = (named: Named) => html`<bdi>${reveal(titleOf(named), REORDERING)}</bdi>`;
