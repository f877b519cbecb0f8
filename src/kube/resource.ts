import { Field as GenericField } from "../model/field.js";
import { type Path, sameValue, type ValueMap } from "../model/value.js";
import { isToolConfig, splitApiVersion, typeName } from "./api-groups.js";
import { type PodTemplate, podTemplateOf, type TemplatePaths } from "./pod-template.js";

export type Field = GenericField<Resource>;
export type Pod = PodTemplate<Resource>;

/** What a rule may know about where an object came from. */
export interface Provenance {
  /** The absolute path of the file that declares it. */
  readonly file: string;
  /** Where its document starts in that file, if that is known. */
  readonly offset?: number;
  /** Objects with the same scope are nearby: one folder, one chart release or one Kustomize root. */
  readonly scope: string;
  /** `plain` and `template` are read from the file as it stands; the others were rendered. */
  readonly via: "plain" | "template" | "helm" | "kustomize";
  /** The Helm release or Kustomize root, by a name fit for a message. */
  readonly release?: string;
  /** Its name in the sources, before Kustomize added a prefix, a suffix or a hash. References use that one. */
  readonly sourceName?: string;
  /** The namespace that a release gives to objects that name none. */
  readonly defaultNamespace?: string;
  /** A Kustomize patch: nothing is missing from it, and it declares no object. */
  readonly partial?: boolean;
  /** Shared by the readings of one template document, one for each set of branches. */
  readonly variantOf?: object;
  written(path: Path): string | undefined;
  /** Whether a field is under a template condition that the object as a whole is not under. */
  conditional(path: Path): boolean;
  /** Whether a chart's values or release may decide a rendered scalar, or whether it is written at all. */
  computed?(path: Path): boolean;
  /** For an object under a template condition, the `if` tags that come before it in its file. */
  conditionText?(): string;
}

/** One Kubernetes object. Its identity fields are undefined where they are missing or unknown. */
export class Resource {
  readonly root: Field;
  readonly apiVersion: string | undefined;
  /** Empty for the core group. */
  readonly group: string | undefined;
  readonly version: string | undefined;
  readonly kind: string | undefined;
  /** `Deployment` for a built-in kind, `NodePool.karpenter.sh` for a custom one, empty without a kind. */
  readonly type: string;
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  readonly partial: boolean;
  readonly mayBeOpen: boolean;
  readonly pod: Pod | undefined;

  constructor(
    readonly value: ValueMap,
    readonly origin: Provenance,
    templatePaths: TemplatePaths,
    /** What a typed list, such as a PodList, says of items that do not say it themselves. */
    implied?: { readonly apiVersion?: string; readonly kind: string },
  ) {
    this.partial = origin.partial ?? false;
    this.mayBeOpen = origin.via !== "plain";
    this.root = new GenericField<Resource>(this, value);
    this.apiVersion = this.at("apiVersion").string ?? implied?.apiVersion;
    this.kind = this.at("kind").string ?? implied?.kind;
    const parts = this.apiVersion === undefined ? undefined : splitApiVersion(this.apiVersion);
    this.group = parts?.group;
    this.version = parts?.version;
    this.type = this.kind === undefined ? "" : typeName(this.kind, this.group);
    const metadata = this.at("metadata");
    this.name = metadata.at("name").string;
    const namespace = metadata.at("namespace");
    this.namespace = namespace.stringOr(origin.defaultNamespace ?? "") || undefined;
    this.pod = podTemplateOf(this.root, this.type, templatePaths);
  }

  at(...path: Path): Field {
    return this.root.at(...path);
  }

  written(path: Path): string | undefined {
    return this.origin.written(path);
  }

  /** Its kind belongs to an API server itself, not to a CRD. */
  get builtIn(): boolean {
    return this.type === this.kind && !this.toolConfig;
  }

  /** A kubeconfig or a tool's own file, which no API server sees. */
  get toolConfig(): boolean {
    return isToolConfig(this.kind, this.apiVersion);
  }

  /** `Deployment "web"`, for a message. */
  get label(): string {
    const name = this.at("metadata", "name");
    return `${this.kind ?? "object"}${name.present ? ` ${name.shown}` : ""}`;
  }

  /** Two ways to declare one thing, never applied together: branches of a template, or one identity in two files. */
  isAlternativeOf(other: Resource): boolean {
    if (other === this) return false;
    if (this.origin.variantOf && this.origin.variantOf === other.origin.variantOf) return true;
    return (
      (this.origin.file !== other.origin.file || this.origin.scope !== other.origin.scope) &&
      this.type === other.type &&
      this.namespace === other.namespace &&
      sameValue(this.at("metadata", "name").raw, other.at("metadata", "name").raw)
    );
  }
}
