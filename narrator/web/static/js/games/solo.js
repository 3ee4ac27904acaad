// Solo Stories is played on the same board.
export * from "./never_ending.js";
