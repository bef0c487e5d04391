// Lengths of time, from a turn of seconds to one of a week.

/** @type {[string, number][]} */
const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
];

/**
 * The whole of a turn, or 0 at a table with no timer.
 * @param {Pick<Api.Options, "turn_seconds" | "turn_hours">} options
 */
export const turnLength = ({ turn_seconds: seconds, turn_hours: hours }) =>
  seconds || (hours ?? 0) * 3600;

/** @param {number} count */
export const missedTurns = (count) => (count === 1 ? "a turn" : `${count} turns in a row`);

/**
 * "45 s", "12 min 5 s", "5 h 12 min" or "2 d 3 h". It never says more than is left.
 * @param {number} seconds
 */
export function duration(seconds) {
  const first = UNITS.findIndex(([, length]) => seconds >= length);
  if (first < 0) return `${seconds} s`;
  const [[unit, length], [lesser, lesserLength] = ["s", 1]] = UNITS.slice(first);
  const rest = Math.floor((seconds % length) / lesserLength);
  return `${Math.floor(seconds / length)} ${unit}${rest ? ` ${rest} ${lesser}` : ""}`;
}
