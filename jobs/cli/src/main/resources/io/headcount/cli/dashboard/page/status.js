// Says whether the numbers can be believed to be current, and if not, why.
import { $, h, render } from './dom.js';
import { elapsed, plural } from './format.js';

const QUIET_MILLIS = 30_000;
const GRACE_MILLIS = 120_000;

/** `feed` is null while the dashboard's own server does not answer. */
export function showStatus(job, metric, feed, view) {
  const [tone, label, notice] = judge(job, metric, feed, view);
  render($('status'), h('span', { class: `pill ${tone}` }, label));
  render($('notices'),
    notice && h('p', { class: `notice ${tone}` }, notice),
    feed?.skipped > 0 && h('p', { class: 'notice warn' },
      `Left out: ${plural(feed.skipped, 'record')} that this job's metrics do not describe. The latest: ${feed.skipReason}.`));
  if (feed) render($('source'), `${plural(feed.rows, 'row')} from ${job.source}. Times are in ${job.zone}.`);
}

function judge(job, metric, feed, view) {
  switch (feed?.state) {
    case undefined:
      return ['bad', 'Disconnected', 'The dashboard’s server does not answer, so these numbers may be old. Trying again.'];
    case 'away':
      return ['bad', 'Broker away', `${feed.detail} These numbers may be old. Trying again.`];
    case 'failed':
      return ['bad', 'Cannot read', `${feed.detail} Trying again.`];
    case 'absent':
      return ['warn', 'No data', feed.detail];
    case 'connecting':
      return ['calm', 'Connecting'];
    case 'loading':
      return ['calm', 'Loading'];
    case 'file':
      return ['calm', 'From a file'];
    default:
      return freshness(metric, feed, view);
  }
}

function freshness(metric, feed, view) {
  if (!view) return ['calm', 'Loading'];
  if (!view.newest) return ['warn', 'No data'];
  const behind = feed.now - view.newest.end;
  const quiet = feed.now - feed.lastRowAt;
  // Without provisional rows, a whole step passes between one row and the next.
  if (behind > metric.stepMillis + GRACE_MILLIS) {
    return ['warn', 'Stale', `The newest window ended ${elapsed(behind)} ago. The job is stopped, is catching up or gets no events.`];
  }
  if (!view.newest.final && quiet > QUIET_MILLIS) {
    return ['warn', 'Stale', `No row has come for ${elapsed(quiet)}. The job is stopped or gets no events.`];
  }
  return ['good', 'Live'];
}
