const [MORNING, EVENING] = [8, 18];
const [MONDAY, THURSDAY, SATURDAY] = [1, 4, 6];

/** Returns the usual times to snooze until, in the browser's time zone, soonest first. */
export function snoozeTimes(now: Date): { name: string; at: Date }[] {
  const inDays = (days: number, hour: number): Date =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, hour);
  const daysUntil = (weekday: number): number => (weekday - now.getDay() + 7) % 7 || 7;
  const isMidweek = now.getDay() >= MONDAY && now.getDay() <= THURSDAY;
  return [
    { name: "In an hour", at: new Date(now.getTime() + 3_600_000) },
    now.getHours() < EVENING - 1 && { name: "This evening", at: inDays(0, EVENING) },
    { name: "Tomorrow", at: inDays(1, MORNING) },
    isMidweek && { name: "This weekend", at: inDays(daysUntil(SATURDAY), MORNING) },
    daysUntil(MONDAY) > 1 && { name: "Next week", at: inDays(daysUntil(MONDAY), MORNING) },
  ].filter((it) => it !== false);
}
