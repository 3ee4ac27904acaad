// Small things that outlive a reload. A browser may refuse to store them, and the page works without.

function keeper(storage) {
  return {
    get(key) {
      try {
        return JSON.parse(window[storage].getItem(key));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[storage].setItem(key, JSON.stringify(value));
      } catch {
        // Storage is full or switched off.
      }
    },
  };
}

export const preferences = keeper("localStorage");
/** Half-written words, gone when the tab closes. */
export const drafts = keeper("sessionStorage");
