// Numbers, times and groups as people read them.
import { h } from './dom.js';

const numbers = (options) => new Intl.NumberFormat(undefined, options);
const EXACT = numbers({ maximumFractionDigits: 20 });
const DECIMAL = numbers({ minimumFractionDigits: 2, maximumFractionDigits: 20 });
const ROUNDED = numbers({ maximumFractionDigits: 2 });
const SMALL = numbers({ maximumSignificantDigits: 3 });
const PERCENT = numbers({ style: 'percent', minimumFractionDigits: 1, maximumFractionDigits: 1 });
const SMALL_PERCENT = numbers({ style: 'percent', maximumSignificantDigits: 1 });
const PERCENT_TICK = numbers({ style: 'percent', maximumFractionDigits: 3 });
const TICK = numbers({ notation: 'compact', maximumSignificantDigits: 4 });

export const hasDecimals = (value) => String(value).includes('.');

/** Values arrive as decimal text, which NumberFormat reads without passing through a double. */
export function number(value, kind = 'count', decimals = hasDecimals(value)) {
  if (value === null || value === undefined) return '–';
  const size = Math.abs(value);
  if (kind === 'share') return (size > 0 && size < 0.001 ? SMALL_PERCENT : PERCENT).format(value);
  if (kind === 'quotient') return (size < 1 ? SMALL : ROUNDED).format(value);
  return (decimals ? DECIMAL : EXACT).format(value);
}

export const tick = (value, kind) => (kind === 'share' ? PERCENT_TICK : TICK).format(value);

export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

export function elapsed(millis) {
  const [unit, size] = [['day', 864e5], ['hour', 36e5], ['minute', 6e4]]
    .find(([, size]) => millis >= 2 * size) ?? ['second', 1e3];
  return plural(Math.max(0, Math.floor(millis / size)), unit);
}

/** A missing value is set apart, so that it cannot be mistaken for the text "null". */
export function groupValue(value) {
  return value ? h('bdi', {}, value) : h('i', {}, value === null ? 'none' : 'empty');
}

export function groupName(values) {
  return values.length ? values.map((value, i) => [i > 0 && ' · ', groupValue(value)]) : 'All';
}

export const certainty = (row) => (row.partial ? 'partial' : row.final ? 'final' : 'provisional');

export const badges = (rows) => [
  rows.some((row) => !row.final)
    ? h('span', { class: 'badge provisional', title: 'The window is open, so values may change' }, 'provisional')
    : h('span', { class: 'badge final', title: 'The window has closed' }, 'final'),
  rows.some((row) => row.partial) &&
    h('span', { class: 'badge partial', title: 'Reaches back before the metric was added' }, 'partial'),
];

/** Times in the job's zone, whatever the browser's is. */
export class Clock {
  #day;
  #minute;
  #second;
  #sortable;

  constructor(timeZone) {
    this.zone = timeZone;
    const day = { timeZone, year: 'numeric', month: 'short', day: 'numeric' };
    const minute = { ...day, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' };
    this.#day = new Intl.DateTimeFormat(undefined, day);
    this.#minute = new Intl.DateTimeFormat(undefined, minute);
    this.#second = new Intl.DateTimeFormat(undefined, { ...minute, second: '2-digit' });
    this.#sortable = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  }

  /** A window of whole days names its last day, and any other the time of its end. */
  window({ start, end }, metric) {
    if (metric.wholeDays) return this.#day.formatRange(start, end - 1);
    return (metric.stepMillis % 60_000 ? this.#second : this.#minute).formatRange(start, end);
  }

  /** The form that a datetime-local input holds. */
  local(millis) {
    return this.#sortable.format(millis).replace(' ', 'T');
  }
}
