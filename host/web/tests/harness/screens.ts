/** A screen is seen at two sizes and in both themes: axe checks it, and its picture goes to test-results/screens. */

import axe from "axe-core";
import { expect } from "@playwright/test";

export async function look(page, name) {
  const size = page.viewportSize().width < 760 ? "phone" : "desktop";
  await page.mouse.move(0, 0);
  // On a touch screen, React Aria hides a dialog whose field has the focus while it waits for a keyboard.
  for (const it of await page.locator(".backdrop, .modal, .popover").all()) await expect(it).toHaveCSS("opacity", "1");
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    // What React Aria has announced of a button lingers there for seconds after that button has gone.
    const { violations } = await page.evaluate("axe.run({ exclude: '[data-live-announcer]' })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect
      .soft(
        serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
        name,
      )
      .toEqual([]);
    await page.screenshot({ path: `test-results/screens/${name}-${size}-${colorScheme}.png`, caret: "initial" });
  }
  const tooWide = await page.evaluate(() =>
    [...document.querySelectorAll("html, .scroller, .dialog")]
      .filter((it) => it.scrollWidth > it.clientWidth)
      .map((it) => it.className),
  );
  expect.soft(tooWide, name).toEqual([]);
}
