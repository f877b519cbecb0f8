/** A chart in `chart/` whose ConfigMap takes its data, and whose Secret its password, from these values. */
export const chart = (values) => ({
  "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
  "chart/values.yaml": values,
  "chart/templates/config.yaml": `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  {{- toYaml .Values.settings | nindent 2 }}
`,
  "chart/templates/secret.yaml": `apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
stringData:
  password: {{ .Values.password | default "unset" | quote }}
`,
});

export const GOOD_VALUES = 'settings:\n  port: "8080"\n';
/** One `wrong-type` error, whose safe fix gives GOOD_VALUES. */
export const BAD_VALUES = "settings:\n  port: 8080\n";
