import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import "./base.css";
import "./controls/controls.css";
import "./frame/frame.css";
import { queries } from "./api/queries";
import { App } from "./frame/App";

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>,
  );
}

// Browsers allow a service worker only on loopback and over HTTPS. The page works without one.
if ("serviceWorker" in navigator) navigator.serviceWorker.register("/service-worker.js").catch(() => undefined);
