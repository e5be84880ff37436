export { build } from "./build/build.js";
