/** A schedule's times are written in its own zone, so that they agree with its words. */

export const BROWSER_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

function written(at: string, zone: string | null | undefined, options: Intl.DateTimeFormatOptions): string {
  try {
    return new Date(at).toLocaleString(undefined, { ...options, timeZone: zone ?? undefined });
  } catch {
    // The server may know a zone that this browser doesn't.
    return new Date(at).toLocaleString(undefined, { ...options, timeZoneName: "short" });
  }
}

/** Formats a time in the given zone, and names the zone if it is not the browser's. */
export function zonedTime(at: string, zone: string | null | undefined): string {
  const then = new Date(at);
  return written(at, zone, {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: then.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    hour: "numeric",
    minute: "2-digit",
    second: then.getSeconds() === 0 ? undefined : "2-digit",
    timeZoneName: zone && zone !== BROWSER_ZONE ? "short" : undefined,
  });
}
