// The socket that web/shortcut.py answers. A server without it, as on Community Cloud, gives no address.

const PATIENCE = 5000; // ms of silence, after which the socket is taken to be dead

export class Shortcut {
  /** @type {WebSocket | undefined} */ #socket;
  #timer = 0;
  #onReply;
  #onClose;

  /** @param {(data: Uint8Array<ArrayBuffer>) => void} onReply @param {() => void} onClose */
  constructor(onReply, onClose) {
    [this.#onReply, this.#onClose] = [onReply, onClose];
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  open() {
    if (this.#socket || !window.peShortcut) return;
    this.#socket = Object.assign(new WebSocket(peShortcut), { binaryType: "arraybuffer" });
    this.#socket.onclose = () => this.close();
    this.#socket.onmessage = ({ data }) => this.#onReply(new Uint8Array(data));
  }

  close() {
    if (!this.#socket) return;
    Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.#socket = undefined;
    this.expect(false);
    this.#onClose();
  }

  /** @param {object} request */
  send(request) {
    this.#socket.send(JSON.stringify(request));
    this.#timer ||= setTimeout(() => this.close(), PATIENCE);
  }

  /** Says, after each reply, whether more are due. @param {boolean} more */
  expect(more) {
    clearTimeout(this.#timer);
    this.#timer = more ? setTimeout(() => this.close(), PATIENCE) : 0;
  }
}
