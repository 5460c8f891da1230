// Keeps the reader's choices in the address, asks the server for what they select, and shows it.
import { Curves } from './curves.js';
import { $, button, h, picker, render } from './dom.js';
import { badges, Clock, groupName } from './format.js';
import { showStatus } from './status.js';
import { groupTable, heatMap, rankings, same, tiles } from './tables.js';

const POLL_MILLIS = 1_000;
const TIMEOUT_MILLIS = 30_000;
const RANGES = { '15m': 9e5, '1h': 36e5, '6h': 216e5, '24h': 864e5, '7d': 6048e5, '30d': 2592e6, '1y': 31536e6 };
const ALL = Number.MAX_SAFE_INTEGER;
const TYPED = ['search', 'from', 'to'];

const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

async function get(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { refused: response.status === 400 });
  return response.json();
}

async function loadJob() {
  for (;; await pause(POLL_MILLIS)) {
    try {
      return await get('api/job');
    } catch {
      showStatus();
    }
  }
}

function choicesInAddress() {
  try {
    return Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].map(([k, v]) => [k, JSON.parse(v)]));
  } catch {
    return {};
  }
}

const encoded = (values) => new URLSearchParams(Object.entries(values).map(([k, v]) => [k, JSON.stringify(v)]));

const job = await loadJob();
const clock = new Clock(job.zone);
const curves = new Curves(clock, choose);
let choices;
let view = null;
let answered = null;
let wake = () => {};

const currentMetric = () => job.metrics.find((metric) => metric.name === choices.metric) ?? job.metrics[0];

/** Merges a change into the choices, where null takes one back. Another metric starts afresh. */
function choose(change, base = 'metric' in change ? {} : choices) {
  choices = Object.fromEntries(Object.entries({ ...base, ...change }).filter(([, value]) => value !== null && value !== ''));
  history.replaceState(null, '', `#${encoded(choices)}`);
  for (const name of TYPED.filter((name) => $(name) !== document.activeElement)) $(name).value = choices[name] ?? '';
  render($('metrics'), job.metrics.map(({ name }) =>
    button({ metric: name }, { 'aria-current': name === currentMetric().name && 'page' }, name)));
  wake();
}

function show(metric) {
  const { window } = view;
  const grouped = window && metric.levels.some((fields) => fields.length > 0);
  $('empty').hidden = Boolean(window);
  $('chart-card').hidden = !view.curves;
  $('table-card').hidden = !grouped;
  $('search').hidden = grouped && metric.levels[view.level].length === 0;
  $('from').parentElement.hidden = metric.view !== 'curves';
  $('panels').className = view.curves && metric.columns.length <= 2 ? 'beside' : '';
  render($('empty'), view.newest ? 'No window had begun by that time.' : `No rows for ${metric.name} yet. They will appear here as they come.`);
  showWindow(metric);
  if (!window) return render($('tiles'));
  render($('pickers'), pickers(metric));
  if (metric.view === 'curves') return showCurves(metric);
  render($('tiles'));
  render($('table'), metric.view === 'top' ? rankings(metric, view) : heatMap(metric, view));
}

function showWindow(metric) {
  const { window, headline } = view;
  const rows = [headline, ...(view.rows ?? []), ...(view.overlap?.pairs ?? [])].filter(Boolean);
  const subject = headline && metric.levels[0].length > 0 && [groupName(headline.group), ' · '];
  render($('window'),
    h('h2', {}, h('span', {}, window ? clock.window(window, metric) : metric.name), rows.length > 0 && badges(rows)),
    h('p', {}, subject && h('b', {}, subject), metric.about));
  const step = (end, label, text) => button({ at: end }, { 'aria-label': label, disabled: !end && '' }, text);
  render($('stepper'), step(view.previous, 'Earlier window', '‹'), step(view.next, 'Later window', '›'),
    button({ at: null, from: null, to: null }, { 'aria-pressed': String(!choices.at && !choices.to) }, 'Latest'));
}

function showCurves(metric) {
  const names = metric.columns.map((column) => column.name);
  const chosen = names.filter((name) => [choices.columns].flat().includes(name));
  const grouped = metric.levels[view.level].length > 0;
  const ofKind = (kind) => metric.columns.filter((column) => column.kind === kind).slice(0, 3).map((column) => column.name);
  const usual = grouped ? [names[0]] : [...new Set([...ofKind(metric.columns[0].kind), ...ofKind('share')])];
  const columns = chosen.length ? chosen : usual;
  const fitting = Object.entries(RANGES).filter(([, millis]) => millis >= 5 * metric.stepMillis).slice(0, 5);
  render($('tiles'), tiles(metric, view.headline, columns));
  render($('ranges'), [['Auto', null], ...fitting, ['All', ALL]].map(([label, range]) =>
    button({ range, from: null }, { 'aria-pressed': String(!choices.from && range === (choices.range ?? null)) }, label)));
  curves.show(metric, view, columns);
  render($('table'), groupTable(metric, view, curves.colorOf));
}

function pickers(metric) {
  const levelName = (fields) => {
    const own = metric.view === 'overlap' ? fields.slice(0, -2) : fields;
    return own.length ? `By ${own.join(', ')}` : 'Total';
  };
  const groups = view.overlap?.groups.filter((group) => group.length > 0) ?? [];
  return [
    metric.levels.length > 1 && picker('Level of totals',
      metric.levels.map((fields, level) => [levelName(fields), { level, groups: null }, level === view.level])),
    groups.length > 0 && picker('Group', groups.map((group) =>
      [h('span', {}, groupName(group)).textContent, { groups: [group] }, same(group, view.overlap.group)])),
    metric.view === 'overlap' && h('div', { class: 'segments' }, ['jaccard', 'both', 'either'].map((column) =>
      button({ column }, { 'aria-pressed': String(column === view.column) }, column))),
    metric.view === 'curves' && choices.groups && button({ groups: null }, { class: 'link' }, 'Draw the largest'),
  ];
}

async function refresh() {
  const asked = choices;
  const metric = currentMetric();
  const { columns, ...query } = asked;
  let answer;
  try {
    const known = answered === asked ? view.version : null;
    answer = await get(`api/view?${new URLSearchParams({ q: JSON.stringify({ ...query, metric: metric.name, known }) })}`);
  } catch (error) {
    // The address held choices that this job does not have.
    if (error.refused && Object.keys(query).some((key) => key !== 'metric')) choose({ metric: metric.name });
    else showStatus();
    return;
  }
  if (answer.server !== job.server) return location.reload();
  if (asked !== choices) return;
  answered = asked;
  view = answer.view ?? view;
  showStatus(job, metric, answer.feed, view);
  if (answer.view) show(metric);
}

document.title = `${job.name} · Headcount`;
render($('job'), job.name);
document.addEventListener('click', (event) => {
  if (!event.target.closest('details')) $('dates').open = false;
  const change = event.target.closest('[data-change]')?.dataset.change;
  if (change) choose(JSON.parse(change));
});
$('pickers').addEventListener('change', (event) => choose(JSON.parse(event.target.value)));
$('search').addEventListener('input', (event) => choose({ search: event.target.value }));
for (const name of ['from', 'to']) $(name).addEventListener('change', (event) => choose({ [name]: event.target.value, at: null }));
addEventListener('hashchange', () => choose(choicesInAddress(), {}));
document.addEventListener('visibilitychange', () => wake());
choose(choicesInAddress(), {});
document.querySelector('[aria-current]').scrollIntoView({ block: 'nearest', inline: 'center' });

for (;;) {
  const started = performance.now();
  const woken = new Promise((resolve) => (wake = resolve));
  if (!document.hidden) await refresh().catch(reportError);
  // A slow answer means a large window or a busy server, so ask less often.
  await Promise.race([woken, pause(Math.max(POLL_MILLIS, performance.now() - started))]);
}
