// Shows push messages, and opens what one is about. It has no fetch handler and no cache, so a page
// always comes from the service.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());
// Only a page that it controls can be sent to another address.
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("push", (event) => {
  const { title, body, url, tag } = event.data?.json() ?? {};
  // Without `renotify`, the next turn would take the last one's place in silence.
  const options = { body, tag, data: url, renotify: true, icon: "/static/table/icons/192.png" };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(new URL(event.notification.data, location.origin).href));
});

/** A window that is open at the table is used again. @param {string} url */
async function show(url) {
  const windows = await worker.clients.matchAll({ type: "window" });
  const found =
    windows.find((one) => one.url === url) ??
    windows.find((one) => new URL(one.url).pathname === "/");
  if (!found) return worker.clients.openWindow(url);
  await found.focus();
  return found.url === url ? found : found.navigate(url);
}
