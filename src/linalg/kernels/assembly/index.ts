// The WebAssembly kernels. Each takes byte addresses and counts, and keeps no state, so any thread can run
// any part of a job. A suffix of 32 or 64 on a kernel's name is the size of its float type.
export * from "./sparse";
export * from "./panel";
export * from "./eigen";
export * from "./jacobi";
export { encodeRows, projectRows } from "./latent";
export * from "./scan";
export * from "./nearest";
export * from "./select";
export * from "./cosine";
export * from "./words";
export * from "./columns";
export * from "./postings";
export * from "./factors";
