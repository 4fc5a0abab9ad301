import { html } from 'lit';
import { reveal } from './invisible.js';
import { humanize } from './values.js';

interface Named {
  name: string;
  title?: string;
}

export const titleOf = ({ title, name }: Named): string => title || humanize(name);

export const titleView = (named: Named) => html`<bdi>${reveal(titleOf(named))}</bdi>`;
