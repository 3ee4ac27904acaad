// Says so while the model's server is busy or still loading.
import { get, sleep } from "./api.js";
import { toast } from "./dom.js";

for (let watching = true; watching; await sleep(2000)) {
  if (document.hidden) continue;
  const { uses_server, reason } = await get("/waiting").catch((error) => ({ uses_server: error.status === 0 }));
  watching = uses_server;
  if (reason && !document.querySelector(".toast")) toast(reason);
}
