import type { Renderer } from "../sources/renderer.js";

export const RENDERERS: readonly Renderer[] = [];
