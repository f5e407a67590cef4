// Puts the page's times in the reader's zone, and draws the timeline from its data attributes.

const MINUTE = 60_000;
const NEAR_MINUTES = 90 * 24 * 60;
/** With more firings than this, a lane's marks are thinner. */
const MAX_BOLD_MARKS = 100;
/** A day shorter than this, at either end of the week, has no room for its name. */
const MIN_NAMED_MINUTES = 17 * 60;

/** @type {Intl.DateTimeFormatOptions} */
const MOMENT = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const nearMoment = new Intl.DateTimeFormat("en-GB", MOMENT);
const farMoment = new Intl.DateTimeFormat("en-GB", { ...MOMENT, year: "numeric" });
const dayName = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric" });

/**
 * @typedef {object} Week
 * @property {number} minutes its length
 * @property {(minute: number) => Date} timeAt
 * @property {number[]} midnights the minutes at which the reader's days begin
 */

/**
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function box(className, ...children) {
  const element = document.createElement("div");
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} name
 * @param {Record<string, string>} attributes
 */
function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

/**
 * @param {HTMLElement} timeline
 * @returns {Week}
 */
function readWeek(timeline) {
  const start = Math.floor(Date.parse(timeline.dataset.start ?? "") / MINUTE) * MINUTE;
  const minutes = Number(timeline.dataset.minutes);
  const midnights = [];
  const day = new Date(start);
  while (day.setHours(24, 0, 0, 0) < start + minutes * MINUTE) midnights.push((day.getTime() - start) / MINUTE);
  return { minutes, midnights, timeAt: (minute) => new Date(start + minute * MINUTE) };
}

/**
 * One unit across is a minute, and the height is 1.
 * @param {Week} week
 * @param {Record<string, string>} path the attributes of what is drawn
 * @param {(minute: number) => string} describe the tooltip at a minute
 */
function track(week, path, describe) {
  const svg = shape("svg", { viewBox: `0 0 ${week.minutes} 1`, preserveAspectRatio: "none", role: "img" });
  const tooltip = shape("title", {});
  const midnights = shape("path", { class: "midnights", d: week.midnights.map((minute) => `M${minute} 0v1`).join("") });
  tooltip.textContent = describe(0);
  svg.append(tooltip, midnights, shape("path", path));
  svg.addEventListener("pointermove", (event) => {
    const { left, width } = svg.getBoundingClientRect();
    tooltip.textContent = describe(((event.clientX - left) / width) * week.minutes);
  });
  return svg;
}

/** @param {Week} week */
function axis(week) {
  const days = [0, ...week.midnights].map((first, index) => {
    const length = (week.midnights[index] ?? week.minutes) - first;
    const day = box("", length < MIN_NAMED_MINUTES ? "" : dayName.format(week.timeAt(first)));
    day.style.width = `${(100 * length) / week.minutes}%`;
    return day;
  });
  return box("lane axis", box("label"), box("days", ...days));
}

/**
 * @param {Week} week
 * @param {number[]} firings
 */
function firingsTrack(week, firings) {
  const d = firings.map((minute) => `M${minute} .25v.5`).join("");
  return track(week, { class: firings.length > MAX_BOLD_MARKS ? "firings dense" : "firings", d }, (pointed) => {
    if (firings.length === 0) return "No run in these seven days";
    const nearest = firings.reduce((a, b) => (Math.abs(a - pointed) <= Math.abs(b - pointed) ? a : b));
    return nearMoment.format(week.timeAt(nearest));
  });
}

/**
 * A bar for each hour of the reader's clock.
 * @param {Week} week
 * @param {number[]} firings of all entries
 */
function totalLane(week, firings) {
  const lead = week.timeAt(0).getMinutes();
  /** @param {number} minute */
  const hourStart = (minute) => Math.floor((minute + lead) / 60) * 60 - lead;
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const hour of firings.map(hourStart)) counts.set(hour, (counts.get(hour) ?? 0) + 1);
  const most = Math.max(0, ...counts.values());
  const d = [...counts].map(([hour, count]) => `M${hour} 1v${(-0.9 * count) / most}h50V1z`).join("");
  const bars = track(week, { class: "load", d }, (pointed) => {
    const hour = hourStart(pointed);
    return `${counts.get(hour) ?? 0} in the hour from ${nearMoment.format(week.timeAt(hour))}`;
  });
  return box("lane total", box("label", `All runs, at most ${most} an hour`), bars);
}

/** @param {HTMLElement} timeline */
function drawTimeline(timeline) {
  const week = readWeek(timeline);
  const firings = [...timeline.querySelectorAll(".lane")].flatMap((lane) => {
    const minutes = (lane.getAttribute("data-firings") ?? "").split(" ").filter(Boolean).map(Number);
    lane.firstElementChild?.setAttribute("title", lane.textContent ?? "");
    lane.append(firingsTrack(week, minutes));
    return minutes;
  });
  timeline.prepend(axis(week), totalLane(week, firings));
  timeline.hidden = false;
}

for (const time of document.querySelectorAll("time")) {
  const at = new Date(time.dateTime);
  const isNear = Math.abs(at.getTime() - Date.now()) < NEAR_MINUTES * MINUTE;
  time.textContent = (isNear ? nearMoment : farMoment).format(at).replaceAll(",", "");
}
for (const note of document.querySelectorAll(".zone")) {
  note.textContent = `Times are in your zone, ${nearMoment.resolvedOptions().timeZone}.`;
}
for (const timeline of document.querySelectorAll(".timeline")) {
  if (timeline instanceof HTMLElement) drawTimeline(timeline);
}
