import type { Renderer } from "../sources/renderer.js";
import { planCharts } from "./helm/index.js";
import { planKustomizations } from "./kustomize/index.js";

export const RENDERERS: readonly Renderer[] = [planCharts, planKustomizations];
