#include "extractor/render/image_script.h"

namespace parallax::extractor {

const char kImageScript[] = R"js((() => {
  const {Event, Promise, Reflect, Set, WeakMap, setTimeout} = window;
  const prototype = HTMLImageElement.prototype;
  const isSettled = Object.getOwnPropertyDescriptor(prototype, 'complete').get;

  const announced = new WeakMap();
  const sourceOf = image => `${image.getAttribute('src')} ${image.getAttribute('srcset')}`;
  const isLoaded = image => announced.get(image) === sourceOf(image);
  const announce = image => {
    // An image with no source or a malformed one is settled by the browser.
    if (isSettled.call(image) || isLoaded(image)) return false;
    announced.set(image, sourceOf(image));
    image.dispatchEvent(new Event('load'));
    return true;
  };

  let queued = new Set();
  const announceSoon = image => {
    if (queued.size === 0) {
      setTimeout(() => {
        const images = queued;
        queued = new Set();
        images.forEach(announce);
      });
    }
    queued.add(image);
  };

  // Only images pay for these hooks, as they would not for an observer of the whole document.
  for (const name of ['src', 'srcset', 'onload']) {
    const owner = name === 'onload' ? HTMLElement.prototype : prototype;
    const real = Object.getOwnPropertyDescriptor(owner, name);
    Object.defineProperty(prototype, name, {
      ...real,
      set(value) {
        real.set.call(this, value);
        if (name !== 'onload') announced.delete(this);
        announceSoon(this);
      },
    });
  }
  for (const name of ['setAttribute', 'addEventListener']) {
    prototype[name] = function(...args) {
      Reflect.apply(HTMLElement.prototype[name], this, args);
      announceSoon(this);
    };
  }

  const onceLoaded = (name, value) => {
    const real = Object.getOwnPropertyDescriptor(prototype, name).get;
    Object.defineProperty(prototype, name, {
      get() {
        return isLoaded(this) ? value(this) : real.call(this);
      },
    });
  };
  onceLoaded('complete', () => true);
  onceLoaded('naturalWidth', image => parseInt(image.getAttribute('width')) || 1);
  onceLoaded('naturalHeight', image => parseInt(image.getAttribute('height')) || 1);
  const decode = prototype.decode;
  prototype.decode = function() {
    if (isSettled.call(this)) return decode.call(this);
    announceSoon(this);
    return new Promise(resolve => setTimeout(resolve));
  };

  const roots = [document];
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function(options) {
    const root = attachShadow.call(this, options);
    roots.push(root);
    return root;
  };
  const announceAll = () => {
    let handled = false;
    for (const root of roots) {
      for (const image of root.querySelectorAll('img')) {
        if (announce(image) && image.hasAttribute('onload')) handled = true;
      }
    }
    return handled;
  };
  // Images load before their window does.
  document.addEventListener('readystatechange', () => {
    if (document.readyState === 'complete') announceAll();
  });
  return announceAll;
})())js";

}  // namespace parallax::extractor
