// The lesson that this page shows.
import { toast } from "../dom.js";

export const lesson = { key: location.pathname.split("/")[2], view: null, refresh: null };

/** Make a change, and show what came of it. Resolves to whether it was made. */
export const act = (request) => request().then(() => true, (error) => { toast(error.message); return false; }).finally(() => lesson.refresh());
