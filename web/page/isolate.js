// A service worker that adds the headers which threads need, for a host that cannot be told to.
addEventListener('install', () => skipWaiting());
addEventListener('activate', (event) => event.waitUntil(clients.claim()));

async function isolated(request) {
  const response = await fetch(request);
  if (response.status === 0) return response; // a redirect, which the browser follows
  const headers = new Headers(response.headers);
  headers.set('Cross-Origin-Opener-Policy', 'same-origin');
  headers.set('Cross-Origin-Embedder-Policy', 'require-corp');
  const { status, statusText } = response;
  return new Response(response.body, { status, statusText, headers });
}

addEventListener('fetch', (event) => event.respondWith(isolated(event.request)));
