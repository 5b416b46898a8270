import fs from "node:fs";

/** This very program, by paths that hold in any folder and with any PATH. */
export const NODE: string = process.execPath;
export const PROGRAM: string = fs.realpathSync(process.argv[1] ?? "");
