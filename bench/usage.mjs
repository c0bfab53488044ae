// What a process uses, as Linux tells it.
import { readFileSync } from "node:fs";

const TICKS_A_SECOND = 100;

/**
 * @param {number} pid
 * @param {"VmRSS" | "VmHWM" | "RssAnon"} field Resident memory: now, at its peak, or now without mapped files.
 */
export function megabytes(pid, field) {
  const found = readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s+(\\d+)`);
  if (!found) throw new Error(`Process ${pid} has ended.`);
  return (Number(found[1]) * 1024) / 1e6;
}

/**
 * Of all its threads, in the kernel too.
 * @param {number} pid
 */
export function cpuSeconds(pid) {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  const [user, system] = stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .slice(11);
  return (Number(user) + Number(system)) / TICKS_A_SECOND;
}
