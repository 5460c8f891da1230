// Curves over time. Each is three series to uPlot, so that its stroke can show how sure it is.
import uPlot from './uPlot.esm.js';
import { $, h, render } from './dom.js';
import { certainty, groupName, number, tick } from './format.js';

const COLORS = 8;
const DASHES = { final: [], provisional: [5, 4], partial: [1.5, 4] };
const CERTAINTIES = Object.keys(DASHES);
const MINUTE = 60e3;
const DAY = 864e5;
/** For ticks at least so far apart: their format, then what to add when the year or day changes. */
const TIME_TICKS = [
  [365 * DAY, '{YYYY}', null, null, null, null, null, null, 1],
  [28 * DAY, '{MMM}', '\n{YYYY}', null, null, null, null, null, 1],
  [DAY, '{MMM} {D}', '\n{YYYY}', null, null, null, null, null, 1],
  [MINUTE, '{HH}:{mm}', '\n{MMM} {D}', null, '\n{MMM} {D}', null, null, null, 1],
  [1, '{HH}:{mm}:{ss}', '\n{MMM} {D}', null, '\n{MMM} {D}', null, null, null, 1],
];

const css = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

export class Curves {
  #clock;
  #choose;
  #colors = new Map();
  #charts = [];
  #shape = '';

  constructor(clock, choose) {
    this.#clock = clock;
    this.#choose = choose;
    new ResizeObserver(() => this.#resize()).observe($('charts'));
    matchMedia('(prefers-color-scheme: dark)')
      .addEventListener('change', () => this.#charts.forEach((chart) => chart.plot.redraw()));
  }

  /** A drawn group's or column's colour, which it keeps while others come and go. */
  colorOf = (key) => `var(--c${this.#colors.get(JSON.stringify(key))})`;

  show(metric, view, columns) {
    const { windows, lines, thinned } = view.curves;
    const grouped = metric.levels[view.level].length > 0;
    this.#assignColors(grouped ? lines.map((line) => line.group) : columns);
    // Groups are compared within a column; without groups, columns of one kind share a chart.
    const panels = new Map();
    for (const name of columns) {
      const index = metric.columns.findIndex((column) => column.name === name);
      const { kind } = metric.columns[index];
      const key = grouped ? name : kind;
      if (!panels.has(key)) panels.set(key, { kind, names: [], curves: [] });
      panels.get(key).names.push(name);
      panels.get(key).curves.push(...lines.map(({ group, points }) => ({
        label: () => (grouped ? groupName(group) : name),
        color: this.#colors.get(JSON.stringify(grouped ? group : name)),
        index,
        points,
      })));
    }
    const wanted = [...panels.values()];
    const shape = JSON.stringify([metric.name, wanted.map((p) => [p.names, p.curves.map((c) => c.color)])]);
    if (shape !== this.#shape) {
      this.#shape = shape;
      this.#charts.forEach((chart) => chart.plot.destroy());
      $('charts').replaceChildren();
      this.#charts = wanted.map((panel) => this.#create(metric, panel));
      this.#resize();
    }
    const slots = slotsOf(metric, windows, thinned);
    this.#charts.forEach((chart, i) => {
      Object.assign(chart, wanted[i], { slots, shownEnd: view.next && view.window.end });
      chart.plot.setData([slots.map((slot) => slot.x), ...chart.curves.flatMap((curve) => seriesOf(curve, slots))]);
    });
    const keyed = grouped ? wanted[0].curves : wanted.flatMap((panel) => panel.curves);
    render($('legend'),
      keyed.map((curve) => h('span', {}, swatch(curve), h('span', {}, curve.label()))),
      h('span', { class: 'note' }, windows.length === 0 ? 'No windows in this range'
        : thinned ? `A sample of ${windows.length} windows; drag to zoom in` : 'Drag to zoom, click to see a window'));
    const present = new Set(lines.flatMap((line) => line.points.filter(Boolean).map(certainty)));
    if (present.size > 0) present.add('final');
    render($('strokes'), present.size > 1 && CERTAINTIES.filter((name) => present.has(name)).map((name) => h('span', { class: name }, name)));
  }

  #assignColors(keys) {
    const wanted = keys.map((key) => JSON.stringify(key));
    this.#colors = new Map([...this.#colors].filter(([key]) => wanted.includes(key)));
    for (const key of wanted.filter((key) => !this.#colors.has(key))) {
      const taken = new Set(this.#colors.values());
      const free = [...Array(COLORS).keys()].find((color) => !taken.has(color));
      this.#colors.set(key, free ?? this.#colors.size % COLORS);
    }
  }

  #resize() {
    const width = $('charts').clientWidth;
    const height = this.#charts.length > 1 || width < 500 ? 210 : 340;
    if (width > 0) this.#charts.forEach((chart) => chart.plot.setSize({ width, height }));
  }

  #create(metric, panel) {
    const chart = { ...panel, slots: [] };
    const tooltip = h('div', { class: 'tooltip', hidden: '' });
    const figure = h('figure', {}, h('figcaption', {}, panel.names.join(', ')));
    $('charts').append(figure);
    const axis = { stroke: () => css('--muted'), font: `12px ${css('--font')}`, gap: 8, ticks: { show: false } };
    const whole = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].flatMap((e) => [1, 2, 5].map((m) => m * 10 ** e));
    // Ticks between two steps would promise values that do not exist.
    const tickSpace = (_, __, min, max, width) => Math.max(70, Math.min(width / 2, (0.9 * width * metric.stepMillis) / (max - min)));
    chart.plot = new uPlot({
      width: 300,
      height: 200,
      ms: 1,
      tzDate: (millis) => uPlot.tzDate(new Date(millis), this.#clock.zone),
      padding: [8, 20, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 8 } },
      scales: {
        x: { range: ({ data: [xs] }, min, max) => (xs?.length === 1 ? [xs[0] - metric.stepMillis, xs[0] + metric.stepMillis] : [min, max]) },
        y: { range: (_, min, max) => (min || max ? uPlot.rangeNum(Math.min(min, 0), Math.max(max, 0), 0.06, true) : [0, 1]) },
      },
      axes: [
        { ...axis, size: 46, space: tickSpace, grid: { show: false }, values: TIME_TICKS },
        {
          ...axis,
          size: 52,
          space: 40,
          grid: { stroke: () => css('--line'), width: 1 },
          values: (_, values) => values.map((value) => tick(value, panel.kind)),
          ...(panel.kind === 'count' && { incrs: whole }),
        },
      ],
      series: [{}, ...panel.curves.flatMap((curve) => CERTAINTIES.map((name) => stroke(curve, name, panel.curves.length === 1)))],
      hooks: {
        setCursor: [() => this.#showTooltip(metric, chart, tooltip)],
        setSelect: [(plot) => this.#zoom(plot)],
        drawAxes: [() => markWindow(chart)],
      },
    }, null, figure);
    chart.plot.over.append(tooltip);
    chart.plot.over.addEventListener('click', () => {
      const window = chart.slots[chart.plot.cursor.idx]?.window;
      if (window) this.#choose({ at: window.end });
    });
    return chart;
  }

  #zoom(plot) {
    const { left, width } = plot.select;
    if (width <= 0) return;
    const [from, to] = [left, left + width].map((x) => this.#clock.local(plot.posToVal(x, 'x')));
    plot.setSelect({ width: 0, height: 0 }, false);
    this.#choose({ from, to, range: null, at: null });
  }

  #showTooltip(metric, chart, tooltip) {
    const slot = chart.slots[chart.plot?.cursor.idx];
    tooltip.hidden = !slot?.window;
    if (tooltip.hidden) return;
    render(tooltip, h('b', {}, this.#clock.window(slot.window, metric)), chart.curves.map((curve) => {
      const point = curve.points[slot.index];
      return h('div', { class: point && certainty(point) },
        swatch(curve), h('span', {}, curve.label()), h('output', {}, number(point?.values[curve.index], chart.kind)));
    }));
    const { left } = chart.plot.cursor;
    const fitsRight = left + 12 + tooltip.offsetWidth < chart.plot.over.clientWidth;
    tooltip.style.left = `${fitsRight ? left + 12 : Math.max(0, left - 12 - tooltip.offsetWidth)}px`;
  }
}

const swatch = (curve) => h('span', { class: 'swatch', '--color': `var(--c${curve.color})` });

/** The x positions: one a window, and an empty one where a curve must not be joined up. */
function slotsOf(metric, windows, thinned) {
  const slots = [];
  windows.forEach((window, index) => {
    const x = metric.kind === 'tumble' ? window.start : window.end;
    const before = windows[index - 1];
    const restarts = metric.kind === 'cumulate' && before?.start !== window.start;
    if (before && !thinned && (restarts || window.end - before.end > 1.5 * metric.stepMillis)) slots.push({ x: x - 1 });
    slots.push({ x, window, index });
  });
  return slots;
}

/** A segment takes the stroke of the point at its end. */
function seriesOf(curve, slots) {
  const points = slots.map((slot) => curve.points[slot.index]);
  const values = points.map((point) => point?.values[curve.index] ?? null);
  const is = (i, name) => values[i] !== null && points[i] && certainty(points[i]) === name;
  return CERTAINTIES.map((name) =>
    values.map((value, i) => (value !== null && (is(i, name) || is(i + 1, name)) ? Number(value) : null)));
}

function stroke(curve, name, alone) {
  const color = () => css(`--c${curve.color}`);
  // A lone value would be invisible as a line, and an open window's newest is worth a mark.
  const marked = (plot, series) => {
    const values = plot.data[series];
    return [...values.keys()].filter((i) => values[i] !== null && (values[i + 1] ?? null) === null &&
      ((values[i - 1] ?? null) === null || (name !== 'final' && i === values.length - 1)));
  };
  return {
    paths: runs,
    stroke: color,
    width: 2,
    dash: DASHES[name].map((length) => length * devicePixelRatio),
    fill: alone ? () => color() + (name === 'final' ? '22' : '0d') : undefined,
    points: { show: false, filter: marked, size: name === 'final' ? 6 : 8, width: 2, fill: name === 'final' ? color : () => css('--card') },
  };
}

/** Draws each run of values apart. uPlot would join them and clip, which leaves slivers. */
function runs(plot, series) {
  const [xs, values] = [plot.data[0], plot.data[series]];
  const [stroke, fill] = [new Path2D(), new Path2D()];
  const zero = plot.valToPos(0, 'y', true);
  values.forEach((value, i) => {
    if (value === null) return;
    const [x, y] = [plot.valToPos(xs[i], 'x', true), plot.valToPos(value, 'y', true)];
    if ((values[i - 1] ?? null) === null) {
      stroke.moveTo(x, y);
      fill.moveTo(x, zero);
    }
    stroke.lineTo(x, y);
    fill.lineTo(x, y);
    if ((values[i + 1] ?? null) === null) fill.lineTo(x, zero);
  });
  return { stroke, fill };
}

/** Shows which window the numbers around the chart belong to, unless it is the newest. */
function markWindow({ plot, slots, shownEnd }) {
  const slot = shownEnd && slots.find((slot) => slot.window?.end === shownEnd);
  if (!slot) return;
  plot.ctx.save();
  plot.ctx.fillStyle = css('--muted');
  plot.ctx.fillRect(plot.valToPos(slot.x, 'x', true), plot.bbox.top, devicePixelRatio, plot.bbox.height);
  plot.ctx.restore();
}
