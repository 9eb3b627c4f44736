export interface JobContext {
  path: string;
  onProgress?(fraction: number): void;
}
