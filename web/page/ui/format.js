const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** @param {number} value */
export function number(value) {
  return THREE_DIGITS.format(value);
}

/**
 * @param {number} value
 * @param {string[]} units each a thousand times the one before
 */
function scaled(value, units) {
  const step = Math.min(Math.max(Math.floor(Math.log10(value * 1.0005) / 3), 0), units.length - 1);
  return `${number(value / 1000 ** step)}${units[step]}`.replace(' ', '\u00a0');
}

/** @param {number} value */
export function count(value) {
  return value < 1e4 ? Math.round(value).toLocaleString('en') : scaled(value, ['', ' k', ' M', ' G', ' T']);
}

/** @param {number} value */
export function bytes(value) {
  return scaled(value, [' B', ' kB', ' MB', ' GB', ' TB']);
}

/** @param {number} value */
export function ms(value) {
  return `${number(value)}\u00a0ms`;
}

/** @param {[number, number]} interval */
export function range([low, high]) {
  return `${number(low)}\u2013${number(high)}`;
}

/** @param {number} share */
export function percent(share) {
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;
}

/** @param {number} ratio */
export function change(ratio) {
  return `${ratio < 1 ? '\u2212' : '+'}${Math.round(100 * Math.abs(ratio - 1))}%`;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} path */
export function baseName(path) {
  return path.split(/[\\/]/).pop() ?? path;
}

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}
