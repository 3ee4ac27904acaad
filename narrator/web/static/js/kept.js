// Small things that outlive a tab. A browser may refuse to store them, and the page works without.
const unstored = new Map();

export const preferences = {
  get(key) {
    try {
      return unstored.has(key) ? unstored.get(key) : JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  },
  /** Setting null forgets it. */
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(value));
      unstored.delete(key);
    } catch {
      unstored.set(key, value);
    }
  },
};

/** Words not yet told, for the game at `path`, by the moment of the game that they were written for. */
export const drafts = {
  get: (path, moment) => preferences.get(`drafts-1 ${path}`)?.[moment] ?? {},
  set(path, moment, draft) {
    const { [moment]: _, ...others } = preferences.get(`drafts-1 ${path}`) ?? {};
    const all = draft ? { ...others, [moment]: draft } : others;
    preferences.set(`drafts-1 ${path}`, Object.keys(all).length ? all : null);
  },
  forget: (path) => preferences.set(`drafts-1 ${path}`, null),
};
