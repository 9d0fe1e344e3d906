// The functions that page.h declares. Each runs on the runtime's own thread, and calls worker.js.
/* global addToLibrary, HEAPU8, Module, UTF8ToString */
addToLibrary({
  page_finish__proxy: 'async',
  page_finish__sig: 'vi',
  page_finish: (status) => Module['page'].finish(status),

  page_wake__proxy: 'async',
  page_wake__sig: 'v',
  page_wake: () => Module['page'].wake(),

  page_present__proxy: 'sync',
  page_present__sig: 'vpii',
  page_present: (rgba, width, height) =>
    Module['page'].present(HEAPU8.slice(rgba, rgba + 4 * width * height), width, height),

  page_choose_file: (environment) => Module['page'].tell('choose', !!environment),

  page_copy__deps: ['$UTF8ToString'],
  page_copy: (text) => Module['page'].tell('copy', UTF8ToString(text)),

  page_describe__deps: ['$UTF8ToString'],
  page_describe: (title, command) =>
    Module['page'].tell('describe', UTF8ToString(title), UTF8ToString(command)),

  page_place_picture: (...area) => Module['page'].tell('place', ...area),
});
