import { expect } from "@playwright/test";

/**
 * Runs `act`, and waits until this page or service worker has shown that many notifications. A test can't poll their
 * list for that, since Chromium forgets for good a notification that it is asked about while it is putting it up.
 */
export async function untilShown(where, count, act) {
  await where.evaluate(() => {
    const { prototype } = globalThis.ServiceWorkerRegistration;
    globalThis.realShow ??= prototype.showNotification;
    globalThis.shownSoFar = 0;
    prototype.showNotification = async function (...what) {
      await globalThis.realShow.apply(this, what);
      globalThis.shownSoFar += 1;
    };
  });
  const result = await act();
  await expect.poll(() => where.evaluate(() => globalThis.shownSoFar)).toBeGreaterThanOrEqual(count);
  return result;
}
