// A kernel takes byte addresses and counts, and keeps no state, so any thread can run any part of a job.
// The suffix 32 or 64 names the float type.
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
