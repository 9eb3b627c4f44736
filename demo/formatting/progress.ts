/** Reports a job's status `text` and, if known, the completed `fraction`. */
export type ProgressCallback = (text: string, fraction?: number) => void;
