// Installs the service worker, which lets the table open with no network.

let outdated = false;

/** A newer release has taken over, so this page must not ask for another file. */
export const isOutdated = () => outdated;

export async function workOffline() {
  // There is none on a plain-http origin.
  const workers = navigator.serviceWorker;
  const registration = await workers?.register("/service-worker.js").catch(() => null);
  if (!registration) return;
  workers.addEventListener("controllerchange", () => {
    outdated = true;
  });
  // This page has all its files by now, so a release that is waiting may take over.
  const takeOver = () => registration.waiting?.postMessage("take over");
  const watch = () => registration.installing?.addEventListener("statechange", takeOver);
  registration.addEventListener("updatefound", watch);
  watch();
  takeOver();
  // An installed table may stay open for weeks.
  const check = () => document.hidden || registration.update().catch(() => {});
  document.addEventListener("visibilitychange", check);
  check();
}
