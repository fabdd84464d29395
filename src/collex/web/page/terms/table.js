// The table that is being judged. These modules are loaded once it is open, and serve no other.

import { server } from "../api.js";

export const { about } = server;
export const storageName = (name) => `collex:${about.workspace}:${name}`;
