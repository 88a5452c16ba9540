// Frames come over a WebSocket that reconnects by itself. Requests go by POST.

export function connect(link, { onFrame, onLost }) {
  let socket, timer, failures = 0, closed = false;

  function open() {
    clearTimeout(timer);
    if (socket) {
      socket.onclose = socket.onmessage = null;
      socket.close();
    }
    socket = new WebSocket(`ws://${location.host}${link}/live`);
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      failures = 0;
      closed = frame.closed;
      onFrame(frame);
    };
    socket.onclose = () => {
      if (closed) return;
      onLost();
      timer = setTimeout(open, Math.min(250 * 2 ** failures++, 3000));
    };
  }

  // A phone that slept may hold a dead connection and not know it.
  document.addEventListener("visibilitychange", () => document.hidden || closed || open());
  addEventListener("online", open);
  open();
}

export const get = (address) => ask(address, {});
export const post = (address, fields = {}) => ask(address, { method: "POST", body: new URLSearchParams(fields) });

async function ask(address, options) {
  let reply;
  try {
    reply = await fetch(address, options);
  } catch {
    throw new Error("The server did not answer. Try again when the connection is back.");
  }
  const isJson = reply.headers.get("content-type") === "application/json";
  const answer = isJson ? await reply.json() : { error: await reply.text() };
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}
