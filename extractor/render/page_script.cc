#include "extractor/render/page_script.h"

#include "absl/strings/str_cat.h"
#include "extractor/render/image_script.h"
#include "extractor/render/scope_script.h"

namespace parallax::extractor {
namespace {

constexpr char kPageFunction[] = R"js((announceImages, openHeader) => {
  const {Promise, Proxy, Reflect, Set, navigation, setTimeout, clearTimeout} = window;
  const realFrame = requestAnimationFrame.bind(window);
  const animations = document.getAnimations.bind(document);

  // Frames report to the top document, where they may reach it.
  let page = {active: false, observes: false, hasWorkers: false, working: new Set()};
  try {
    if (window !== top) page = top.__parallax.page;
  } catch {}

  // These belong to the tab, and so survive the clearing of an origin's data.
  if (window === top) {
    window.name = '';
    try {
      sessionStorage.clear();
      localStorage.clear();
    } catch {}
  }

  // The entry before the page is the tab's blank one, which a visitor would not have.
  const go = history.go.bind(history);
  History.prototype.go = (delta = 0) => {
    if (delta >= 0 || navigation.currentEntry?.index + delta >= 0) go(delta);
  };
  History.prototype.back = () => history.go(-1);

  const wrapConstructor = (name, construct) => {
    window[name] = window[name].prototype.constructor = new Proxy(window[name], {construct});
  };
  const afterCall = (prototype, name, react) => {
    prototype[name] = new Proxy(prototype[name], {
      apply(method, object, args) {
        const result = Reflect.apply(method, object, args);
        return react(object, result) ?? result;
      },
    });
  };

  // The virtual clock stands still within a task, so a busy wait would never end.
  let skew = 0, lastReading = 0, sameReadings = 0;
  const dateNow = Date.now, performanceNow = performance.now.bind(performance);
  const skewNow = () => {
    const reading = dateNow();
    if (reading !== lastReading) sameReadings = 0;
    lastReading = reading;
    if (++sameReadings > 10000 && sameReadings % 100 === 0) skew++;
    return skew;
  };
  const elapsed = () => performanceNow() + skewNow();
  Performance.prototype.now = elapsed;
  Date.now = () => dateNow() + skewNow();
  wrapConstructor('Date', (real, args, target) =>
      Reflect.construct(real, args.length ? args : [dateNow() + skewNow()], target));

  // Virtual time outruns real frames and idle periods, so their callbacks become timers. A chain
  // that is two seconds long is an animation, and slows down.
  let depth = 0;
  const onTimers = (request, cancel, argument) => {
    const waiting = new Set();
    window[request] = callback => {
      if (typeof callback !== 'function') throw new TypeError(`${request} needs a function`);
      const ownDepth = depth + 1;
      const id = setTimeout(() => {
        waiting.delete(id);
        depth = ownDepth;
        try {
          callback(argument());
        } finally {
          depth = 0;
        }
      }, ownDepth > 120 ? 100 : 16);
      waiting.add(id);
      return id;
    };
    window[cancel] = id => void (waiting.delete(id) && clearTimeout(id));
  };
  onTimers('requestAnimationFrame', 'cancelAnimationFrame', elapsed);
  onTimers('requestIdleCallback', 'cancelIdleCallback', () => {
    let left = 50;
    return {didTimeout: false, timeRemaining: () => left = left > 0.05 ? left - 0.05 : 0};
  });

  for (const name of ['IntersectionObserver', 'ResizeObserver']) {
    afterCall(window[name].prototype, 'observe', () => {
      page.observes = page.active = true;
    });
    wrapConstructor(name, (real, [callback, ...rest], target) => {
      const noting = function(...args) {
        page.active = true;
        return Reflect.apply(callback, this, args);
      };
      return Reflect.construct(
          real, [typeof callback === 'function' ? noting : callback, ...rest], target);
    });
  }

  afterCall(Worker.prototype, 'postMessage', worker => void page.working.add(worker));
  afterCall(Worker.prototype, 'terminate', worker => void page.working.delete(worker));
  wrapConstructor('Worker', (...args) => {
    const worker = Reflect.construct(...args);
    page.hasWorkers = true;
    page.working.add(worker);
    for (const type of ['message', 'error']) {
      worker.addEventListener(type, () => {
        page.working.delete(worker);
        page.active = true;
      });
    }
    return worker;
  });

  // Storage and cryptography also work on other threads, in real time.
  const awaitPromise = (_, promise) => {
    if (!(promise instanceof Promise)) return;
    page.working.add(promise);
    return promise.finally(() => page.working.delete(promise));
  };
  for (const api of [window.CacheStorage, window.Cache, window.SubtleCrypto, IDBFactory]) {
    if (!api) continue;
    for (const name of Object.keys(api.prototype)) afterCall(api.prototype, name, awaitPromise);
  }
  const awaitEvent = (...types) => (_, target) => {
    page.working.add(target);
    for (const type of types) target.addEventListener(type, () => page.working.delete(target));
  };
  afterCall(IDBFactory.prototype, 'open', awaitEvent('success', 'error', 'blocked'));
  afterCall(IDBDatabase.prototype, 'transaction', awaitEvent('complete', 'abort'));

  // A response that stays open arrives as one that has ended, and the page is not told so.
  wrapConstructor('EventSource', (...args) => {
    const source = Reflect.construct(...args);
    source.addEventListener('error', event => {
      event.stopImmediatePropagation();
      source.close();
    });
    return source;
  });
  const isOpen = response => response.headers.has(openHeader);
  afterCall(Response.prototype, 'json', (response, parsed) =>
      isOpen(response) ? parsed.catch(() => new Promise(() => {})) : parsed);
  const bodyOf = Object.getOwnPropertyDescriptor(Response.prototype, 'body').get;
  const openBodies = new WeakMap();
  Object.defineProperty(Response.prototype, 'body', {
    get() {
      const body = bodyOf.call(this);
      if (!body || !isOpen(this)) return body;
      if (!openBodies.has(this)) {
        openBodies.set(this, body.pipeThrough(new TransformStream(), {preventClose: true}));
      }
      return openBodies.get(this);
    },
  });

  if (window.ServiceWorkerContainer) {
    ServiceWorkerContainer.prototype.register = () =>
        Promise.reject(new Error('Service workers are off in this crawler'));
  }

  // Each call would cross the pipe, and keep its arguments alive.
  for (const name in console) {
    if (typeof console[name] === 'function' && name !== 'createTask') console[name] = () => {};
  }

  const report = () => {
    const flags = (page.active ? 1 : 0) + (page.working.size ? 2 : 0) +
        (page.hasWorkers ? 4 : 0);
    page.active = false;
    return flags;
  };
  // Animations follow the clock of real frames, so a page that waits for one would wait in vain.
  const finishAnimations = () => {
    const short = animations().filter(animation => animation.playState === 'running' &&
        animation.playbackRate !== 0 && animation.effect?.getComputedTiming().endTime <= 5000);
    for (const animation of short) animation.finish();
    page.active ||= short.length > 0;
    return short.length > 0;
  };
  // Every page gets one late frame, which delivers whatever events have been waiting for one.
  let hadLateFrame = false;
  const probe = force => {
    if (announceImages()) page.active = true;
    const late = !hadLateFrame && performanceNow() > 5000;
    hadLateFrame ||= late;
    return finishAnimations() || force || late || page.observes || page.working.size
        ? new Promise(resolve => realFrame(() => resolve(report())))
        : report();
  };
  probe.page = page;
  Object.defineProperty(window, '__parallax', {value: probe});
})js";

}  // namespace

std::string PageScript() {
  // Nothing runs in the blank page between two renders.
  return absl::StrCat("'use strict'; if (window !== top || document.URL !== 'about:blank') {",
                      ScopeScript(), "; (", kPageFunction, ")(", kImageScript, ", '",
                      kOpenResponseHeader, "') }");
}

}  // namespace parallax::extractor
