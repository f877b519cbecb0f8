import { dump, load } from "js-yaml";

const yaml = (value) => dump(value, { lineWidth: -1, noRefs: true });

/** A valid CRD of Widgets whose `spec` has this schema, given as YAML. `change` may then spoil it. */
export function widgetCrd(specSchema = "{type: object}", change = (_crd) => {}) {
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "widgets.example.com" },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Widget", plural: "widgets" },
      versions: [
        {
          name: "v1",
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: "object", properties: { spec: load(specSchema) } } },
        },
      ],
    },
  };
  change(crd);
  return yaml(crd);
}

/** A Widget with this `spec`, given as YAML on one line. */
export function widget(spec, apiVersion = "example.com/v1") {
  return `apiVersion: ${apiVersion}\nkind: Widget\nmetadata:\n  name: one\nspec: ${spec}\n`;
}
