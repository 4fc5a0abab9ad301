import { isObject, parseJson, type JsonObject } from './values.js';

export const parseObject = (text: string) => {
  const value = /^\s*\{/.test(text) ? parseJson(text) : undefined;
  return isObject(value) ? value : undefined;
};

/** The ways in which tools commonly say that they failed. */
export const reportsFailure = (value: JsonObject | undefined) =>
  !!value &&
  (!!value.error ||
    value.isError === true ||
    value.success === false ||
    value.ok === false ||
    value.status === 'error');
