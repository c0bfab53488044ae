/** These functions write times and amounts in the browser's locale. */

const DAY_MS = 86_400_000;

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const weekday = new Intl.DateTimeFormat(undefined, { weekday: "short" });
const dayOfYear = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const date = new Intl.DateTimeFormat(undefined, { dateStyle: "short" });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const appointment = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const instant = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "2-digit",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
});

/** Formats a time as briefly as is unambiguous, as a mail client does. */
export function shortTime(at: string, now: number): string {
  const [then, today] = [new Date(at), new Date(now)];
  if (then.toDateString() === today.toDateString()) return clock.format(then);
  if (Math.abs(now - then.getTime()) < 6 * DAY_MS) return weekday.format(then);
  return (then.getFullYear() === today.getFullYear() ? dayOfYear : date).format(then);
}

export function fullTime(at: string): string {
  return moment.format(new Date(at));
}

/** Formats a time in the near future, with its weekday and without its year. */
export function dayAndTime(at: string | Date): string {
  return appointment.format(new Date(at));
}

/** Formats a date such as 2027-01-31, which names a day and no instant. */
export function shortDay(day: string): string {
  return dayOfYear.format(new Date(`${day}T12:00`));
}

/** Formats a time to the second. */
export function exactTime(at: string): string {
  return instant.format(new Date(at));
}

/** Writes a time as a `datetime-local` field holds it, or returns an empty text if it is no time. */
export function inLocalTime(text: string): string {
  const at = new Date(text);
  if (Number.isNaN(at.getTime())) return "";
  return new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

export function duration(ms: number): string {
  const [seconds, minutes] = [Math.round(ms / 1000), Math.round(ms / 60_000)];
  if (ms < 999.5) return `${Math.max(1, Math.round(ms))} ms`;
  if (seconds < 10) return `${(ms / 1000).toFixed(1)} s`;
  if (seconds < 120) return `${seconds} s`;
  if (minutes < 120) return `${minutes} min`;
  return ms < 2 * DAY_MS ? `${Math.round(minutes / 60)} h` : `${Math.round(ms / DAY_MS)} days`;
}

/** Formats a duration without tenths, for a clock that ticks each second. */
export function wholeSeconds(seconds: number): string {
  return seconds < 10 ? `${seconds} s` : duration(seconds * 1000);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** Shortens a number, as in 12.3K. */
export function compact(count: number): string {
  return count.toLocaleString(undefined, { notation: "compact", maximumFractionDigits: 1 });
}

/** An amount below a cent keeps two significant digits, so that it never reads as zero. */
export function dollars(amount: number): string {
  const digits = amount > 0 && amount < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return amount.toLocaleString(undefined, {
    style: "currency",
    currency: "USD",
    currencyDisplay: "narrowSymbol",
    ...digits,
  });
}

export function percent(share: number): string {
  return share.toLocaleString(undefined, { style: "percent" });
}

export function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = (bytes / 1024 ** power).toLocaleString(undefined, { maximumFractionDigits: 1 });
  return power === 0 ? counted(bytes, "byte") : `${amount} ${"KMGT".charAt(power - 1)}iB`;
}

/** Turns `file_path` or `filePath` into "File path". */
export function label(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]+/g, " ")
    .trim()
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1) || JSON.stringify(name);
}
