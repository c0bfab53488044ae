import { defineConfig } from "vite";

export default defineConfig({
  build: {
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    // Screens share classes, so a style must not wait for the screen that imports it.
    cssCodeSplit: false,
    license: { fileName: "licenses.txt" },
    rolldownOptions: {
      input: { index: "index.html", "service-worker": "src/workers/service-worker.ts" },
      output: {
        // A service worker rules only the paths below its own, and is known by a name that stays the same.
        entryFileNames: ({ name }) => (name === "service-worker" ? "[name].js" : "assets/[name]-[hash].js"),
        // It rarely changes, so a browser keeps it through an update.
        codeSplitting: { groups: [{ name: "react", test: /node_modules\/(react|react-dom|scheduler)\// }] },
      },
    },
  },
});
