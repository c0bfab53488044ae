// Stands in for the package's own types, which would take an install of over 200 MB.
declare module "@bytecodealliance/componentize-js" {
  export function componentize(options: {
    sourcePath: string;
    witPath: string;
    worldName: string;
    disableFeatures: string[];
  }): Promise<{ component: Uint8Array }>;
}
