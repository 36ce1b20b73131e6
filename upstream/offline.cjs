// Loaded into Node before promptfoo, which would otherwise report its use and look for updates.
const rejectConnection = () => {
  throw new Error("These tests have no network.");
};
require("node:net").Socket.prototype.connect = rejectConnection;
globalThis.fetch = async () => rejectConnection();
